"""Rules: what one column is, given the others. Each gives the odds that its cell is wrong.

If a cell were swapped for another value of its column, it would follow the column's own
distribution and not the rule's. The ratio of those two chances is the odds against the cell.
They are 1 where a rule has nothing to say, so a column that is related to no other adds no noise.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ocgp.storage import index, numbers
from wrongcells.score.kernels.arithmetic import log
from wrongcells.score.scoring.columns import CERTAIN, Column, Numbers, restore_counts
from wrongcells.score.scoring.formula import Formula
from wrongcells.score.scoring.scaling import FAR, Leaves
from wrongcells.score.scoring.tree import Tree

CLASS_PRIOR = 4  # A node leans on its parent as on so many rows of its own.
DOUBT = 0.5  # Each node counts so many rows more, of any class: no rule is certain.
LEAST_SPREAD = 0.002  # in scales
ANYWHERE = 0.02  # the share of wrong numbers that fall anywhere, not where the column's values do
SLACK, CAP = 0.1, 100  # For residual, z is in spreads plus so many scales, and stops at the cap.


class Tail(NamedTuple):
    """Student's t. One over the chance of a miss near z is `peak * (1 + z²/width)**power`."""

    power: float
    width: float
    peak: float

    def surprise(self, z: np.ndarray, share: np.ndarray | float = 1.0) -> np.ndarray:
        """The log of the share over that chance."""
        return log(self.peak * share) + self.power * log(1 + np.square(z) / self.width)


# From heavy to almost normal: 2, 3, 7 and 15 degrees of freedom.
TAILS = (Tail(1.5, 0.7, 0.837), Tail(2, 2.25, 1.178), Tail(4, 6, 1.202), Tail(8, 14, 1.231))


class Verdict(NamedTuple):
    """Of one rule on each row; NaN where it does not apply."""

    log_odds: np.ndarray
    residual: np.ndarray | None  # log(1 + z²/4), for a range


class Bands(NamedTuple):
    """For each node of a tree: where the column lies, less the formula if there is one."""

    rows: np.ndarray
    held: np.ndarray  # the rows from `low` to `high`
    centre: np.ndarray
    spread: np.ndarray
    low: np.ndarray
    high: np.ndarray


def baseline(formula: Formula | None, leaves: Leaves) -> np.ndarray:
    """What the formula gives; NaN if it is undefined or an input is no number; 0 with none."""
    if formula is None:
        return np.zeros(leaves.cells.shape[1])
    predicted = formula.predict(leaves)
    usable = np.isfinite(leaves.amounts[formula.inputs]).all(axis=0)
    return np.where(usable & np.isfinite(predicted), predicted, np.nan)


@dataclass(frozen=True, eq=False)
class RangeRule:
    """A number lies in a range, around a formula or not, that depends on conditions."""

    place: int
    column: Numbers
    formula: Formula | None
    tree: Tree
    bands: Bands
    view: int = 0
    tail: Tail = TAILS[1]

    @cached_property
    def sides(self) -> np.ndarray:
        """Each node's spread below its centre and above it, in the proportion of its range."""
        _, _, centre, spread, low, high = self.bands
        reach = np.maximum([centre - low, high - centre], 0) + spread
        return 2 * spread * (reach / reach.sum(axis=0))

    @cached_property
    def information(self) -> float:
        """About what it tells of a cell, in nats."""
        rows, spread = (
            line[self.tree.children == 0] for line in (self.bands.rows, self.bands.spread)
        )
        return max(float((rows * log(self.column.scale / spread)).sum() / rows.sum()), 0.0)

    def deviations(self, misses: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        off = misses - self.bands.centre[nodes]
        sides = self.sides.take(nodes + self.sides.shape[1] * (off > 0))
        return np.minimum(np.abs(off) / sides, FAR)

    def judge(self, leaves: Leaves) -> Verdict:
        cells, nodes = leaves.amounts[self.place], self.tree.nodes(leaves.cells)
        cells = cells if self.formula else self.column.dated_back(cells)
        spread, scale = self.bands.spread[nodes], self.column.scale
        misses = np.where(np.isinf(cells), np.nan, cells - baseline(self.formula, leaves))
        near = self.column.share_below(cells + spread) - self.column.share_below(cells - spread)
        near = np.maximum(near, 0) + ANYWHERE * np.clip(spread / scale, LEAST_SPREAD, 1)
        z = np.minimum(np.abs(misses - self.bands.centre[nodes]) / (spread + SLACK * scale), CAP)
        return Verdict(self.tail.surprise(self.deviations(misses, nodes), near), log(1 + z * z / 4))

    def guesses(self, leaves: Leaves) -> np.ndarray:
        """The likeliest value for each row's cell."""
        centres = self.bands.centre[self.tree.nodes(leaves.cells)]
        return self.column.feasible(baseline(self.formula, leaves) + centres)

    def pruned(self, n_splits: int) -> Self:
        bands = Bands(*(line[: 1 + 2 * n_splits] for line in self.bands))
        return replace(self, tree=Tree(self.tree.splits[:n_splits]), bands=bands)

    def state(self) -> dict[str, Any]:
        counts = {"rows": self.bands.rows.astype(int), "held": self.bands.held.astype(int)}
        return {
            "column": self.place,
            "view": self.view,
            "formula": self.formula and self.formula.state(),
            "splits": self.tree.state(),
            "tail": TAILS.index(self.tail),
            **self.bands._asdict() | counts,
        }


@dataclass(frozen=True, eq=False)
class ClassRule:
    """How often a column has each category, common number or gap, under conditions."""

    place: int
    column: Column
    tree: Tree
    counts: np.ndarray  # a line for each node
    view: int

    formula = None

    @cached_property
    def chances(self) -> np.ndarray:
        """Of each class at each node."""
        rows, shares = self.counts.sum(axis=1), self.column.shares
        chances = np.tile(shares, (self.tree.size, 1))
        for node in range(1, self.tree.size):
            prior = CLASS_PRIOR * chances[self.tree.parent(node)] + DOUBT * shares
            chances[node] = (self.counts[node] + prior) / (rows[node] + CLASS_PRIOR + DOUBT)
        return chances

    @cached_property
    def log_odds(self) -> np.ndarray:
        """Against each class at each node. A class never seen is the column's own affair."""
        shares = np.where(self.column.shares > 0, self.column.shares, np.nan)
        return log(shares / np.maximum(self.chances, 1 / CERTAIN))

    @cached_property
    def information(self) -> float:
        """What it tells of a cell, in nats."""
        counts, log_odds = (
            table[self.tree.children == 0] for table in (self.counts, self.log_odds)
        )
        return max(float(-np.nansum(counts * log_odds) / counts.sum()), 0.0)

    def judge(self, leaves: Leaves) -> Verdict:
        classes = self.column.classes(leaves.cells[self.place])
        return Verdict(self.log_odds[self.tree.nodes(leaves.cells), classes], None)

    def guesses(self, leaves: Leaves) -> np.ndarray:
        """The likeliest class for each row's cell, as a cell."""
        values = np.append(self.column.values, [self.column.usual(1)[0], np.nan])
        return values[self.chances.argmax(axis=1)][self.tree.nodes(leaves.cells)]

    def pruned(self, n_splits: int) -> Self:
        counts = self.counts[: 1 + 2 * n_splits]
        return replace(self, tree=Tree(self.tree.splits[:n_splits]), counts=counts)

    def state(self) -> dict[str, Any]:
        own = {"splits": self.tree.state(), "counts": self.counts}
        return {"column": self.place, "view": self.view} | own


Rule = RangeRule | ClassRule


def restore_rule(state: dict[str, Any], columns: Sequence[Column]) -> Rule:
    place, tree = index(state["column"], len(columns)), Tree.restore(state["splits"], columns)
    column, view = columns[place], index(state["view"], 2)
    if "counts" in state:
        counts = restore_counts(state["counts"], tree.size, len(column.counts))
        return ClassRule(place, column, tree, counts, view)
    formula = None if state["formula"] is None else Formula.restore(state["formula"], len(columns))
    bands = Bands(*(numbers(state[name], tree.size) for name in Bands._fields))
    if not isinstance(column, Numbers) or (formula and formula.column != place):
        raise ValueError("a rule does not fit its column")
    if min(bands.spread.min(), bands.rows.min()) <= 0 or (bands.low > bands.high).any():
        raise ValueError("a rule needs rows, and a band of some width")
    tail = TAILS[index(state["tail"], len(TAILS))]
    return RangeRule(place, column, formula, tree, bands, view, tail)
