"""Distances from rows to centres, for `FormulaDetector`.

No matrix product is used: its rounding would depend on the batch that a row comes in.
"""

import numpy as np

from ocgp.compiling.jit import entry, kernel
from wrongcells.score.kernels.arithmetic import dot


@kernel
def squared_distances(row: np.ndarray, columns: np.ndarray, out: np.ndarray) -> float:
    """Fill `out` from centres that are stored by column. Return the least."""
    first = len(row) % 4  # Up to four columns in a pass, added in the same order as one by one.
    for c in range(len(out)):
        total = (row[0] - columns[0, c]) ** 2 if first else 0.0
        total += (row[1] - columns[1, c]) ** 2 if first > 1 else 0.0
        out[c] = total + ((row[2] - columns[2, c]) ** 2 if first > 2 else 0.0)
    for j in range(first, len(row), 4):
        p, q, r, s = row[j], row[j + 1], row[j + 2], row[j + 3]
        P, Q, R, S = columns[j], columns[j + 1], columns[j + 2], columns[j + 3]
        for c in range(len(out)):
            out[c] = out[c] + (p - P[c]) ** 2 + (q - Q[c]) ** 2 + (r - R[c]) ** 2 + (s - S[c]) ** 2
    # Floats from 0 up are in the order of their bits, and integers the compiler can vectorise.
    bits = out.view(np.int64)
    least = bits[0]
    for c in range(len(bits)):
        least = min(least, bits[c])
    return np.int64(least).view(np.float64)


@entry
def find_nearest(Z: np.ndarray, columns: np.ndarray, scratch: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(Z)):
        least, c = squared_distances(Z[i], columns, scratch), 0
        while scratch[c] > least:
            c += 1
        out[i] = c


@entry
def find_sparseness(
    Z: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    bandwidth: float,
    squarings: int,
    scratch: np.ndarray,
    out: np.ndarray,
) -> None:
    floor = bandwidth * Z.shape[1]
    for i in range(len(Z)):
        least = floor + squared_distances(Z[i], columns, scratch)
        for c in range(len(scratch)):  # Relative to the nearest centre, so nothing overflows.
            scratch[c] = least / (floor + scratch[c])
        for _ in range(squarings):
            for c in range(len(scratch)):
                scratch[c] = max(scratch[c] * scratch[c], 1e-100)  # Denormals are slow.
        out[i] = (np.log(least / Z.shape[1]) - np.log(dot(scratch, counts)) / 2**squarings) / 2


@entry
def find_neighbours(
    Z: np.ndarray, columns: np.ndarray, scratch: np.ndarray, least: np.ndarray, out: np.ndarray
) -> None:
    for i in range(len(Z)):
        squared_distances(Z[i], columns, scratch)
        for at in range(len(least)):
            least[at] = np.inf
        for distance in scratch:  # `least` stays sorted.
            at = len(least) - 1
            if distance < least[at]:
                while at and least[at - 1] > distance:
                    least[at], at = least[at - 1], at - 1
                least[at] = distance
        low, mean, high, n = out[0, i], out[1, i], out[2, i], 0
        for c in range(len(scratch)):
            if scratch[c] <= least[-1]:
                n += 1
                for j, z in enumerate(columns[:, c]):
                    low[j], mean[j], high[j] = min(low[j], z), mean[j] + z, max(high[j], z)
        for j in range(len(mean)):
            mean[j] /= n


def neighbours(Z: np.ndarray, centres: np.ndarray, k: int) -> np.ndarray:
    """The least, mean and greatest coordinates of each row's k nearest centres, and those tied."""
    out = np.zeros((3, *Z.shape))
    out[0], out[2] = np.inf, -np.inf
    scratch, least = np.empty(len(centres)), np.empty(k)
    find_neighbours(np.ascontiguousarray(Z), centres.T.copy(), scratch, least, out)
    return out


def nearest(Z: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The number of each row's nearest centre."""
    out = np.empty(len(Z), np.int64)
    find_nearest(np.ascontiguousarray(Z), centres.T.copy(), np.empty(len(centres)), out)
    return out


def sparseness(
    Z: np.ndarray, centres: np.ndarray, counts: np.ndarray, bandwidth: float, squarings: int
) -> np.ndarray:
    """`-log(sum of count * (bandwidth + mean squared difference) ** -p) / 2p`; p = 2 ** squarings.

    Far from the centres this is the log of the distance to the nearest.
    """
    out, scratch = np.empty(len(Z)), np.empty(len(centres))
    find_sparseness(
        np.ascontiguousarray(Z), centres.T.copy(), counts, bandwidth, squarings, scratch, out
    )
    return out
