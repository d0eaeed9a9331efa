"""Section 3.6: the Gaussian membership function, and its cutoff at the knee of the ROC curve.

A confidence above a cutoff (Equations 4 and 5) is an output within some number of deviations of
the mean. So a cutoff is kept as the band of outputs that it accepts, and no exponential is taken.
"""

import math
from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.axis import LARGEST
from ocgp.engine.interpreter import padded
from ocgp.engine.settings import Reading
from ocgp.engine.vectors import count_within

SMALLEST = np.finfo(np.float32).smallest_subnormal
# The cutoffs tried, as half-widths in deviations: confidences from 0.88 down to 4e-282, near the
# end of float64. A pure region is often a sliver of the cluster around it, so wide bands matter.
# Unlike `geomspace`, `float_power` rounds alike at every vector width.
EXPONENTS = np.linspace(math.log10(0.5), math.log10(36), 20)
WIDTHS = np.array([0.5, *np.float_power(10, EXPONENTS[1:-1]), 36])
# The same grid, cut short at 5.9 deviations, or carried on in equal steps to 186,624.
LOWER_CAP_WIDTHS = WIDTHS[:12]
HIGHER_CAP_WIDTHS = np.concatenate([WIDTHS, 72 * WIDTHS[1:], 72**2 * WIDTHS[1:]])
NARROW_WIDTHS = np.linspace(0.15, 3, 20)
EVEN_WIDTHS = np.array([math.sqrt(-2 * math.log(k / 21)) for k in range(20, 0, -1)])
# A program's Gaussian, and the band of outputs that its cutoff accepts.
FIT = np.dtype(
    [
        ("mean", "f8"),
        ("deviation", "f8"),
        ("low", "f4"),
        ("high", "f4"),
        ("region_low", "f4"),
        ("region_high", "f4"),
        ("false_positives", "i4"),
        ("competes", "?"),  # False for a program without a region
    ],
    align=True,
)


class Band(NamedTuple):
    """The outputs that a program accepts, ends included, and how many exemplars lie there."""

    low: np.float32
    high: np.float32
    hits: int
    false_positives: int


NOTHING = Band(np.float32(1), np.float32(0), 0, 0)


def cutoff_widths(reading: Reading) -> np.ndarray:
    if reading.lower_cap:
        return LOWER_CAP_WIDTHS
    if reading.higher_cap:
        return HIGHER_CAP_WIDTHS
    if reading.even_cutoffs:
        return EVEN_WIDTHS
    if reading.narrow_cutoffs:
        return NARROW_WIDTHS
    return WIDTHS


@kernel
def tally(values: np.ndarray, low: np.float32, high: np.float32, votes: np.ndarray) -> None:
    """Add a vote for each value in the band. NaN and infinity lie in none."""
    for i in range(len(values)):
        votes[i] += (values[i] >= low) & (values[i] <= high)


@inlined
def mark(values: np.ndarray, n: int, low: np.float32, high: np.float32, marks: np.ndarray) -> None:
    """Flag those of the first `n` values that lie in the band. Both arrays are padded."""
    for i in range(padded(n)):
        marks[i] = (values[i] >= low) & (values[i] <= high) & (np.int32(i) < np.int32(n))


@inlined
def from_corner(missed: float, false_positives: float, reading: Reading) -> float:
    """How far a point of the ROC curve is from the best corner: 1 - DR plus FPR, or squared."""
    if reading.corner_knee:
        return missed * missed + false_positives * false_positives
    return missed + false_positives


@inlined
def band_ends(mean: float, half_width: float) -> tuple[np.float32, np.float32]:
    low = np.float32(max(mean - half_width, -np.float64(LARGEST)))
    high = np.float32(min(mean + half_width, np.float64(LARGEST)))
    return low, high


@kernel
def knee(
    targets: np.ndarray,
    outliers: np.ndarray,
    n_outliers: int,
    mean: float,
    deviation: float,
    widths: np.ndarray,
    reading: Reading,
) -> Band:
    """The narrowest of the bands that come nearest to a DR of 1 at an FPR of 0.

    Of the `n_outliers`, those beyond the widest band may be left out.
    """
    best = NOTHING
    least = np.inf
    if deviation == 0 and (reading.flat_accepts_nothing or reading.flat_is_dropped):
        return best  # Equation 4 is 0/0.
    # Both rates are taken times both counts, and so stay exact.
    n_targets = float(len(targets))
    false_positives = 0
    n_widths = len(widths) if deviation else 1  # Without spread, all bands are the same.
    for k in range(n_widths):
        low, high = band_ends(mean, widths[k] * deviation)
        hits = count_within(targets, low, high)
        missed = (n_targets - hits) * n_outliers
        # A wider band has no fewer false positives, which spares most counts of the outliers.
        if from_corner(missed, false_positives * n_targets, reading) < least:
            false_positives = count_within(outliers, low, high)
            distance = from_corner(missed, false_positives * n_targets, reading)
            if distance < least:
                best = Band(low, high, hits, false_positives)
                least = distance
        if missed == 0 or from_corner(0.0, false_positives * n_targets, reading) >= least:
            break
    return best


@kernel
def above_zero(targets: np.ndarray, outliers: np.ndarray) -> Band:
    """Equation 1, the global threshold that the paper argues against."""
    hits = count_within(targets, SMALLEST, LARGEST)
    return Band(SMALLEST, LARGEST, hits, count_within(outliers, SMALLEST, LARGEST))
