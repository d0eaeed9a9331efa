"""Centre and scale columns, by short numbers that formulas can show."""

import math
from typing import NamedTuple

import numpy as np

FAR = 1e9  # Scaled values stop here, which keeps every score finite.
TINY = 1e-250  # A column with nothing larger counts as zeros.
PRECISION = 1 / 200  # of a middle or a scale, in scales
DEVIATIONS_IN_BULK = 2.56  # from the 10th to the 90th percentile of a normal distribution
TRIMMED, MAX_INFLATION = 0.01, 5  # Each end's share can raise the deviation only so many times.
LEAST_BULK = 0.02  # in deviations; a narrower bulk is one repeated value, and gives no scale
# Relative to a column's size: what still counts as constant, and the scales that a constant gets.
CONSTANT, FLOAT32_ROUNDING, LEAST_SCALE = 1e-12, 1e-6, 1e-11
WHOLE_NUMBER_SCALE = 0.01  # at most, so that a large constant cannot move by 1 unseen


def shorten(value: float, tolerance: float) -> float:
    """The value with as few decimals as stay within the tolerance."""
    return round(float(value), math.ceil(-math.log10(2 * tolerance))) + 0.0


def middle_and_scale(ordered: np.ndarray) -> tuple[float, float]:
    """The median of sorted values, and a scale between their deviation and a robust one."""
    peak = max(-ordered[0], ordered[-1])
    peak = peak if peak > TINY else 1.0
    unit = ordered / peak  # so that squares cannot underflow
    low, q10, middle, q90, high = quantiles(unit, np.array([0, 0.1, 0.5, 0.9, 1]))
    deviation, bulk = unit.std(), (q90 - q10) / DEVIATIONS_IN_BULK
    if high - low <= CONSTANT:
        most = WHOLE_NUMBER_SCALE / peak if ordered[0] % 1 == 0 else 1.0
        scale = max(min(FLOAT32_ROUNDING, most), LEAST_SCALE)
    elif ((unit == low) | (unit == high)).all():
        # In a column of two values, a flip counts 1 if it is common and 2.2 at one in a hundred.
        scale = math.sqrt(2 * deviation * (high - low))
    else:
        n_trimmed = math.ceil(TRIMMED * (len(unit) - 1))
        if bulk > 0 and unit[n_trimmed] < unit[-1 - n_trimmed]:
            trimmed = np.clip(unit, unit[n_trimmed], unit[-1 - n_trimmed]).std()
            deviation = min(deviation, MAX_INFLATION * trimmed)
        scale = math.sqrt(bulk * deviation) if bulk > LEAST_BULK * deviation else deviation
    scale = max(scale * peak, TINY)
    return shorten(middle * peak, PRECISION * scale), shorten(scale, PRECISION * scale)


def quantiles(ordered: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Those of the sorted values that lie nearest to these shares."""
    return ordered[np.rint(shares * (len(ordered) - 1)).astype(int)]


def scaled(values: np.ndarray, middle: float | np.ndarray, scale: float | np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return np.clip((values - middle) / scale, -FAR, FAR)


class Leaves(NamedTuple):
    """What formulas read. Token `2j` is column j, and `2j + 1` is that column scaled."""

    cells: np.ndarray  # a line for each column
    amounts: np.ndarray  # the same, with NaN for the values that stand apart
    middles: np.ndarray
    scales: np.ndarray

    def of(self, token: int) -> np.ndarray:
        j, is_scaled = divmod(token, 2)
        line = self.amounts[j]
        return scaled(line, self.middles[j], self.scales[j]) if is_scaled else line

    def rows(self, places: np.ndarray) -> "Leaves":
        cells = self.cells.take(places, axis=1)
        amounts = cells if self.amounts is self.cells else self.amounts.take(places, axis=1)
        return self._replace(cells=cells, amounts=amounts)
