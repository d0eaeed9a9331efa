"""Sections 3.5 and 3.6: Pareto ranking, and which programs an archive keeps.

Objectives are a float32 array with a line per objective and a column per program. All are
minimised.
"""

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.interpreter import padded
from ocgp.engine.memo import slot
from ocgp.engine.objectives import N_OBJECTIVES


@inlined
def count_dominators(objectives: np.ndarray, k: int, n: int, n_padded: int) -> np.int32:
    """How many of the first `n` programs dominate program `k`."""
    a = objectives[0]
    b = objectives[1]
    c = objectives[2]
    d = objectives[3]
    count = np.int32(0)
    for j in range(n_padded):
        no_worse = (a[j] <= a[k]) & (b[j] <= b[k]) & (c[j] <= c[k]) & (d[j] <= d[k])
        better = (a[j] < a[k]) | (b[j] < b[k]) | (c[j] < c[k]) | (d[j] < d[k])
        count = np.int32(count + (no_worse & better & (np.int32(j) < np.int32(n))))
    return count


@kernel
def find_alike(objectives: np.ndarray, n: int, by_key: np.ndarray, alike: np.ndarray) -> None:
    """For each program an earlier one with the same objectives, if one is at hand; else itself."""
    for k in range(n):
        a = objectives[0, k]
        b = objectives[1, k]
        c = objectives[2, k]
        d = objectives[3, k]
        place = slot(int(a * 7919 - b * 104_729 + c * 31 + d * 1009) % 2**40, len(by_key))
        j = min(max(by_key[place], 0), k)
        same = (a == objectives[0, j]) & (b == objectives[1, j]) & (c == objectives[2, j])
        same &= d == objectives[3, j]
        alike[k] = j if same else k
        by_key[place] = alike[k]


@kernel
def pareto_rank(objectives: np.ndarray, alike: np.ndarray, rank: np.ndarray) -> None:
    """For each program, count those that dominate it."""
    n = len(alike)
    for k in range(n):
        if alike[k] < k:
            rank[k] = rank[alike[k]]
        else:
            rank[k] = count_dominators(objectives, k, n, padded(n))


@kernel
def take_lowest(values: np.ndarray, chosen: np.ndarray) -> None:
    """Fill `chosen` with the places of the lowest values, in order; earlier ones first."""
    for i in range(len(values)):
        k = min(i, len(chosen))
        while k and values[i] < values[chosen[k - 1]]:
            if k < len(chosen):
                chosen[k] = chosen[k - 1]
            k -= 1
        if k < len(chosen):
            chosen[k] = i


@inlined
def scale_to_range(values: np.ndarray, n: int) -> None:
    """Spread the first `n` values from 0 to 1."""
    low = values[0]
    high = values[0]
    for i in range(n):
        low = min(low, values[i])
        high = max(high, values[i])
    for i in range(n):
        values[i] = (values[i] - low) / (high - low) if high > low else 0


@kernel
def crowding(
    objectives: np.ndarray,
    alike: np.ndarray,
    rank: np.ndarray,
    front: np.ndarray,
    out: np.ndarray,
    scaled: bool,
) -> None:
    """Minus the squared distance from each program of the front to its nearest neighbour there.

    If `scaled`, each objective is divided by its range over the front. Other programs get infinity.
    """
    n = 0
    for i in range(len(alike)):
        for k in range(N_OBJECTIVES):
            front[k, n] = objectives[k, i]
        n += (rank[i] == 0) & (alike[i] == i)
    if scaled:
        for k in range(N_OBJECTIVES):
            scale_to_range(front[k], n)

    a = front[0]
    b = front[1]
    c = front[2]
    d = front[3]
    nearest = front[4]
    nearest[:n] = np.inf
    for i in range(n):
        ai = a[i]
        bi = b[i]
        ci = c[i]
        di = d[i]
        own = nearest[i]
        for j in range(padded(n)):
            da = ai - a[j]
            db = bi - b[j]
            dc = ci - c[j]
            dd = di - d[j]
            distance = da * da + db * db + dc * dc + dd * dd
            nearest[j] = distance if distance < nearest[j] else nearest[j]
        nearest[i] = own

    n = 0
    for i in range(len(alike)):
        if rank[i]:
            out[i] = np.inf
        elif alike[i] < i:
            out[i] = 0
            out[alike[i]] = 0
        else:
            out[i] = -nearest[n]
            n += 1
