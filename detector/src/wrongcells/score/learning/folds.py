"""Judge a table that holds some wrong rows, each by a model that was fitted without it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ocgp.base import MAX_MAGNITUDE
from wrongcells.score.learning import extremes
from wrongcells.score.scoring.calibration import BLATANT, ROUNDING
from wrongcells.score.scoring.model import Model

N_FOLDS = 5
MAX_BLATANT = 0.5  # If more rows have an extreme value, the table is just like that.


class Fold(NamedTuple):
    rows: np.ndarray
    model: Model  # It saw none of them.


def blatant_rows(values: pd.DataFrame) -> np.ndarray:
    """Those with a word among numbers, or a number far from all others in its column.

    They would hide each other from the models, and use up the false alarms.
    """
    found, groups = np.zeros(len(values), bool), extremes.groups(values)
    for _, column in values.select_dtypes("float").items():
        if (np.abs(cells := column.to_numpy()) <= MAX_MAGNITUDE).any():
            far = extremes.are_far(cells)
            found |= far & ~extremes.usual_for_category(cells, far, groups)
    return found & (found.mean() <= MAX_BLATANT)


def fit_folds(
    blatant: np.ndarray, learn: Callable[[np.ndarray], Model], rng: np.random.Generator
) -> list[Fold]:
    order = rng.permutation(len(blatant))
    order = order[np.argsort(blatant[order], kind="stable")]  # Each fold gets its share of both.
    n_folds = min(N_FOLDS, int((~blatant).sum()))
    folds = np.arange(len(order)) % n_folds
    return [
        Fold(np.sort(order[folds == k]), learn(order[(folds != k) & ~blatant[order]]))
        for k in range(n_folds)
    ]


def flags(scores: np.ndarray, blatant: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Each score's rank among the other rows that are not blatant, and the rows to flag."""
    reference = np.sort(scores[~blatant]) - ROUNDING
    below = np.searchsorted(reference, scores, "right") - ~blatant
    p = (1 + below) / (1 + len(reference) - ~blatant)
    if rate < p.min():  # No row could be flagged by its rank.
        return p, blatant | (scores < np.quantile(scores, 0.1) - BLATANT)
    return p, p <= rate
