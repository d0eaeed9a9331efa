"""Sections 3.5 and 3.6: Pareto ranking, and which programs an archive keeps.

Objectives are a float32 array with a line per objective and a column per program. All are
minimised.
"""

import numpy as np

from ocgp.compiling.jit import kernel
from ocgp.engine.objectives import N_OBJECTIVES


@kernel
def pareto_rank(objectives: np.ndarray, n: int, rank: np.ndarray) -> None:
    """For each of the first `n` programs, count those that dominate it."""
    a, b, c, d = objectives[0], objectives[1], objectives[2], objectives[3]
    rank[:n] = 0
    for i in range(n):
        ai, bi, ci, di = a[i], b[i], c[i], d[i]
        for j in range(n):
            no_worse = (ai <= a[j]) & (bi <= b[j]) & (ci <= c[j]) & (di <= d[j])
            better = (ai < a[j]) | (bi < b[j]) | (ci < c[j]) | (di < d[j])
            rank[j] += no_worse & better


@kernel
def take_lowest(values: np.ndarray, chosen: np.ndarray) -> None:
    """Fill `chosen` with the places of the lowest values, earlier ones first. Spoils `values`."""
    for k in range(len(chosen)):
        best, lowest = 0, values[0]
        for i in range(1, len(values)):
            if values[i] < lowest:
                best, lowest = i, values[i]
        chosen[k] = best
        values[best] = np.inf


@kernel
def crowding(
    objectives: np.ndarray,
    rank: np.ndarray,
    front: np.ndarray,
    out: np.ndarray,
    scaled: bool = True,
) -> None:
    """Minus the squared distance from each program of the front to its nearest neighbour there.

    If `scaled`, each objective is divided by its range over the front. Other programs get infinity.
    """
    n = 0
    for i in range(len(rank)):
        for k in range(N_OBJECTIVES):
            front[k, n] = objectives[k, i]
        n += rank[i] == 0
    for k in range(N_OBJECTIVES if scaled else 0):
        low, high = front[k, 0], front[k, 0]
        for i in range(n):
            low, high = min(low, front[k, i]), max(high, front[k, i])
        for i in range(n):
            front[k, i] = (front[k, i] - low) / (high - low) if high > low else 0

    a, b, c, d, nearest = front[0], front[1], front[2], front[3], front[4]
    nearest[:n] = np.inf
    for i in range(n):
        ai, bi, ci, di, own = a[i], b[i], c[i], d[i], nearest[i]
        for j in range(n):
            da, db, dc, dd = ai - a[j], bi - b[j], ci - c[j], di - d[j]
            distance = da * da + db * db + dc * dc + dd * dd
            nearest[j] = distance if distance < nearest[j] else nearest[j]
        nearest[i] = own

    n = 0
    for i in range(len(rank)):
        out[i] = -nearest[n] if rank[i] == 0 else np.inf
        n += rank[i] == 0
