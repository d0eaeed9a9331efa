"""An id that is used twice, and a row that was entered twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from wrongcells.strict.cells import Cells, Column, evenly
from wrongcells.strict.rule import MIN_ROWS, Few, Rule, counted
from wrongcells.tables.schema import KEY, NUMBER

BY_CHANCE, MIN_PAIRS, SAMPLE_ROWS = 0.02, 20, 20_000  # Chance may give so many equal rows.
MANY_ROWS = 1000


@dataclass
class Unique(Rule):
    """No value of the column repeats. With `whole_rows`, the column only stands for its row."""

    kind = "unique"

    whole_rows: bool = False

    @property
    def is_news(self) -> bool:
        return not self.whole_rows or self.kept < self.rows

    def codes(self, cells: Cells) -> np.ndarray:
        return row_digests(cells) if self.whole_rows else cells[self.column]

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        codes = self.codes(cells)
        return np.isfinite(codes), pd.Index(codes).duplicated()

    def claim(self, columns: dict[str, Column]) -> str:
        return "no row is entered twice" if self.whole_rows else f"{self.column} is unique"


def row_digests(cells: Cells) -> np.ndarray:
    """NaN for a row that is mostly gaps."""
    table = pd.DataFrame(cells.values, copy=False)
    found = pd.util.hash_pandas_object(table, index=False).to_numpy() >> np.uint64(11)
    return np.where(table.notna().mean(axis=1) > 0.5, found.astype(float), np.nan)


class Seen:
    """The codes so far, in sorted runs that merge as they grow, with 24 bytes for each row."""

    def __init__(self) -> None:
        self.runs: list[np.ndarray] = []  # lines of codes, row numbers and digests of the rows

    def add(self, new: np.ndarray) -> np.ndarray:
        """For each of these rows, the line of the first row with its code, which may be its own."""
        codes, first, back = np.unique(new[0], return_index=True, return_inverse=True)
        found, is_new = new[:, first], np.ones(len(codes), bool)
        for run in self.runs:
            places = np.minimum(np.searchsorted(run[0], codes), run.shape[1] - 1)
            is_there = run[0, places] == codes
            found[:, is_there], is_new = run[:, places[is_there]], is_new & ~is_there
        run = found[:, is_new]
        while self.runs and self.runs[-1].shape[1] <= run.shape[1]:
            run = np.hstack([self.runs.pop(), run])
            run = run[:, np.argsort(run[0], kind="stable")]
        self.runs += [run] * bool(run.size)
        return found[:, back]


def rises(ids: pd.Series) -> np.ndarray:
    """Whether each id comes after the one before it. A longer id comes after a shorter one."""
    text = [(len(each), each) for each in ids.astype("str").fillna("")]
    return np.array([a < b for a, b in pairwise(text)], bool)


def n_pairs(groups: np.ndarray) -> float:
    sizes = np.bincount(groups).astype(float)
    return float(sizes @ (sizes - 1) / 2)


def equal_by_chance(cells: Cells, names: list[str]) -> float:
    """How many pairs of rows would be equal, judged by those that agree in some columns."""
    distinct = np.flatnonzero(~pd.Index(row_digests(cells)).duplicated())
    rows = evenly(distinct, SAMPLE_ROWS)
    codes = sorted((pd.factorize(cells[name][rows])[0] + 1 for name in names), key=n_pairs)
    groups, expected = np.zeros(len(rows), int), len(cells) ** 2 / 2
    for own in codes:
        finer = pd.factorize(groups * (own.max() + 1) + own)[0]
        # The equal rows are gone, so the last columns would seem to tell every pair apart.
        alone = 2 * n_pairs(own) / len(rows) ** 2
        expected *= max((n_pairs(finer) + 1) / (n_pairs(groups) + 1), alone)
        groups = finer if n_pairs(finer) >= MIN_PAIRS else groups
    return expected


def avoids_ties(cells: Cells, name: str) -> bool:
    """Whether whole numbers are an id all the same: chance ties them half as often as it puts
    them 1 apart."""
    column, steps = cells.columns[name], np.diff(np.sort(cells[name]))
    is_whole = column.kind == NUMBER and column.step == 1
    return is_whole and bool((steps == 1).sum() > MIN_PAIRS * (2 + (steps == 0).sum()))


def learn_unique(cells: Cells, few: Few, derived: set[str]) -> Iterator[Unique]:
    """A later key may be a customer who came twice, so it must count up or never repeat."""
    has_id = False
    first = [name for name in list(cells.values)[:1] if name not in derived]
    for k, name in enumerate([n for n in first if avoids_ties(cells, n)] + cells.named(KEY)):
        rule = counted(Unique(name), cells)
        if rule.rows < MIN_ROWS or rule.rows - rule.kept > few.of(rule.rows, 0.02):
            continue
        is_plain = not k or (rule.rows == rule.kept >= MANY_ROWS)
        if is_plain or rises(cells.written[name][:1000]).mean() > 0.9:
            has_id = True
            yield rule
    if not has_id and len(cells) >= MIN_ROWS:
        rule = counted(Unique(next(iter(cells.values)), True), cells)
        n_twice, free = rule.rows - rule.kept, [n for n in cells.values if n not in derived]
        is_rare = rule.rows and n_twice <= few.of(rule.rows, 0.02)
        if is_rare and equal_by_chance(cells, free) <= BY_CHANCE * max(n_twice, 1):
            yield rule
