"""Put values in order, and count the sorted ones under others. numba's own sort allocates."""

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.vectors import count_up_to

MAX_COUNTED = 1024  # Up to this many pivots, vectorised counting beats sorting and bisection.


@inlined
def search(ordered: np.ndarray, n: int, values: np.ndarray, m: int, counts: np.ndarray) -> None:
    """As `np.searchsorted(ordered[:n], values[:m], "right")`."""
    if n <= MAX_COUNTED:
        count_up_to(ordered[:n], values[:m], counts)
        return
    for j in range(m):
        low, high = 0, n
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if ordered[middle] <= values[j] else (low, middle)
        counts[j] = low


@inlined
def sort(values: np.ndarray, n: int, ordered: np.ndarray, counts: np.ndarray) -> None:
    """Write the first `n` values, which are finite, to `ordered`."""
    if n > MAX_COUNTED:
        for i in range(n):
            ordered[i] = values[i]
        heapsort(ordered[:n])
        return
    # A value's place is the number of values up to it. Equal ones share their last place...
    count_up_to(values[:n], values[:n], counts)
    for i in range(n):
        ordered[i] = np.inf
    for i in range(n):
        ordered[counts[i] - np.uint64(1)] = values[i]
    above = ordered[n - 1]
    for i in range(n - 1, -1, -1):  # ...and fill the empty places under it.
        above = ordered[i] if ordered[i] < above else above
        ordered[i] = above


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
    for root in range(len(values) // 2 - 1, -1, -1):
        sift_down(values, root)
    for end in range(len(values) - 1, 0, -1):
        values[0], values[end] = values[end], values[0]
        sift_down(values[:end], 0)
