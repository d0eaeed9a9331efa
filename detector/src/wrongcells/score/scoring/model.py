"""A fitted detector's parts, and the score that they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import gen_even_slices

from ocgp.storage import index
from wrongcells.score.kernels.arithmetic import exp, log
from wrongcells.score.scoring.columns import CERTAIN, Column, Numbers, restore_column
from wrongcells.score.scoring.density import Density
from wrongcells.score.scoring.formula import Formula
from wrongcells.score.scoring.rules import Rule, restore_rule
from wrongcells.score.scoring.scaling import Leaves

ODDS, RESIDUAL = 0.15, 0.8  # weights in the score, beside sparseness
BEND = 4  # Past such log odds they count ever less: one tight rule must not drown the distances.
CHUNK_CELLS, MIN_CHUNK_ROWS = 400_000, 1000


def chunks(n_rows: int, n_columns: int) -> list[slice]:
    """Of rows to score at once. They have equal sizes, so that threads finish together."""
    most = max(MIN_CHUNK_ROWS, CHUNK_CELLS // max(n_columns, 16))
    return list(gen_even_slices(n_rows, -(-n_rows // most))) if n_rows else []


def mean(lines: Sequence[np.ndarray], weights: Sequence[float]) -> np.ndarray | float:
    """Over the lines that are not NaN, or 0.

    Here and in the score, lines are added one by one: NumPy would sum a lone row in another order.
    """
    total: Any = 0.0
    count: Any = 1e-300
    for line, weight in zip(lines, weights, strict=True):
        applies = ~np.isnan(line)
        total += np.where(applies, weight * line, 0.0)
        count += weight * applies
    return total / count


@dataclass(frozen=True, eq=False)
class Model:
    columns: Sequence[Column]
    rules: Sequence[Rule] = ()
    density: Density | None = None
    most_gaps: int = 0  # in all but a few training rows
    has_rows: bool = False  # as centres, which only formats 1 to 3 had

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def units(self) -> np.ndarray:
        """The middles and the scales."""
        pairs = [(c.middle, c.scale) if isinstance(c, Numbers) else (0, 1) for c in self.columns]
        return np.array(pairs, np.float64).T

    @cached_property
    def rules_of(self) -> list[list[Rule]]:
        """For each column."""
        found: list[list[Rule]] = [[] for _ in self.columns]
        for rule in self.rules:
            found[rule.place].append(rule)
        return found

    @cached_property
    def depends(self) -> list[list[int]]:
        """For each column, those that its odds depend on."""
        found = [{j} for j in range(len(self.columns))]
        for rule in self.rules:
            found[rule.place] |= {split.column for split in rule.tree.splits}
            found[rule.place] |= set(rule.formula.inputs if rule.formula else ())
        return [sorted(places) for places in found]

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each column's coordinates begin, and where the last end."""
        return np.cumsum([0, *(len(column.coordinates(np.zeros(1))) for column in self.columns)])

    @cached_property
    def with_values_apart(self) -> list[int]:
        return [j for j, c in enumerate(self.columns) if isinstance(c, Numbers) and c.apart]

    def formulas(self) -> list[Formula]:
        return list(dict.fromkeys(rule.formula for rule in self.rules if rule.formula))

    def encode(self, values: pd.DataFrame) -> np.ndarray:
        """The cells, with a line for each column."""
        return np.array([column.encode(values[column.name]) for column in self.columns])

    def unreadable(self, cells: np.ndarray) -> np.ndarray:
        """Which cells of number columns hold a word or infinity."""
        return np.isinf(cells) & np.array([[isinstance(c, Numbers)] for c in self.columns])

    def without_words(self, cells: np.ndarray) -> np.ndarray:
        """For calibration. Rows with a word among numbers would drag the threshold down."""
        is_readable = ~self.unreadable(cells).any(axis=0)
        return cells[:, is_readable] if is_readable.any() else cells

    def excess(self, cells: np.ndarray) -> np.ndarray:
        """How many scales each number lies outside its column's range."""
        found = np.zeros(cells.shape)
        for j, column in enumerate(self.columns):
            if isinstance(column, Numbers):
                found[j] = column.excess(cells[j])
        return found

    def leaves(self, cells: np.ndarray) -> Leaves:
        amounts = cells = np.ascontiguousarray(cells)
        for j in self.with_values_apart:
            amounts = cells.copy() if amounts is cells else amounts
            amounts[j] = self.columns[j].amounts(cells[j])  # type: ignore[attr-defined]
        return Leaves(cells, amounts, *self.units)

    def coordinates(self, cells: np.ndarray) -> np.ndarray:
        """The rows as points, for distances."""
        pairs = zip(self.columns, cells, strict=True)
        return np.array([z for column, line in pairs for z in column.coordinates(line)]).T.copy()

    def emptiness(self, cells: np.ndarray) -> np.ndarray:
        """The odds against each gap of a row that has more of them than training rows have."""
        extra = np.maximum(np.isnan(cells).sum(axis=0) - self.most_gaps, 0)
        share = extra / max(len(self.columns) - self.most_gaps, 1)
        return self.columns[0].counts.sum() * np.square(np.square(share))

    @np.errstate(all="ignore")
    def judge_column(self, j: int, leaves: Leaves) -> tuple[np.ndarray, list[np.ndarray]]:
        """The odds against its cells, and the residual of each of its range rules.

        A column's rules are joined by a geometric mean. Its two views are joined by a plain one,
        so that a twin that agrees cannot outvote a relation that does not.
        """
        rules, by_view, residuals = self.rules_of[j], [], []
        for view in sorted({rule.view for rule in rules}):
            own = [rule for rule in rules if rule.view == view]
            verdicts = [rule.judge(leaves) for rule in own]
            weights = [(1 + rule.information) * (1 + rule.information) for rule in own]
            by_view.append(exp(mean([v.log_odds for v in verdicts], weights)))
            residuals += [v.residual for v in verdicts if v.residual is not None]
        by_rules = np.minimum(sum(by_view) / len(by_view), CERTAIN) if rules else np.ones(1)
        return self.columns[j].odds(leaves.cells[j], by_rules), residuals

    def judge(self, cells: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """The same for all columns, with the odds against a row of many gaps."""
        leaves, odds, residuals = self.leaves(cells), np.isnan(cells) * self.emptiness(cells), []
        for j in range(len(cells)):
            own_odds, own_residuals = self.judge_column(j, leaves)
            odds[j] += own_odds
            residuals += own_residuals
        return odds, residuals

    def score(self, cells: np.ndarray) -> np.ndarray:
        """Minus the sum of the log odds against a row, its sparseness and its residual."""
        odds, residuals = self.judge(cells)
        log_odds = log(sum(odds) / len(odds))
        total = ODDS * (np.minimum(log_odds, 0) + BEND * log(1 + np.maximum(log_odds, 0) / BEND))
        if self.density:
            total += self.density.sparseness(self.coordinates(cells))
            total += RESIDUAL * mean(residuals, [1.0] * len(residuals))
        return -total

    def state(self) -> dict[str, Any]:
        return {
            "columns": [column.state() for column in self.columns],
            "rules": [rule.state() for rule in self.rules],
            "density": self.density and self.density._asdict(),
            "most_gaps": self.most_gaps,
        }

    @classmethod
    def restore(cls, state: dict[str, Any], names: Sequence[str]) -> Self:
        columns = [restore_column(*pair) for pair in zip(names, state["columns"], strict=True)]
        rules = [restore_rule(rule, columns) for rule in state["rules"]]
        width = int(cls(columns).starts[-1])
        density = None if state["density"] is None else Density.restore(state["density"], width)
        most_gaps = index(state["most_gaps"], len(columns) + 1)
        return cls(columns, rules, density, most_gaps, has_rows="format" not in state)
