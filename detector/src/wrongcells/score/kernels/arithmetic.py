"""Arithmetic that rounds alike on every processor.

BLAS, NumPy's `log` and `sin`, and any sum that the compiler may reorder, round differently with
wider vector instructions. A search then takes another turn, and a seed gives another model.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ocgp.compiling.jit import entry, kernel

LOG, EXP, SIN = range(3)


@kernel
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """Four running sums, so that each addition need not wait for the last."""
    s0 = s1 = s2 = s3 = 0.0
    whole = len(a) // 4
    for block in range(whole):
        i = 4 * block
        s0 += a[i] * b[i]
        s1 += a[i + 1] * b[i + 1]
        s2 += a[i + 2] * b[i + 2]
        s3 += a[i + 3] * b[i + 3]
    for i in range(4 * whole, len(a)):
        s0 += a[i] * b[i]
    return (s0 + s1) + (s2 + s3)


@entry
def apply_in_place(function: int, values: np.ndarray) -> None:
    for i, x in enumerate(values):
        values[i] = np.log(x) if function == LOG else np.exp(x) if function == EXP else np.sin(x)


def apply(function: int, values: ArrayLike) -> np.ndarray:
    out = np.array(values, np.float64, order="C")
    apply_in_place(function, out.reshape(-1))
    return out


log, exp, sin = partial(apply, LOG), partial(apply, EXP), partial(apply, SIN)


@entry
def interp_in_place(values: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> None:
    for i, x in enumerate(values):
        j = -1
        for k in range(len(xs)):  # Among so few, counting beats a search, which has to guess.
            j += xs[k] <= x
        if 0 <= j < len(xs) - 1 and x != xs[j]:
            values[i] = (ys[j + 1] - ys[j]) / (xs[j + 1] - xs[j]) * (x - xs[j]) + ys[j]
        elif not np.isnan(x):
            values[i] = ys[max(j, 0)]


def interp(values: ArrayLike, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """As `np.interp`."""
    out = np.array(values, np.float64, order="C")
    interp_in_place(out.reshape(-1), xs, ys)
    return out


def least_squares(gram: np.ndarray) -> np.ndarray:
    """The weights of the other variables that best give the first, from all their dot products.

    A variable that the earlier ones already give gets no weight.
    """
    system, solved = gram[1:].copy(), np.zeros(len(gram) - 1, bool)
    for k in range(len(system)):
        if system[k, k + 1] > 1e-12 * gram[k + 1, k + 1]:
            pivot, solved[k] = system[k] / system[k, k + 1], True
            system -= system[:, k + 1, None] * pivot
            system[k] = pivot
    return np.where(solved, system[:, 0], 0.0)
