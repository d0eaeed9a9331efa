"""A running total never falls."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from wrongcells.strict.cells import REST, Cells, Column
from wrongcells.strict.rule import Allowance, CellRule, is_among
from wrongcells.tables.schema import CATEGORY, DATE, KEY, NUMBER, TEXT

MIN_RISES, MAX_GROUPINGS, HEAD_ROWS = 50, 6, 5000
RUN = 5  # A column comes in runs if its value stays for so many rows, on average.


@dataclass
class NeverFalls(CellRule):
    """From row to row, or along `order_by`; with `by`, among the rows with one value of that."""

    word, kind = "never_falls", "fall"

    column: str
    by: str = ""
    order_by: str = ""

    def __post_init__(self) -> None:
        self.bounds = pd.Series(dtype=float)  # for each wrong row, the neighbour that it passes

    @property
    def names(self) -> list[str]:
        return [name for name in (self.column, self.by, self.order_by) if name]

    @property
    def numeric(self) -> set[str]:
        return set(self.names) - {self.by}

    def gather(self, cells: Cells) -> dict[str, np.ndarray]:
        return self.gathered(cells) | {
            REST + name: cells.rest_or_zero(name) for name in self.numeric
        }

    def series(self, whole: Cells) -> tuple[np.ndarray, np.ndarray]:
        """The rows in order, and whether each is followed by one of its group."""
        rows = np.flatnonzero(self.judge(whole)[0] & ~self.excepted(whole))
        keys = [whole[name][rows] for name in (self.order_by, self.by) if name]
        if self.order_by:
            keys.insert(0, whole.rest_or_zero(self.order_by)[rows])
        if keys:
            rows = rows[np.lexsort(keys)]
        return rows, np.diff(whole[self.by][rows] if self.by else 0 * rows) == 0

    def falls(self, whole: Cells, rows: np.ndarray, follows: np.ndarray) -> np.ndarray:
        """Whether each row of the series is followed by a lower one."""
        rests = whole.rest_or_zero(self.column)[rows]
        return follows & (np.diff(whole[self.column][rows]) + np.diff(rests) < 0)

    def within(self, whole: Cells) -> Self:
        rows, follows = self.series(whole)
        x, bounds = whole[self.column][rows], {}
        for k in np.flatnonzero(self.falls(whole, rows, follows)).tolist():
            before = x[k - 1] if k and follows[k - 1] else -np.inf
            after = x[k + 2] if k + 1 < len(follows) and follows[k + 1] else np.inf
            is_peak = before <= x[k + 1] and x[k] > after
            bounds[int(whole.places[rows[k + (not is_peak)]])] = x[k + is_peak]
        return self.but(bounds=pd.Series(bounds, dtype=float).sort_index())

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        applies = np.all([np.isfinite(cells[name]) for name in self.names], axis=0)
        return applies, is_among(cells.places, self.bounds.index.to_numpy())

    def claim(self, columns: dict[str, Column]) -> str:
        along, within = f" along {self.order_by}", f" for one {self.by}"
        return f"{self.column} never falls{along * bool(self.order_by)}{within * bool(self.by)}"

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        bound = self.bounds[cells.places[row]]
        end, side = ("least", "before") if cells[name][row] < bound else ("most", "after")
        expected = f"at {end} {cells.show(name, bound)}"
        return expected, f"should be {expected}, as in the row {side}: {self.claim({})}"


def learn_totals(cells: Cells, allowed: Allowance) -> Iterator[NeverFalls]:
    """A running total grows by another column; or it grows with the date, but for single rows."""
    head, found = cells.take(np.arange(min(len(cells), HEAD_ROWS))), set()
    numbers = head.named(NUMBER)
    runs = [name for name in cells.named(CATEGORY, KEY, TEXT, NUMBER) if has_runs(cells[name])]
    groupings = dict.fromkeys(["", *head.named(CATEGORY)[:MAX_GROUPINGS], *runs[:MAX_GROUPINGS]])
    for by in groupings if numbers else ():
        for name in [name for name in numbers if name not in found and name != by]:
            for date in [*head.named(DATE)[:1], ""]:
                rows, follows = (rule := NeverFalls(name, by, date)).series(head)
                x = head[name][rows]
                rises, falls = np.diff(x)[follows], np.flatnonzero(follows & (np.diff(x) < 0))
                if len(rises) < MIN_RISES or len(falls) > allowed.breaks(len(rises), 0.02):
                    continue
                if (rises > 0).mean() < 0.5 or len(np.unique(rises[rises > 0].round(6))) < 5:
                    continue  # It counts the rows or the days.
                added = (head[other][rows] for other in numbers if other != name)
                adds = next(
                    (a for a in added if np.isclose(a[1:][follows], rises).mean() > 0.8), None
                )
                if adds is not None:
                    is_total = not np.isclose(adds, x)[falls + 1].any()  # Else it starts anew.
                else:
                    after, before = x[np.minimum(falls + 2, len(x) - 1)], x[falls - 1]
                    is_total = bool(date) and ((after >= x[falls]) | (x[falls + 1] >= before)).all()
                    # A fall of less than a step is a revision.
                    is_total &= (x[falls] - x[falls + 1] > np.median(rises)).all()
                if is_total and (grouped := regrouped(rule, cells)):
                    found.add(name)
                    yield grouped
                    break


def has_runs(values: np.ndarray) -> bool:
    return 0 < (np.abs(np.diff(values)) > 0).sum() <= len(values) / RUN


def regrouped(rule: NeverFalls, cells: Cells) -> NeverFalls | None:
    """Falls where another column changes are new starts. None if no `by` does away with them."""
    rows, follows = rule.series(cells)
    falls = rule.falls(cells, rows, follows)
    others = [name for name in cells.values if name not in rule.names] if falls.any() else []
    n_starts = {}
    for name in sorted(others, key=lambda name: not cells.columns[name].is_text):
        changes = follows & (np.abs(np.diff(cells[name][rows])) > 0)
        n_together = (changes & falls).sum()
        if n_together >= max(1, changes.sum() / 2) and changes.sum() <= len(rows) / RUN:
            n_starts[name] = n_together
    if not n_starts:
        return rule
    for name in n_starts:
        grouped = NeverFalls(rule.column, name, rule.order_by)
        n_left = grouped.falls(cells, *grouped.series(cells)).sum()
        if n_left <= falls.sum() - max(n_starts.values()):
            return grouped
    return None
