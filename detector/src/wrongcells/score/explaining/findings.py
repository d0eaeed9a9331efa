"""What can be said against one cell, as a sentence and as numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ocgp.base import symbol
from wrongcells.score.explaining.wording import classes_text, one_line, percent, range_text
from wrongcells.score.scoring.columns import Categories, Column, Numbers

MOST, MAX_CLASSES = 0.9, 3  # Expect the commonest classes, up to this share or this number.
MAJORITY = 0.7  # If they make up less, say how rare the cell's own class is.


class Line(NamedTuple):
    """For `explain`: an expression, what it came to, and the range expected."""

    formula: str
    value: float
    low: float
    high: float


class Finding(NamedTuple):
    expected: str
    clause: str  # It follows "x is 3, ". It is empty if the cell cannot honestly be blamed.
    line: Line
    others: Sequence[int] = ()  # the columns that it names


class Where(NamedTuple):
    """The rows that a finding speaks of."""

    text: str = ""  # such as "where a is over 3"
    columns: Sequence[int] = ()

    def but(self, rest: str) -> str:
        return " ".join(filter(None, ["but", self.text, rest]))

    def noted(self, expression: str) -> str:
        return f"{expression}  # {self.text}" if self.text else expression


ANYWHERE = Where()


class Cell(NamedTuple):
    column: Column
    value: float
    own_class: int

    def line(self, ends: Sequence[float] = (), where: Where = ANYWHERE) -> Line:
        """The number and the range that it misses, or else a test that should not have held."""
        column, name = self.column, symbol(self.column.name)
        if isinstance(column, Categories) and not np.isnan(self.value):
            test = f"{name} == {column.labels[int(self.value)]!r}"
        elif ends and (self.value < min(ends) or self.value > max(ends)):
            return Line(where.noted(name), self.value, min(ends), max(ends))
        else:
            test = f"isnan({name})" if np.isnan(self.value) else f"{name} == {self.value!r}"
        return Line(where.noted(test), 1.0, 0.0, 0.0)

    def outside(self, ends: Sequence[float], verb: str, where: Where = ANYWHERE) -> Finding | None:
        """That the number misses the range, if it misses the part that the column can have."""
        column = self.column
        assert isinstance(column, Numbers)
        if ends[1] < column.knots[0] - column.step or ends[0] > column.knots[-1] + column.step:
            return None
        low, high = column.feasible(np.array(ends)).tolist()
        if low <= self.value <= high or low <= round(self.value, column.decimals + 1) <= high:
            return None
        expected, line = range_text(column, low, high), self.line([low, high], where)
        return Finding(expected, where.but(f"{verb} {expected}"), line, where.columns)

    def seldom(self, counts: np.ndarray, where: Where = ANYWHERE) -> Finding:
        """That its class is rare among rows with these counts of each class."""
        column, own, n_rows = self.column, self.own_class, counts.sum()
        usual = commonest(counts, without=own)
        expected, share = classes_text(column, usual), counts[usual].sum() / n_rows
        if share < MAJORITY or (column.other in usual and len(column.values)):
            few = f"only {counts[own]:,}" if counts[own] else "none"
            rest = f"that is so in {few} of {n_rows:,} normal rows"
        elif share < 1:
            rest = f"it is {expected} in {percent(share)} of normal rows"
        else:
            rest = f"it is always {expected}"
        ends = [float(column.values[k]) for k in usual if k < column.other]
        if column.other in usual:  # Only numbers have such a class.
            expected, ends = span(column, without=self.value), []
        return Finding(expected, where.but(rest), self.line(ends, where), where.columns)

    def instead(self, better: float) -> Finding:
        """That another value would fit better, which is so of many a right cell."""
        return Finding("", "", self.line([better]))

    def missing(self, clause: str) -> Finding:
        return Finding(span(self.column), clause, self.line())

    def unknown(self, written: object) -> Finding:
        """That it is a word among numbers, or a new category."""
        is_number = isinstance(self.column, Numbers)
        clause = "which is not a number" if is_number else "which was never seen in normal rows"
        test = f"{symbol(self.column.name)} == {one_line(str(written))!r}"
        return Finding(span(self.column), clause, Line(test, 1.0, 0.0, 0.0))


def commonest(counts: np.ndarray, without: int = -1, share: float = MOST) -> list[int]:
    """The fewest classes that make up the share, but no more than a sentence can list."""
    order = [int(k) for k in np.argsort(-counts, kind="stable") if counts[k] and k != without]
    enough = np.searchsorted(np.cumsum(counts[order]), share * counts.sum()) + 1
    return sorted(order[: min(int(enough), MAX_CLASSES)])


def span(column: Column, without: float = np.nan) -> str:
    """What the column usually holds."""
    if not isinstance(column, Numbers):
        return classes_text(column, commonest(column.counts, without=column.gap))
    knots = column.knots[column.knots != without]
    return range_text(column, *usual_ends(knots if len(knots) else column.knots))


def usual_ends(knots: np.ndarray) -> list[float]:
    """The least and the greatest value, unless one lies so far out that it may itself be wrong."""
    ends, inner = knots[[0, -1]], knots[[1, -2] if len(knots) > 4 else [0, -1]]
    is_far = np.abs(ends - inner) > (np.ptp(inner) or np.inf)
    return np.where(is_far, inner, ends).tolist()
