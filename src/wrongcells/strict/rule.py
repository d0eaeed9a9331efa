"""What every kind of strict rule offers, and how many rows are "a few"."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from wrongcells.strict.cells import Cells, Column
from wrongcells.strict.exceptions import Condition, explain

MIN_ROWS = 20
R = TypeVar("R", bound="Rule")


class Few(NamedTuple):
    """More breaks are believed to be mistakes in a table that is plainly full of them."""

    dirt: float = 0.0  # the share of cells that are words among numbers, or misspelt

    def of(self, n_rows: float, share: float = 0.01) -> float:
        """So many of these rows may break a rule."""
        return (share + 5 * self.dirt) * n_rows + min(2, n_rows / MIN_ROWS)

    def repeats(self, n_rows: int) -> float:
        """A value that recurs more often than this was meant."""
        return 2 + n_rows * (0.001 + 2 * self.dirt)


@dataclass
class Rule:
    """About `column`. A rule on the text of single cells is a `TextRule`."""

    kind: ClassVar[str]
    vouches: ClassVar[bool] = False  # That it holds speaks for the cells in it.

    column: str
    rows: int = field(default=0, kw_only=True)  # of the fitted table, to which it applied
    kept: int = field(default=0, kw_only=True)
    unless: list[Condition] = field(default_factory=list, kw_only=True)

    @property
    def names(self) -> list[str]:
        """The columns that it ties together."""
        return [self.column]

    @property
    def needs(self) -> list[str]:
        return [*self.names, *(condition.column for condition in self.unless)]

    @property
    def is_news(self) -> bool:
        """Whether it is listed. That a number is no word, for one, goes without saying."""
        return self.rows > 0 and self.kind in ("identity", "key", "order", "unique")

    def test(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        """The rows to which it applies, and those of them that break it."""
        applies, breaks = self.judge(cells)
        for condition in self.unless:
            applies = applies & ~condition.holds(cells)
        return applies, applies & breaks

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def claim(self, columns: dict[str, Column]) -> str:
        raise NotImplementedError

    def text(self, columns: dict[str, Column]) -> str:
        exceptions = " or ".join(condition.text(columns) for condition in self.unless)
        return self.claim(columns) + f", unless {exceptions}" * bool(exceptions)

    def repairs(self, cells: Cells, table: Cells) -> Iterator[tuple[str, np.ndarray]]:
        """For these rows of the table, which break it: a column, and values that might mend them.

        NaN stands for a value that the rule cannot tell.
        """
        yield self.column, np.full(len(cells), np.nan)

    def objection(self, table: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        """What was expected in the cell, and the words that follow "x is 3, but"."""
        raise NotImplementedError

    def support(self) -> str:
        count = f"{self.kept:,} of {self.rows:,}" if self.kept < self.rows else f"all {self.rows:,}"
        return f" (the rule holds in {count} rows)" if self.rows else ""


class TextRule(Rule):
    """It blames its one cell, which the other rules then take for a gap."""


def joined(words: Iterable[str], last: str = "or") -> str:
    *first, final = words
    return f"{', '.join(first)} {last} {final}" if first else final


def counted(rule: R, cells: Cells, own: list[str] | None = None) -> R:
    """The rule with its counts. With `own`, also with the exceptions that explain its breaks."""
    if own is not None:
        rule.unless = explain(cells, *rule.test(cells), rule.names, own)
    applies, breaks = rule.test(cells)
    rule.rows, rule.kept = int(applies.sum()), int(applies.sum() - breaks.sum())
    return rule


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
