"""What the detector knows of each column by itself, and how it turns the column into cells.

A cell is a number or a category's place. NaN is a gap. Infinity is a value that the column
cannot hold: a word among numbers, or a category never seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ocgp.cells.spelling import TRUTHS, clean, plain
from ocgp.storage import numbers, texts
from wrongcells.score.kernels.arithmetic import interp
from wrongcells.score.scoring.scaling import scaled

FEW_VALUES = 12  # So few are listed, and more are given as a range.
MAX_INDICATORS, INDICATOR = 12, 0.7  # for distances; another category then lies about 1 away

# Odds against a cell; see `rules`.
CERTAIN = 1e30
NEW = 10  # for each training row, if a column has never had such a value
RARE = 0.02  # the share of wrong cells that take any class, however rare
BEYOND = 4  # one scale outside the column's range; it grows with the fourth power


@dataclass(frozen=True, eq=False)
class Column:
    """Its classes are its `values`, then any other value, and last a gap."""

    name: str
    values: np.ndarray
    counts: np.ndarray  # of training rows in each class

    @property
    def other(self) -> int:
        return len(self.values)

    @property
    def gap(self) -> int:
        return len(self.values) + 1

    @cached_property
    def shares(self) -> np.ndarray:
        return self.counts / self.counts.sum()

    @cached_property
    def class_odds(self) -> np.ndarray:
        """The odds against each class for being rare, or new."""
        n, seen = self.counts.sum(), self.counts > 0
        odds = np.where(seen, RARE * n / seen.sum() / np.maximum(self.counts, 1), NEW * n)
        if not seen[self.other]:  # Where many values came only once, a new one is no surprise.
            odds[self.other] /= (1 + (self.counts[: self.other] == 1).sum()) ** 3
        return odds

    def classes(self, cells: np.ndarray) -> np.ndarray:
        places = np.searchsorted(self.values, cells)
        known = np.append(self.values, np.nan)[places] == cells
        return np.where(known, places, np.where(np.isnan(cells), self.gap, self.other))

    @cached_property
    def base_odds(self) -> np.ndarray:
        """For each class, the factor on the odds that its rules give.

        A wrong cell differs from the right one. So a rare flag is set more often by mistake than
        its share suggests, and is seldom cleared.
        """
        shares = self.counts[: self.gap] / self.counts[: self.gap].sum()
        known = shares[: self.other]
        leaving = known / np.maximum(1 - known, 1 / self.counts.sum())
        total = leaving.sum() + shares[self.other]
        return np.where(self.counts > 0, [*np.maximum(total - leaving, 0), total, 1], 1)

    def odds_by_class(self, cells: np.ndarray, by_rules: np.ndarray) -> np.ndarray:
        classes = self.classes(cells)
        return self.class_odds[classes] + self.base_odds[classes] * by_rules

    def odds(self, cells: np.ndarray, by_rules: np.ndarray) -> np.ndarray:
        """The odds against each cell: those of its rules, and those that need no other column."""
        return self.odds_by_class(cells, by_rules)

    def encode(self, column: pd.Series) -> np.ndarray:
        """From the values that the schema gives."""
        raise NotImplementedError

    def coordinates(self, cells: np.ndarray) -> list[np.ndarray]:
        """The column's part of the space in which distances are taken."""
        raise NotImplementedError

    def cells_at(self, coordinates: np.ndarray) -> np.ndarray:
        """The cells that lie nearest to these coordinates."""
        raise NotImplementedError

    def usual(self, n: int) -> np.ndarray:
        """At most n cells that stand for the column."""
        return self.values[np.argsort(-self.counts[: self.other], kind="stable")[:n]]

    def state(self) -> dict[str, Any]:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Categories(Column):
    labels: Sequence[str]  # as the user wrote them, the commonest first

    @cached_property
    def places(self) -> dict[str, int]:
        places = {text: k for k, text in enumerate(map(clean, self.labels))}
        if set(places) <= set(TRUTHS):  # An array holds a flag as 1 or 0.
            places |= {TRUTHS[text]: k for text, k in places.items()}
        for k, label in enumerate(self.labels):
            places.setdefault(plain(clean(label)), k)
        return places

    def place(self, text: str) -> float:
        """0,50 in a CSV file is 0.5 in Parquet."""
        return self.places.get(text, self.places.get(plain(text), np.inf))

    def encode(self, column: pd.Series) -> np.ndarray:
        places, distinct = pd.factorize(column)
        return np.array([*(self.place(clean(text)) for text in distinct.tolist()), np.nan])[places]

    @cached_property
    def indicated(self) -> np.ndarray:
        """The classes that have a coordinate."""
        has_gaps = bool(self.counts[self.gap])
        return np.array([*range(min(self.other, MAX_INDICATORS)), *[self.gap] * has_gaps])

    def coordinates(self, cells: np.ndarray) -> list[np.ndarray]:
        classes = self.classes(cells)
        return [INDICATOR * (classes == k) for k in self.indicated]

    def cells_at(self, coordinates: np.ndarray) -> np.ndarray:
        classes = self.indicated[coordinates.argmax(axis=0)]
        return np.where(classes == self.gap, np.nan, classes)

    def state(self) -> dict[str, Any]:
        return {"labels": self.labels, "counts": self.counts}

    @classmethod
    def restore(cls, name: str, state: dict[str, Any]) -> Self:
        labels = texts(state["labels"])
        counts = restore_counts(state["counts"], len(labels) + 2)
        return cls(name, np.arange(len(labels), dtype=np.float64), counts, labels)


@dataclass(frozen=True, eq=False)
class Numbers(Column):
    middle: float
    scale: float
    step: float  # the usual distance between neighbouring values
    decimals: int
    knots: np.ndarray  # evenly spaced quantiles, from the least value to the greatest
    codes: Sequence[float] = ()  # Formats 2 and 3 took these for gaps.
    # Far values that recur, such as a flat fee or -999. They are classes, and outside all ranges.
    apart: Sequence[float] = ()
    ahead: float = 0  # Years move on: so far past the last value, one counts as the last.

    @property
    def unit(self) -> float:
        """Of the last decimal."""
        return 10.0**-self.decimals

    @cached_property
    def levels(self) -> np.ndarray:
        """The share of values below each knot."""
        return np.linspace(0, 1, len(self.knots))

    @property
    def is_discrete(self) -> bool:
        """Whether `values` are all that it has."""
        return bool(self.counts[self.other] == 0)

    @property
    def is_few(self) -> bool:
        """Whether its values are better listed than given as a range."""
        return self.is_discrete and len(self.values) <= FEW_VALUES

    def encode(self, column: pd.Series) -> np.ndarray:
        cells = np.asarray(column)
        return np.where(np.isin(cells, self.codes), np.nan, cells) if self.codes else cells

    def amounts(self, cells: np.ndarray) -> np.ndarray:
        """What ranges and formulas see."""
        return np.where(np.isin(cells, self.apart), np.nan, cells) if self.apart else cells

    def dated_back(self, cells: np.ndarray) -> np.ndarray:
        if not self.ahead:
            return cells
        last = self.knots[-1]
        return np.where((cells > last) & (cells <= last + self.ahead), last, cells)

    def classes(self, cells: np.ndarray) -> np.ndarray:
        """A number counts as one of the values if it is that value but for rounding."""
        classes = np.where(np.isnan(cells), self.gap, self.other)
        if not len(self.values):
            return classes
        places = self.nearest(cells := self.dated_back(cells))
        return np.where(np.abs(cells - self.values[places]) <= self.step / 10, places, classes)

    def nearest(self, cells: np.ndarray) -> np.ndarray:
        return np.searchsorted((self.values[1:] + self.values[:-1]) / 2, cells)

    def excess(self, cells: np.ndarray) -> np.ndarray:
        """How many scales each cell lies outside the column's range; 0 for a gap."""
        cells = self.dated_back(self.amounts(cells))
        return np.fmax(np.abs(scaled(cells, np.clip(cells, *self.knots[[0, -1]]), self.scale)), 0)

    def odds(self, cells: np.ndarray, by_rules: np.ndarray) -> np.ndarray:
        odds = self.odds_by_class(cells, by_rules) + BEYOND * np.square(
            np.square(self.excess(cells))
        )
        return np.where(np.isinf(cells), CERTAIN, np.minimum(odds, CERTAIN))

    def usual(self, n: int) -> np.ndarray:
        if self.is_few:
            return super().usual(n)
        shares = (np.arange(n) + 0.5) / n
        return self.feasible(interp(shares, self.levels, self.knots))

    def share_below(self, cells: np.ndarray) -> np.ndarray:
        return interp(cells, self.knots, self.levels)

    def feasible(self, wanted: np.ndarray) -> np.ndarray:
        """The nearest values that the column can have."""
        wanted = np.minimum(np.maximum(wanted, self.knots[0]), self.knots[-1])
        if self.is_discrete:
            return self.values[self.nearest(wanted)]
        return wanted.round(self.decimals) + 0.0

    def coordinates(self, cells: np.ndarray) -> list[np.ndarray]:
        is_known = np.isfinite(cells := self.dated_back(self.amounts(cells)))
        z = np.where(is_known, scaled(cells, self.middle, self.scale), 0.0)
        return [z, INDICATOR * ~is_known] if self.counts[self.gap] or self.apart else [z]

    def cells_at(self, coordinates: np.ndarray) -> np.ndarray:
        cells = self.feasible(self.middle + self.scale * coordinates[0])
        return np.where((coordinates[1:] > INDICATOR / 2).any(axis=0), np.nan, cells)

    def state(self) -> dict[str, Any]:
        return {
            "values": self.values,
            "counts": self.counts,
            "units": [self.middle, self.scale, self.step, self.decimals],
            "knots": self.knots,
            "codes": self.codes,
        } | {name: value for name in ("apart", "ahead") if (value := getattr(self, name))}

    @classmethod
    def restore(cls, name: str, state: dict[str, Any]) -> Self:
        values, knots = np.sort(numbers(state["values"], -1)), np.sort(numbers(state["knots"], -1))
        middle, scale, step, decimals = numbers(state["units"], 4).tolist()
        counts = restore_counts(state["counts"], len(values) + 2)
        if min(scale, step) <= 0 or abs(decimals) > 270 or len(knots) < 2 or not counts[:-1].any():
            raise ValueError("a column needs values, a range, a scale and a step")
        codes, apart = (numbers(state.get(k, []), -1).tolist() for k in ("codes", "apart"))
        units, ahead = (middle, scale, step, int(decimals)), float(numbers(state.get("ahead", 0)))
        return cls(name, values, counts, *units, knots, codes, apart, ahead)


def restore_counts(value: Any, *shape: int) -> np.ndarray:
    counts = numbers(value, *shape)
    if counts.min() < 0 or counts.max() > 2**31 or counts.sum(axis=-1).min() < 1:
        raise ValueError("a count is out of range")
    return counts.astype(np.int64)


def restore_column(name: str, state: dict[str, Any]) -> Column:
    return (Categories if "labels" in state else Numbers).restore(name, state)
