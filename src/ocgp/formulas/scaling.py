"""Centre and scale columns, by short numbers that formulas can show."""

import math
from typing import NamedTuple, Self

import numpy as np

FAR = 1e9  # Scaled values stop here, which keeps every score finite.


def shorten(value: float, tolerance: float) -> float:
    """The value with as few decimals as stay within the tolerance."""
    return round(float(value), math.ceil(-math.log10(2 * tolerance)))


class Scaling(NamedTuple):
    middle: np.ndarray
    scale: np.ndarray

    @classmethod
    def learn(cls, X: np.ndarray) -> Self:
        peak = np.abs(X).max(axis=0)
        peak[peak < 1e-250] = 1
        unit = X / peak  # so that squares cannot underflow
        low, q10, middle, q90, high = np.quantile(unit, [0, 0.1, 0.5, 0.9, 1], axis=0)
        # Halfway between the deviation and a robust one, so that a long tail hides less.
        deviation, bulk = unit.std(axis=0), (q90 - q10) / 2.56
        # A few glitches in the training rows must not blind the detector to their column.
        ends = (
            np.quantile(unit, 0.01, 0, method="higher"),
            np.quantile(unit, 0.99, 0, method="lower"),
        )
        trimmed = np.clip(unit, *ends).std(axis=0)
        deviation = np.where(
            (bulk > 0) & (ends[0] < ends[1]), np.minimum(deviation, 5 * trimmed), deviation
        )
        scale = np.where(bulk > 0.02 * deviation, np.sqrt(bulk * deviation), deviation)
        # In a column of two values, a flip counts 1 if it is common and 2.2 at one in a hundred.
        is_flag = ((unit == low) | (unit == high)).all(axis=0)
        scale = np.where(is_flag, np.sqrt(2 * deviation * (high - low)), scale)
        # A constant must stay constant, up to float32's rounding unless it is a whole number.
        steady = np.where(X[0] % 1 == 0, np.minimum(1e-6 * peak, 0.01), 1e-6 * peak)
        scale = np.where(high - low > 1e-12, peak * scale, np.maximum(steady, 1e-11 * peak))
        return cls(
            np.array([shorten(m, s / 200) for m, s in zip(middle * peak, scale, strict=True)]),
            np.array([shorten(s, s / 200) for s in scale]),
        )

    def apply(self, X: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return np.clip((X - self.middle) / self.scale, -FAR, FAR)


def leaves_of(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """A line for each leaf token: each column as it is, then scaled."""
    leaves = np.empty((2 * X.shape[1], len(X)))
    leaves[0::2], leaves[1::2] = X.T, Z.T
    return leaves
