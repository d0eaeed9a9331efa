"""Section 3.4: class-consistent regions of GP_out, their separation (CSD), and Figure 3.

A target region is a run of sorted targets with empty gaps between them. The outliers in the gaps
at its two ends are its neighbouring regions.
"""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.axis import LARGEST, Axis, gather_gap, lay_out


class Region(NamedTuple):
    """A target region, as a slice of the sorted targets; empty if a program has none."""

    start: int
    stop: int
    mean: float
    variance: float
    csd: float


@inlined
def moments(values: np.ndarray) -> tuple[float, float]:
    total, squares = 0.0, 0.0
    for i in range(len(values)):
        total += np.float64(values[i])
    mean = total / len(values)
    for i in range(len(values)):
        squares += (values[i] - mean) ** 2
    return mean, squares / len(values)


@inlined
def quick_moments(values: np.ndarray) -> tuple[float, float]:
    """The same in one pass, around one of the values. Its last bits can differ."""
    anchor = np.float64(values[-1])
    total, squares, odd_total, odd_squares = 0.0, 0.0, 0.0, 0.0
    for i in range(len(values) // 2):  # Two sums at once; a value left over is the anchor.
        even, odd = values[2 * i] - anchor, values[2 * i + 1] - anchor
        total, squares = total + even, squares + even * even
        odd_total, odd_squares = odd_total + odd, odd_squares + odd * odd
    total, squares = total + odd_total, squares + odd_squares
    shift = total / len(values)
    return anchor + shift, max(squares / len(values) - shift * shift, 0.0)


@inlined
def csd(mean_0: float, variance_0: float, mean_1: float, variance_1: float) -> float:
    """Equation 2. Two regions without any spread count as not separated."""
    spread = variance_0 + variance_1
    return abs(mean_0 - mean_1) / np.sqrt(spread) if spread > 0 else 0.0


@inlined
def measure(
    axis: Axis, n: int, n_placed: int, start: int, stop: int, outliers: np.ndarray, to_beat: float
) -> Region:
    """Figure 3, step 3: the smaller CSD to the neighbours that exist; 0 without any.

    For a region that cannot exceed `to_beat` it may be any value up to that.
    """
    mean, variance = moments(axis.targets[start:stop])
    # An inner gap's outliers are no farther than the next target, which rules most regions out.
    below = mean - axis.targets[start - 1] if start > 0 else np.inf
    above = axis.targets[stop] - mean if stop < n else np.inf
    if to_beat > 0 and min(below, above) ** 2 < to_beat**2 * variance:
        return Region(start, stop, mean, variance, 0.0)
    smallest = np.inf
    for g in (stop, start) if start == 0 else (start, stop):  # An outer gap costs most, so last.
        neighbours = axis.gathered[: gather_gap(axis, n, n_placed, g, outliers)]
        if len(neighbours):
            distance = min(csd(mean, variance, *quick_moments(neighbours)), np.float64(LARGEST))
            # Rounded, so that equal separations tie in whatever order their sums were taken.
            smallest = min(smallest, np.float64(np.float32(distance)))
        if smallest <= to_beat:
            break
    return Region(start, stop, mean, variance, smallest if smallest < np.inf else 0.0)


@kernel
def best_region(
    axis: Axis, targets: np.ndarray, outliers: np.ndarray, keep_tied: bool
) -> tuple[Region, int]:
    """Figure 3: the best separated of the large target regions. Also the targets on the axis."""
    best = Region(0, 0, 0.0, 0.0, -1.0)
    n, n_placed = lay_out(axis, targets, outliers, keep_tied)
    if n == 0:
        return best, n
    starts, n_regions = axis.starts, 1
    for g in range(1, n):
        starts[n_regions] = g
        n_regions += axis.marked[g]
    starts[n_regions] = n

    # Steps 1 and 2: the regions above 5% of the targets or, failing those, the largest.
    largest = 0
    for r in range(n_regions):
        largest = max(largest, starts[r + 1] - starts[r])
    min_size = min(len(targets) // 20 + 1, largest)

    for r in range(n_regions):  # Steps 3 and 4
        if starts[r + 1] - starts[r] >= min_size:
            region = measure(axis, n, n_placed, starts[r], starts[r + 1], outliers, best.csd)
            if region.csd > best.csd:
                best = region
    return best, n
