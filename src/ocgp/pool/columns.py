"""What the pool knows of each column: how to standardise it, and how far it may stray."""

import math
from typing import NamedTuple, Self

import numpy as np

from ocgp.gp import FENCE_SPANS

DIGITS = 6  # of a deviation, where it is printed


class Scaling(NamedTuple):
    """The columns that vary among the targets, which are all that programs read."""

    columns: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def learn(cls, targets: np.ndarray) -> Self:
        spans = np.ptp(targets, axis=0)
        columns = np.flatnonzero(spans > 0)
        if not columns.size:
            raise ValueError("Nearly all training rows are identical, so there is no spread.")
        varying = targets[:, columns]
        mean = varying.mean(axis=0)
        # In spans, since the squares of tiny values would be zero.
        deviation = spans[columns] * ((varying - mean) / spans[columns]).std(axis=0)
        return cls(columns, mean, np.maximum(deviation, np.finfo(float).smallest_subnormal))

    @np.errstate(over="ignore")  # An infinite value lies in no band.
    def apply(self, X: np.ndarray) -> np.ndarray:
        return ((X[:, self.columns] - self.mean) / self.deviation).astype(np.float32)

    def text(self, k: int, name: str) -> str:
        """The arithmetic that standardises the `k`th of these columns."""
        decimals = DIGITS - 1 - math.floor(math.log10(self.deviation[k]))
        mean = round(float(self.mean[k]), decimals)
        deviation = round(float(self.deviation[k]), decimals)
        sign = "+" if mean < 0 else "-"
        return f"({name} {sign} {abs(mean)}) / {deviation}"


class Fence(NamedTuple):
    """`OneClassGP`'s fence, in the user's units. Programs can overlook a single wild column."""

    low: np.ndarray
    high: np.ndarray

    @classmethod
    def around(cls, lowest: np.ndarray, highest: np.ndarray) -> Self:
        reach = FENCE_SPANS * (highest - lowest)
        return cls(lowest - reach, highest + reach)

    @classmethod
    def learn(cls, targets: np.ndarray) -> Self:
        """A constant column may be off by as much as float32 rounds it."""
        low, high = cls.around(targets.min(axis=0), targets.max(axis=0))
        rounding = np.where(low == high, float(np.finfo(np.float32).eps) * np.abs(low), 0)
        return cls(low - rounding, high + rounding)

    @classmethod
    def around_the_others(cls, targets: np.ndarray) -> Self:
        """For each target, the fence that the other targets would make."""
        ordered = np.sort(targets, axis=0)
        lowest = np.where(targets == ordered[0], ordered[1], ordered[0])
        highest = np.where(targets == ordered[-1], ordered[-2], ordered[-1])
        return cls.around(lowest, highest)

    def n_outside(self, X: np.ndarray) -> np.ndarray:
        """For each row, its values beyond the fence."""
        return ((self.low > X) | (self.high < X)).sum(axis=1)
