"""What a column must hold: something in each row, or in some; listed values; more than one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from wrongcells.strict.cells import Cells, Column, Value
from wrongcells.strict.expression import symbol
from wrongcells.strict.identities import RESULT, Identity
from wrongcells.strict.rule import Allowance, ColumnRule, fit_a_float
from wrongcells.tables.schema import DATE
from wrongcells.tables.text import joined

MIN_FULL_ROWS, SIZES, BY_CHANCE, SHOWN = 50, (20, 100, 1000, 10_000, 100_000), 1e-6, 8
SUMMARY = "\0summary"  # of each chunk: its rows, and the least and the most of what is compared
PERIOD = r"(?i)year|quarter|month|week|day|period|season|batch|version"  # one for each delivery


@dataclass
class NotNull(ColumnRule):
    word, kind = "not_null", "blank"

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        return np.ones(len(cells), bool), np.isnan(cells[self.column])

    def expected(self) -> str:
        return "filled"


@dataclass
class AcceptedValues(ColumnRule):
    word, kind = "accepted_values", "value"

    values: list[Value]

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        return ~np.isnan(cells[self.column]), cells.holds(self.column, self.values) < 0

    def covers(self, cells: Cells) -> np.ndarray:
        return fit_a_float(cells, self.names)

    def expected(self) -> str:
        return joined([*map(str, self.values[:SHOWN]), *["another"] * (len(self.values) > SHOWN)])


@dataclass
class AtLeastOne(ColumnRule):
    """Of `min_rows` or more, not all are blank."""

    word, kind = "at_least_one", "blank"

    min_rows: int = 1

    def __post_init__(self) -> None:
        self.is_broken = False

    def compared(self, cells: Cells) -> np.ndarray:
        return 1.0 * ~np.isnan(cells[self.column])

    def gather(self, cells: Cells) -> dict[str, np.ndarray]:
        values = self.compared(cells)[self.test(cells)[0]]
        return {
            SUMMARY: np.array(
                [[len(values), values.min(initial=np.inf), values.max(initial=-np.inf)]]
            )
        }

    def within(self, whole: Cells) -> Self:
        n, low, high = (whole.values if SUMMARY in whole.values else self.gather(whole))[SUMMARY].T
        return self.but(
            is_broken=n.sum() >= self.min_rows and self.fails(n.sum(), low.min(), high.max())
        )

    def fails(self, n_rows: int, low: float, high: float) -> bool:
        return high == 0

    def tally(self, cells: Cells) -> tuple[int, int]:
        n_rows = int(cells[SUMMARY][:, 0].sum())
        return n_rows, n_rows * self.is_broken

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        return np.ones(len(cells), bool), np.full(len(cells), self.is_broken)

    def expected(self) -> str:
        return "filled in some row"


class NotConstant(AtLeastOne):
    """Of `min_rows` or more that are filled, not all are the same."""

    word, kind = "not_constant", "constant"

    def compared(self, cells: Cells) -> np.ndarray:
        return cells[self.column]

    def fails(self, n_rows: int, low: float, high: float) -> bool:
        return n_rows > 1 and low == high

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        return np.isfinite(cells[self.column]), np.full(len(cells), self.is_broken)

    def expected(self) -> str:
        return "different in some row"

    def claim(self, columns: dict[str, Column]) -> str:
        return f"{self.column} is not constant"


def fewest_rows(values: np.ndarray) -> int:
    """Among so many rows, neither chance nor the order of the file makes all the same. Or 0."""
    if len(values) < MIN_FULL_ROWS or not np.ptp(values):
        return 0
    share = np.unique(values, return_counts=True)[1].max() / len(values)
    by_chance = np.log(BY_CHANCE) / np.log(share)
    longest = np.diff(np.flatnonzero(np.r_[True, np.diff(values) != 0, True])).max()
    is_sorted = longest > max(by_chance + np.log(len(values)) / -np.log(share) / 2, 3)
    return 0 if is_sorted else next((size for size in SIZES if size >= by_chance), 0)


def learn_presence(
    cells: Cells, allowed: Allowance, ids: set[str], identities: list[Identity]
) -> Iterator[ColumnRule]:
    """A rare gap is common in real tables. It is wrong only in an id, or in an exact formula."""
    for name, values in cells.values.items():
        is_gap = np.isnan(values)
        alike_if_blank = np.where(is_gap, -1, cells.places)
        is_rare = is_gap.sum() <= allowed.breaks(len(cells), 0.02)
        exact = [r for r in identities if name in r.names and r.rounding == RESULT]
        if (len(cells) >= MIN_FULL_ROWS and not is_gap.any()) or (is_rare and name in ids):
            yield NotNull(name)
        elif is_rare and exact and (rule := in_a_formula(cells, name, exact[0])):
            yield rule
        elif size := fewest_rows(alike_if_blank) or SIZES[1] * int(is_gap.mean() < 0.2):
            yield AtLeastOne(name, size)
        filled = values[np.isfinite(values)]
        is_period = re.search(PERIOD, name) or ((filled >= 1900) & (filled <= 2100)).all()
        if cells.columns[name].kind != DATE and not is_period and (size := fewest_rows(filled)):
            yield NotConstant(name, size)


def in_a_formula(cells: Cells, name: str, identity: Identity) -> NotNull | None:
    """Not if a gap stands for 0, nor in the rows where the formula has other gaps."""
    identity = identity.as_learnt(cells.columns)
    is_gap = np.isnan(cells[name])
    applies, breaks = identity.test(cells.changed({name: np.where(is_gap, 0, cells[name])}))
    if (is_gap & applies & ~breaks).any() or not (is_gap & breaks).any():
        return None
    if "/" in identity.expression and any((cells[n][is_gap] == 0).any() for n in identity.inputs):
        return None  # A ratio with a 0 in it is often left blank.
    others = [n for n in identity.names if n != name and np.isnan(cells[n][is_gap]).any()]
    conditions = [*(f"{symbol(other)} is null" for other in others), identity.unless]
    return NotNull(name, unless=" or ".join(filter(None, conditions)))
