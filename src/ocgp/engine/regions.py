"""Section 3.4: class-consistent regions of GP_out, their separation (CSD), and Figure 3.

A target region is a run of sorted targets with empty gaps between them. The outliers in the gaps
at its two ends are its neighbouring regions.
"""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.axis import LARGEST, Axis, gap_limits, lay_out
from ocgp.engine.vectors import gather_under, sum_pairs

NO_NEIGHBOURS = np.nan, 1.0  # a mean and a variance, to which the CSD is NaN


class Region(NamedTuple):
    """A target region, as a slice of the sorted targets; empty if a program has none."""

    start: int
    stop: int
    mean: float
    variance: float
    csd: float


@inlined
def moments(values: np.ndarray) -> tuple[float, float]:
    """The mean and the variance."""
    total = 0.0
    squares = 0.0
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
    total, squares = sum_pairs(values, anchor)
    shift = total / len(values)
    return anchor + shift, max(squares / len(values) - shift * shift, 0.0)


@inlined
def csd(mean_0: float, variance_0: float, mean_1: float, variance_1: float) -> float:
    """Equation 2. Two regions without any spread count as not separated."""
    spread = variance_0 + variance_1
    return abs(mean_0 - mean_1) / np.sqrt(spread) if spread > 0 else 0.0


@inlined
def large_regions(starts: np.ndarray, n_regions: int, n_targets: int, large: np.ndarray) -> int:
    """Figure 3, steps 1 and 2: those above 5% of the targets or, failing those, the largest."""
    n_large = 0
    min_size = n_targets // 20 + 1
    while n_regions and not n_large:
        largest = 0
        for r in range(n_regions):
            large[np.uint64(n_large)] = r
            n_large += starts[r + 1] - starts[r] >= min_size
            largest = max(largest, starts[r + 1] - starts[r])
        min_size = largest
    return n_large


@inlined
def measure_gap(axis: Axis, n: int, gap: int, outliers: np.ndarray) -> None:
    low, high = gap_limits(axis.targets[:n], gap)
    values = axis.gathered[: gather_under(outliers, low, high, axis.gathered)]
    found = quick_moments(values) if len(values) else NO_NEIGHBOURS
    axis.neighbours[gap, 0], axis.neighbours[gap, 1] = found


@inlined
def measure_inner_gaps(axis: Axis, n: int, n_placed: int, large: np.ndarray) -> None:
    n_gaps = 0
    stop = 0
    for r in large:  # Two regions can share a gap.
        axis.gaps[n_gaps] = axis.starts[r]
        n_gaps += axis.starts[r] != stop
        stop = axis.starts[r + 1]
        axis.gaps[n_gaps] = stop
        n_gaps += stop != n
    for gap in axis.gaps[:n_gaps]:
        measure_gap(axis, n, gap, axis.placed[:n_placed])
    for gap in (0, n):
        axis.neighbours[gap, 0], axis.neighbours[gap, 1] = NO_NEIGHBOURS


@inlined
def separation(axis: Axis, start: int, stop: int, mean: float, variance: float) -> float:
    """Figure 3, step 3: the smaller CSD to the neighbours that exist; infinity without any."""
    smallest = np.inf
    for gap in (start, stop):
        distance = csd(mean, variance, axis.neighbours[gap, 0], axis.neighbours[gap, 1])
        smallest = distance if distance < smallest else smallest
    if smallest == np.inf:
        return np.inf
    # Rounded, so that equal separations tie in whatever order their sums were taken.
    return np.float64(np.float32(min(smallest, np.float64(LARGEST))))


@kernel
def best_region(
    axis: Axis, targets: np.ndarray, outliers: np.ndarray, keep_tied: bool
) -> tuple[Region, int]:
    """Figure 3: the best separated of the large target regions. Also the targets on the axis."""
    n, n_placed, n_regions = lay_out(axis, targets, outliers, keep_tied)
    large = axis.large[: large_regions(axis.starts, n_regions, len(targets), axis.large)]
    measure_inner_gaps(axis, n, n_placed, large)
    best = Region(0, 0, 0.0, 0.0, -1.0)
    for k in range(len(large)):  # Step 4. The lowest region comes last, and wins a tie.
        place = k + 1 if k + 1 < len(large) else 0
        r = large[place]
        start = axis.starts[r]
        stop = axis.starts[r + 1]
        mean, variance = moments(axis.targets[start:stop])
        found = separation(axis, start, stop, mean, variance)
        # An outer gap costs most, and can only lower the CSD of a region that would win.
        if (start == 0 or stop == n) and found >= best.csd:
            first_gap = 0 if start == 0 else n
            for gap in range(first_gap, stop + 1, n):
                measure_gap(axis, n, gap, outliers)
            found = separation(axis, start, stop, mean, variance)
            if found == np.inf:
                found = 0.0
        wins = (found > best.csd) | (found == best.csd) & (start < best.start)
        if wins:
            best = Region(start, stop, mean, variance, found)
    return best, n
