"""Section 3.4: lay out one program's outputs along the GP_out axis.

Only the targets are sorted. Each outlier falls in a gap: gap `g` has `g` targets under it or at it.

    gap:  0    1   2        3     4
        x x o     o   x x  o     o  x        o a target, x an outlier

Outputs that are not finite have no place on the axis.
"""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.sorting import search, sort
from ocgp.engine.vectors import SPARE, gather

LARGEST = np.finfo(np.float32).max


class Axis(NamedTuple):
    """Scratch space for one program's axis."""

    targets: np.ndarray  # sorted
    placed: np.ndarray  # the outliers that lie among them
    gap: np.ndarray  # of each of those
    marked: np.ndarray  # a flag for each gap; after `lay_out`, whether it has an outlier
    gathered: np.ndarray  # the targets before they are sorted, then one gap's outliers
    starts: np.ndarray  # the first target of each region


def new_axis(n_targets: int, n_outliers: int) -> Axis:
    room = max(n_targets, n_outliers) + SPARE
    return Axis(
        targets=np.zeros(n_targets, np.float32),
        placed=np.zeros(room, np.float32),
        gap=np.zeros(room, np.uint32),
        marked=np.zeros(n_targets + 1, np.bool_),
        gathered=np.zeros(room, np.float32),
        starts=np.zeros(n_targets + 1, np.int64),
    )


@inlined
def place(axis: Axis, n: int, outliers: np.ndarray) -> tuple[int, bool]:
    """Find the gaps of the outliers among the `n` targets; most lie outside, and need no search.

    Return how many were placed, and whether one is tied with a target.
    """
    targets, placed, gap, marked, _, _ = axis
    n_placed = gather(outliers, targets[0], targets[n - 1], placed)
    search(targets, n, placed, n_placed, gap)
    marked[:] = False
    tied = False
    for j in range(n_placed):
        g = gap[j]
        marked[g] = True
        tied |= targets[g - np.uint64(1)] == placed[j]
    return n_placed, tied


@kernel
def drop_tied(axis: Axis, n: int, n_placed: int) -> int:
    """Take off the axis each target that is tied with an outlier. Return how many stay."""
    targets, placed, gap, tie_under, _, _ = axis
    tie_under[:] = False
    for j in range(n_placed):
        tie_under[gap[j]] |= targets[gap[j] - 1] == placed[j]
    for g in range(n - 1, 0, -1):  # Equal targets share their fate.
        tie_under[g] |= tie_under[g + 1] and targets[g - 1] == targets[g]
    kept = 0
    for i in range(n):
        targets[kept] = targets[i]
        kept += not tie_under[i + 1]
    return kept


@inlined
def lay_out(
    axis: Axis, targets: np.ndarray, outliers: np.ndarray, keep_tied: bool
) -> tuple[int, int]:
    """Fill the axis. Return the number of targets on it, and of the outliers among them."""
    n = gather(targets, -LARGEST, LARGEST, axis.gathered)
    if n == 0:
        return 0, 0
    sort(axis.gathered, n, axis.targets, axis.gap)
    while n:
        n_placed, tied = place(axis, n, outliers)
        if keep_tied or not tied:
            return n, n_placed
        n = drop_tied(axis, n, n_placed)  # They lie in no pure region.
    return 0, 0


@inlined
def gap_limits(axis: Axis, n: int, g: int) -> tuple[np.float32, np.float32]:
    """The lowest and the highest output that falls in a gap."""
    low = axis.targets[g - 1] if g > 0 else -LARGEST
    return low, np.nextafter(axis.targets[g], np.float32(-np.inf)) if g < n else LARGEST


@inlined
def gather_gap(axis: Axis, n: int, n_placed: int, g: int, outliers: np.ndarray) -> int:
    """Copy a gap's outliers to `axis.gathered`. Return their number."""
    low, high = gap_limits(axis, n, g)
    among = axis.placed[:n_placed] if 0 < g < n else outliers
    return gather(among, low, high, axis.gathered)
