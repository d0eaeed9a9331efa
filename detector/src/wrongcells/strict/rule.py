"""What every kind of strict rule offers. Its fields are its settings in a rules file."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from wrongcells.strict.cells import Cells, Column
from wrongcells.strict.expression import parse
from wrongcells.strict.figures import CENT
from wrongcells.tables.schema import NUMBER
from wrongcells.tables.text import clipped

MIN_ROWS = 20
EXCEPTED = "\0excepted"  # the name under which the rows that `unless` excuses are gathered
A_FIFTH = 0.2  # of the rows may have a plain mistake, such as a word among numbers


class Allowance(NamedTuple):
    """How many rows may break a rule that is learnt: more, in a table that is full of typos."""

    typos: float = 0.0  # the share of cells that are words among numbers, or misspelt

    def breaks(self, n_rows: float, share: float = 0.01) -> float:
        return (share + 5 * self.typos) * n_rows + min(2, n_rows / MIN_ROWS)

    def repeats(self, n_rows: int) -> float:
        """A value that recurs more often than this was meant."""
        return 2 + n_rows * (0.001 + 2 * self.typos)


class Objection(NamedTuple):
    row: int
    column: str
    expected: str
    reason: str
    kind: str = ""  # if it is not the rule's


@dataclass
class Rule:
    """A rule of this class ties the cells of a row together, and `blame` chooses among them."""

    word: ClassVar[str]  # its name in a rules file
    kind: ClassVar[str]  # of its findings
    confirms: ClassVar[bool] = False  # That it holds speaks for the cells in it.
    is_implied = False  # by the rules of a file, which does not state it

    column: str = field(init=False)  # the one that it is about
    unless: str = field(default="", kw_only=True)
    rows: int = field(default=0, kw_only=True)  # of the fitted table, to which it applied
    kept: int = field(default=0, kw_only=True)

    @property
    def names(self) -> list[str]:
        """The columns that it ties together."""
        return [self.column]

    @property
    def needs(self) -> list[str]:
        return [*self.names, *(parse(self.unless).names if self.unless else ())]

    @property
    def numeric(self) -> set[str]:
        """Those of `names` that must hold numbers or dates."""
        return set()

    @property
    def expressions_used(self) -> list[str]:
        return [self.unless] if self.unless else []

    @property
    def quotes(self) -> list[str]:
        """The columns of which it holds values, beside those in its `unless`."""
        return []

    @property
    def is_telling(self) -> bool:
        """Whether it is listed. That a number is no word, for one, goes without saying."""
        return True

    def but(self, **changes: Any) -> Self:
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    def gather(self, cells: Cells) -> dict[str, np.ndarray]:
        """If it compares rows with each other: what `within` needs of a chunk."""
        return {}

    def gathered(self, cells: Cells) -> dict[str, np.ndarray]:
        """What most such rules need."""
        values = {name: cells[name] for name in self.names}
        return values | {EXCEPTED: self.excepted(cells)}

    def within(self, whole: Cells) -> Self:
        """The rule as it applies to the table of which this was gathered."""
        return self

    def tally(self, cells: Cells) -> tuple[int, int]:
        """The rows to which it applies, and the breaks: of a chunk, or of what was gathered."""
        applies, breaks = self.test(cells)
        return int(applies.sum()), int(breaks.sum())

    def excepted(self, cells: Cells) -> np.ndarray:
        if EXCEPTED in cells.values:
            return cells[EXCEPTED]
        return parse(self.unless).truth(cells) == 1 if self.unless else np.zeros(len(cells), bool)

    def covers(self, cells: Cells) -> np.ndarray:
        """The rows that it judges, or excuses for a gap or a division by 0."""
        return np.ones(len(cells), bool)

    def why_uncovered(self, cells: Cells) -> str:
        """Of some rows that it does not cover: the cause, and the cure."""
        return "The figures are too long, or give no result. If they are right, add an `unless`."

    def looser(self, columns: dict[str, Column]) -> dict[str, Self]:
        """Settings that its owner may have meant, and the rule with each."""
        return {}

    def test(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        """The rows to which it applies, and those of them that break it."""
        applies, breaks = self.judge(cells)
        applies = applies & ~self.excepted(cells)
        return applies, applies & breaks

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def claim(self, columns: dict[str, Column]) -> str:
        raise NotImplementedError

    def text(self, columns: dict[str, Column]) -> str:
        return self.claim(columns) + f", unless {self.unless}" * bool(self.unless)

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        """For rows that break it: a column, and values that might mend them, or NaN if unknown."""
        for name in self.names:
            yield name, np.full(len(cells), np.nan)

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        """What was expected in the cell, and the words that follow "x is 3, but"."""
        raise NotImplementedError

    def count(self) -> str:
        share = f"{self.kept:,} of" if self.kept < self.rows else "all"
        return f"holds in {share} {self.rows:,} row{'s' * (self.rows != 1)}"

    def support(self) -> str:
        return f" (the rule {self.count()})" if self.rows else ""


@dataclass
class CellRule(Rule):
    """It names the wrong cell itself."""

    hides: ClassVar[bool] = False  # The other rules take that cell for a gap.

    def objections(self, cells: Cells, rows: list[int], labels: Any) -> Iterator[Objection]:
        """For the rows that break it. `labels` name the rows of the whole table."""
        name = self.column
        for row in rows:
            expected, clause = self.objection(cells, row, name, np.nan)
            shown = cells.show(name, cells[name][row])
            if self.hides or np.isinf(cells[name][row]):
                shown = f'"{clipped(str(cells.written[name].iloc[row]))}"'
            yield Objection(row, name, expected, f"{name} is {shown}, but {clause}{self.support()}")


@dataclass
class ColumnRule(CellRule):
    """About one column, which should be what `expected` says."""

    column: str

    @property
    def is_telling(self) -> bool:
        return False

    def expected(self) -> str:
        raise NotImplementedError

    def claim(self, columns: dict[str, Column]) -> str:
        return f"{self.column} is {self.expected()}"

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        return self.expected(), f"should be {self.expected()}"


def fit_a_float(cells: Cells, names: list[str]) -> np.ndarray:
    """The rows in which a rule that looks values up can tell these cells from their neighbours."""
    found = np.ones(len(cells), bool)
    for name in names:
        if cells.columns[name].kind == NUMBER:
            is_coarse = np.spacing(np.abs(cells[name])) > CENT
            found &= ~(is_coarse & (cells.rest_or_zero(name) != 0))
    return found


def is_among(places: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """In a time that depends on the chunk, and hardly on the table."""
    return np.searchsorted(ordered, places) < np.searchsorted(ordered, places, "right")


def without_chains(links: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Without a link from a to c that others lead along. The last are dropped first."""
    onward: dict[str, set[str]] = {}
    for a, b in links:
        onward.setdefault(a, set()).add(b)
    for a, b in reversed(links):
        onward[a].remove(b)
        reached, front = {a}, {a}
        while front and b not in reached:
            front = set().union(*(onward.get(name, ()) for name in front)) - reached
            reached |= front
        if b not in reached:
            onward[a].add(b)
    return [(a, b) for a, b in links if b in onward[a]]
