"""Section 3.4: class-consistent regions of GP_out, their separation (CSD), and Figure 3.

A target region is a run of sorted targets with empty gaps between them. The outliers in the gaps
at its two ends are its neighbouring regions.
"""

from typing import NamedTuple

import numpy as np

from ocgp.engine.axis import LARGEST, Axis, lay_out, sum_gaps
from ocgp.engine.jit import kernel


class Region(NamedTuple):
    """A target region, as a slice of the sorted targets; empty if a program has none."""

    start: int
    stop: int
    mean: float
    variance: float
    csd: float


@kernel
def moments(values: np.ndarray) -> tuple[float, float]:
    total, squares = 0.0, 0.0
    for value in values:
        total += np.float64(value)
    mean = total / len(values)
    for value in values:
        squares += (value - mean) ** 2
    return mean, squares / len(values)


@kernel
def csd(mean_0: float, variance_0: float, mean_1: float, variance_1: float) -> float:
    """Equation 2. Two regions without any spread count as not separated."""
    spread = variance_0 + variance_1
    return abs(mean_0 - mean_1) / np.sqrt(spread) if spread > 0 else 0.0


@kernel
def separation(axis: Axis, start: int, stop: int, mean: float, variance: float) -> float:
    """Figure 3, step 3: the smaller CSD to the neighbours that exist; 0 without any."""
    smallest = np.inf
    for g in (start, stop):
        count = axis.sums[g, 0]
        if count:
            shift = axis.sums[g, 1] / count
            spread = max(axis.sums[g, 2] / count - shift * shift, 0.0)
            smallest = min(smallest, csd(mean, variance, axis.sample[g] + shift, spread))
    # Rounded, so that equal separations tie in whatever order their sums were taken.
    return np.float64(np.float32(min(smallest, np.float64(LARGEST)))) if smallest < np.inf else 0.0


@kernel
def best_region(
    axis: Axis, out: np.ndarray, n_targets: int, n_rows: int, needs_csd: bool
) -> Region:
    """Figure 3: of the target regions that are large enough, the best separated one.

    Without `needs_csd`, a region that has no rival is returned with a CSD of 0.
    """
    best = Region(0, 0, 0.0, 0.0, -1.0)
    n = lay_out(axis, out, n_targets, n_rows)
    if n == 0:
        return best
    starts, n_regions = axis.starts, 1
    for g in range(1, n):
        starts[n_regions] = g
        n_regions += not np.isnan(axis.sample[g])
    starts[n_regions] = n

    # Steps 1 and 2: the regions above 5% of the targets or, failing those, the largest.
    largest, n_rivals = 0, -1
    for r in range(n_regions):
        largest = max(largest, starts[r + 1] - starts[r])
    min_size = min(n_targets // 20 + 1, largest)
    for r in range(n_regions):
        n_rivals += starts[r + 1] - starts[r] >= min_size
    needs_csd |= n_rivals > 0
    if needs_csd:
        sum_gaps(axis, n, out, n_targets, n_rows)

    for r in range(n_regions):  # Steps 3 and 4
        start, stop = starts[r], starts[r + 1]
        if stop - start >= min_size:
            mean, variance = moments(axis.targets[start:stop])
            score = separation(axis, start, stop, mean, variance) if needs_csd else 0.0
            if score > best.csd:
                best = Region(start, stop, mean, variance, score)
    return best
