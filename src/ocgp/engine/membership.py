"""Section 3.6: the Gaussian membership function, and its cutoff at the knee of the ROC curve.

A confidence above a cutoff (Equations 4 and 5) is an output within some number of deviations of
the mean. So a cutoff is kept as the band of outputs that it accepts, and no exponential is taken.
"""

from typing import NamedTuple

import numpy as np

from ocgp.engine.axis import LARGEST
from ocgp.engine.jit import kernel

SMALLEST = np.finfo(np.float32).smallest_subnormal
# The cutoffs tried, as half-widths in deviations: confidences from 0.88 down to 4e-282, near the
# end of float64. A pure region is often a sliver of the cluster around it, so wide bands matter.
WIDTHS = np.geomspace(0.5, 36, 20)
NARROW_WIDTHS = np.linspace(0.15, 3, 20)
# A program's Gaussian, and the band of outputs that its cutoff accepts.
FIT = np.dtype(
    [("mean", "f8"), ("deviation", "f8"), ("low", "f4"), ("high", "f4"), ("false_positives", "i4")]
)


class Band(NamedTuple):
    """The outputs that a program accepts, ends included, and how many exemplars lie there."""

    low: np.float32
    high: np.float32
    hits: int
    false_positives: int


NOTHING = Band(np.float32(1), np.float32(0), 0, 0)


@kernel
def count_within(values: np.ndarray, low: np.float32, high: np.float32) -> int:
    count = np.int32(0)
    for i in range(len(values)):
        count = np.int32(count + ((values[i] >= low) & (values[i] <= high)))
    return np.int64(count)  # type: ignore[return-value]


@kernel
def tally(values: np.ndarray, low: np.float32, high: np.float32, votes: np.ndarray) -> None:
    """Add a vote for each value in the band. NaN and infinity lie in none."""
    for i in range(len(values)):
        votes[i] += (values[i] >= low) & (values[i] <= high)


@kernel
def knee(
    targets: np.ndarray, outliers: np.ndarray, mean: float, deviation: float, widths: np.ndarray
) -> Band:
    """The narrowest of the bands with the largest DR minus FPR."""
    n_targets, n_outliers = len(targets), len(outliers)
    best = NOTHING
    best_gain = -n_targets * n_outliers - 1  # DR minus FPR, times both counts to stay exact
    false_positives = 0
    for width in widths:
        low = np.float32(max(mean - width * deviation, -np.float64(LARGEST)))
        high = np.float32(min(mean + width * deviation, np.float64(LARGEST)))
        hits = count_within(targets, low, high)
        # A wider band has no fewer false positives, which spares most counts of the outliers.
        if hits * n_outliers - false_positives * n_targets > best_gain:
            false_positives = count_within(outliers, low, high)
            gain = hits * n_outliers - false_positives * n_targets
            if gain > best_gain:
                best, best_gain = Band(low, high, hits, false_positives), gain
        if (n_outliers - false_positives) * n_targets <= best_gain or hits == n_targets:
            break
    return best


@kernel
def above_zero(targets: np.ndarray, outliers: np.ndarray) -> Band:
    """Equation 1, the global threshold that the paper argues against."""
    hits = count_within(targets, SMALLEST, LARGEST)
    return Band(SMALLEST, LARGEST, hits, count_within(outliers, SMALLEST, LARGEST))
