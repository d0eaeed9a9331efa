"""Values far from the rest of their column: lone extremes, and those that recur, such as -999."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ocgp.base import MAX_MAGNITUDE
from ocgp.cells.text import clean_text

MAX_EXTREME_SHARE = 0.04  # at each end of a column
MIN_SHARE, MAX_SHARE, MIN_ROWS, MAX_RECURRING = 0.005, 0.45, 3, 3
# The jump before a far value, in units of the way from the median to the last value before it.
# A column of few values has jumps by nature, so it takes a wider one.
EXTREME_JUMP, RECURRING_JUMP, SPARSE_JUMP, FEW_VALUES = 1.5, 3, 6, 10
MIN_CATEGORY_ROWS, CATEGORY_SHARE = 5, 0.8


def jumps(ordered: np.ndarray, share: float, width: float) -> np.ndarray:
    """The places, among the top share of sorted values, that follow a jump of this width."""
    n = len(ordered)
    places = np.arange(n - int(share * n), n)
    last, median = ordered[places - 1], ordered[n // 2]
    way = np.maximum(last - median, (last - ordered[n // 4]) / 2)
    n_values = np.cumsum(np.diff(ordered, prepend=-np.inf) > 0)[places - 1]
    needed = way * np.where(n_values < FEW_VALUES, SPARSE_JUMP, width)
    return places[(ordered[places] - last > needed) & (way > 0)]


def recurring(ordered: np.ndarray) -> list[float]:
    """The few far values that recur exactly."""
    found = []
    for sign in (-1, 1):
        rising = sign * ordered[::sign]
        for place in jumps(rising, MAX_SHARE, RECURRING_JUMP):
            values, counts = np.unique(rising[place:], return_counts=True)
            common = counts >= max(MIN_ROWS, MIN_SHARE * len(ordered))
            if 0 < common.sum() <= MAX_RECURRING and counts[common].sum() > 0.9 * counts.sum():
                found += (sign * values[common] + 0.0).tolist()
                break
    return found


def bulk(ordered: np.ndarray) -> np.ndarray:
    """The sorted values without their extremes."""
    high = jumps(ordered, MAX_EXTREME_SHARE, EXTREME_JUMP)
    low = len(ordered) - jumps(-ordered[::-1], MAX_EXTREME_SHARE, EXTREME_JUMP)
    return ordered[low.max(initial=0) : high.min(initial=len(ordered))]


def are_far(cells: np.ndarray) -> np.ndarray:
    """Which cells lie outside the bulk of their column."""
    low, high = bulk(np.sort(cells[np.abs(cells) <= MAX_MAGNITUDE]))[[0, -1]]
    return (cells < low) | (cells > high)


def groups(values: pd.DataFrame) -> list[np.ndarray]:
    """For each column of categories, a number for each row's."""
    text = values.select_dtypes(exclude="float")
    return [pd.factorize(clean_text(column))[0] + 1 for _, column in text.items()]


def usual_for_category(
    cells: np.ndarray, far: np.ndarray, categories: Iterable[np.ndarray]
) -> np.ndarray:
    """The far cells that are no mistakes: most of a category lies there."""
    far, found = far & np.isfinite(cells), np.zeros(len(cells), bool)
    for groups in categories if far.any() else ():
        n_far = np.bincount(groups, far)
        lies_far = (n_far >= MIN_CATEGORY_ROWS) & (n_far >= CATEGORY_SHARE * np.bincount(groups))
        for group in np.flatnonzero(lies_far):
            own = np.flatnonzero(far & (groups == group))
            found[own] |= ~are_far(cells[own])
    return found
