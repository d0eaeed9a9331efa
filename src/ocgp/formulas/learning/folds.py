"""Judge a table that holds some wrong rows, each by a model that was fitted without it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ocgp.formulas.intake import NUMBER, categories
from ocgp.formulas.learning import extremes
from ocgp.formulas.scoring.columns import parse_numbers
from ocgp.formulas.scoring.model import Model

N_FOLDS = 5
MAX_BLATANT = 0.5  # If more rows have an extreme value, the table is just like that.


class Fold(NamedTuple):
    rows: np.ndarray
    model: Model  # It saw none of them.


def blatant_rows(table: pd.DataFrame, kinds: dict[str, str]) -> np.ndarray:
    """Those with a word among numbers, or a number far from all others in its column.

    They would hide each other from the models, and use up the false alarms.
    """
    found, groups = np.zeros(len(table), bool), categories(table, kinds)
    for name in (name for name, kind in kinds.items() if kind == NUMBER):
        cells = parse_numbers(table[name])
        found |= extremes.are_far(cells) & ~extremes.of_their_kind(cells, groups)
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


def p_values(scores: np.ndarray, is_reference: np.ndarray, rounding: float) -> np.ndarray:
    """Each score's rank among those of the other reference rows."""
    reference = np.sort(scores[is_reference]) - rounding
    below = np.searchsorted(reference, scores, "right") - is_reference
    return (1 + below) / (1 + len(reference) - is_reference)
