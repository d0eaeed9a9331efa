"""Section 3.4: lay out one program's outputs along the GP_out axis.

Only the targets are sorted. Each outlier falls in a gap: gap `g` has `g` targets under it or at it.

    gap:  0    1   2        3     4
        x x o     o   x x  o     o  x        o a target, x an outlier

Outputs that are not finite have no place on the axis.
"""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.sorting import sort
from ocgp.engine.vectors import RUN, SPARE, count_within, gather, occupied_gaps

LARGEST = np.finfo(np.float32).max


class Axis(NamedTuple):
    """Scratch space for one program's axis."""

    targets: np.ndarray  # sorted
    placed: np.ndarray  # the outliers that lie among them
    gathered: np.ndarray  # the targets before they are sorted, then one gap's outliers
    starts: np.ndarray  # the first target of each region, then the number of targets
    large: np.ndarray  # the regions that Figure 3 chooses from
    gaps: np.ndarray  # those next to them
    neighbours: np.ndarray  # for each of these gaps, its outliers' mean and variance


def new_axis(n_targets: int, n_outliers: int) -> Axis:
    targets, placed, gathered = np.zeros((3, max(n_targets, n_outliers) + SPARE), np.float32)
    starts, large, gaps = np.zeros((3, n_targets + 2), np.int64)
    return Axis(targets, placed, gathered, starts, large, gaps, np.zeros((n_targets + 1, 2)))


@inlined
def find_regions(targets: np.ndarray, placed: np.ndarray, starts: np.ndarray) -> tuple[int, bool]:
    """Start a region after each gap with an outlier. Return their number, and if there are ties."""
    n = len(targets)
    n_regions = 1
    any_tied = False
    for first in range(0, max(n - 1, 1), RUN - 1):  # A run of targets has one gap less in it.
        occupied, tied = occupied_gaps(targets[first:], placed)
        any_tied |= tied
        for gap in range(first + 1, min(first + RUN, n)):
            starts[np.uint64(n_regions)] = gap  # An unsigned index needs no wrap-around check.
            n_regions += occupied & 1
            occupied >>= 1
    starts[n_regions] = n
    return n_regions, any_tied


@kernel
def drop_tied(targets: np.ndarray, placed: np.ndarray) -> int:
    """Take off the axis each target that is tied with an outlier. Return how many stay."""
    kept = 0
    last = np.float32(np.nan)
    tied = False
    for target in targets:
        if target != last:
            last = target
            tied = count_within(placed, target, target) > 0
        targets[kept] = target
        kept += not tied
    return kept


@inlined
def lay_out(
    axis: Axis, targets: np.ndarray, outliers: np.ndarray, keep_tied: bool
) -> tuple[int, int, int]:
    """Fill the axis. Return the number of targets on it, of outliers among them, and of regions."""
    n = gather(targets, -LARGEST, LARGEST, axis.gathered)
    sort(axis.gathered[:n], axis.targets)
    while n:
        n_placed = gather(outliers, axis.targets[0], axis.targets[n - 1], axis.placed)
        n_regions, tied = find_regions(axis.targets[:n], axis.placed[:n_placed], axis.starts)
        if keep_tied or not tied:
            return n, n_placed, n_regions
        n = drop_tied(axis.targets[:n], axis.placed[:n_placed])  # They lie in no pure region.
    return 0, 0, 0


@inlined
def gap_limits(targets: np.ndarray, gap: int) -> tuple[np.float32, np.float32]:
    """The lowest output that falls in a gap of the sorted targets, and the lowest above the gap."""
    low = targets[gap - 1] if gap > 0 else -LARGEST
    high = targets[gap] if gap < len(targets) else np.float32(np.inf)
    return low, high
