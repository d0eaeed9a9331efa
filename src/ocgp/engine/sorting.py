"""Put values in order. numba's own sort allocates."""

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.vectors import RUN, sort_run


@kernel
def merge_runs(values: np.ndarray, merged: np.ndarray, length: int) -> None:
    """Merge each two neighbouring sorted runs of this length."""
    for start in range(0, len(values), 2 * length):
        middle = min(start + length, len(values))
        stop = min(start + 2 * length, len(values))
        i = start
        j = middle
        for k in range(start, stop):
            left = values[i] if i < middle else np.float32(np.inf)
            right = values[j] if j < stop else np.float32(np.inf)
            merged[k] = min(left, right)
            i += int(left <= right)
            j += int(left > right)


@inlined
def sort(values: np.ndarray, ordered: np.ndarray) -> None:
    """Write finite values to `ordered`, and spoil them. Both arrays need spare places."""
    for start in range(0, len(values), RUN):
        sort_run(values[start:], ordered[start:])
    length = RUN
    while length < len(values):
        for i in range(len(values)):
            values[i] = ordered[i]
        merge_runs(values, ordered, length)
        length *= 2
