"""Section 3.4: lay out one program's outputs along the GP_out axis.

Only the targets are sorted. Each outlier falls in a gap: gap `g` lies just under sorted target `g`.
Outputs that are not finite have no place on the axis.
"""

from typing import NamedTuple

import numpy as np

from ocgp.engine.interpreter import LANES, padded
from ocgp.engine.jit import kernel

LARGEST = np.finfo(np.float32).max
WIDE_LARGEST = float(LARGEST)
MAX_COUNTED = 1024  # Up to this many targets, vectorised counting beats sorting and bisection.


class Axis(NamedTuple):
    """Scratch space for one program's axis."""

    targets: np.ndarray  # sorted
    pivots: np.ndarray  # the targets that are on the axis, in any order
    gap: np.ndarray  # for each row, the number of those below it
    sample: np.ndarray  # for each gap, one of its outliers; NaN if it has none
    sums: np.ndarray  # for each gap, the count, sum and sum of squares around that sample
    starts: np.ndarray  # the first target of each region


def new_axis(n_targets: int, n_outliers: int) -> Axis:
    return Axis(
        targets=np.zeros(n_targets + 2, np.float32),
        pivots=np.zeros(n_targets + 8, np.float32),
        gap=np.zeros(n_targets + n_outliers + LANES, np.uint32),
        sample=np.zeros(n_targets + 2, np.float32),
        sums=np.zeros((n_targets + 2, 3)),
        starts=np.zeros(n_targets + 1, np.int64),
    )


@kernel
def count_below(pivots: np.ndarray, n: int, values: np.ndarray, counts: np.ndarray) -> None:
    """Compare every value with `n` pivots, eight pivots a pass."""
    for i in range(8):
        pivots[n + i] = np.inf
    for j in range(len(values)):
        counts[j] = 0
    for i in range(0, n, 8):
        a, b, c, d = pivots[i], pivots[i + 1], pivots[i + 2], pivots[i + 3]
        e, f, g, h = pivots[i + 4], pivots[i + 5], pivots[i + 6], pivots[i + 7]
        for j in range(len(values)):
            x = values[j]
            counts[j] += (
                0 + (a < x) + (b < x) + (c < x) + (d < x) + (e < x) + (f < x) + (g < x) + (h < x)
            )


@kernel
def sift_down(heap: np.ndarray, root: int) -> None:
    child = 2 * root + 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child] < heap[child + 1]:
            child += 1
        if heap[root] >= heap[child]:
            break
        heap[root], heap[child] = heap[child], heap[root]
        root, child = child, 2 * child + 1


@kernel
def heapsort(values: np.ndarray) -> None:
    """In place. (numba's own sort allocates.)"""
    for root in range(len(values) // 2 - 1, -1, -1):
        sift_down(values, root)
    for end in range(len(values) - 1, 0, -1):
        values[0], values[end] = values[end], values[0]
        sift_down(values[:end], 0)


@kernel
def bisect_below(pivots: np.ndarray, values: np.ndarray, counts: np.ndarray) -> None:
    heapsort(pivots)
    for j in range(len(values)):
        low, high = 0, len(pivots)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if pivots[middle] < values[j] else (low, middle)
        counts[j] = low


@kernel
def place(axis: Axis, n: int, out: np.ndarray, n_targets: int, n_rows: int) -> bool:
    """Sort the `n` pivots and find every outlier's gap. Return whether one ties with a target."""
    targets, gap, sample = axis.targets, axis.gap, axis.sample
    rows = out[: padded(n_rows)]
    if n <= MAX_COUNTED:
        count_below(axis.pivots, n, rows, gap)
    else:
        bisect_below(axis.pivots[:n], rows, gap)
    for j in range(len(rows)):
        gap[j] = gap[j] if abs(rows[j]) <= LARGEST else np.uint32(n + 1)  # a spare gap

    # A target's count is its place in the order. Equal targets share one and fill the holes after
    # it; a target that is no pivot lands on a pivot above it, which wins.
    for g in range(n + 2):
        targets[g], sample[g] = -np.inf, np.nan
    for i in range(n_targets):
        targets[gap[i]] = max(targets[gap[i]], out[i])
    for g in range(1, n):
        targets[g] = max(targets[g], targets[g - 1])
    targets[n] = targets[n + 1] = np.nan

    tied = False
    outliers, outlier_gap = out[n_targets:n_rows], gap[n_targets:n_rows]
    for j in range(len(outliers)):
        sample[outlier_gap[j]] = outliers[j]
        tied |= targets[outlier_gap[j]] == outliers[j]
    return tied


@kernel
def lay_out(axis: Axis, out: np.ndarray, n_targets: int, n_rows: int) -> int:
    """Fill the axis from `out`, targets first. Return the number of targets on it."""
    n = 0
    for i in range(n_targets):
        axis.pivots[n] = out[i]
        n += abs(out[i]) <= LARGEST
    if not place(axis, n, out, n_targets, n_rows):
        return n

    # A target tied with an outlier lies in no pure region: start again without those.
    axis.sample[:n] = np.nan
    for j in range(n_targets, n_rows):
        if axis.targets[axis.gap[j]] == out[j]:
            axis.sample[axis.gap[j]] = out[j]
    kept = 0
    for i in range(n_targets):
        if axis.gap[i] < n and np.isnan(axis.sample[axis.gap[i]]):
            axis.pivots[kept] = out[i]
            kept += 1
    if kept:
        place(axis, kept, out, n_targets, n_rows)
    return kept


@kernel
def sum_gaps(axis: Axis, n: int, out: np.ndarray, n_targets: int, n_rows: int) -> None:
    sums, outliers, gap = axis.sums, out[n_targets:n_rows], axis.gap[n_targets:n_rows]
    for g in range(n + 2):
        sums[g, 0] = sums[g, 1] = sums[g, 2] = 0
    for j in range(len(outliers)):
        g = gap[j]
        shifted = np.float64(outliers[j]) - axis.sample[g]
        sums[g, 0] += 1
        sums[g, 1] += shifted
        sums[g, 2] += shifted * shifted
