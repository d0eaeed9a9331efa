"""Which cell of a row is wrong: the one whose repair does most for the rest of the row."""

from typing import NamedTuple

import numpy as np

from wrongcells.score.scoring.columns import CERTAIN
from wrongcells.score.scoring.model import Model

N_SUSPECTS, N_USUAL, N_GUESSES = 5, 8, 3  # cells of a row; values tried in each
SETTLED = 0.3  # Added to odds, so that a repair gains nothing from cells that already fit.
OWN = 0.5  # the weight of the odds against the cell itself, which the other columns' rules repeat
OUT, ABSURD = 1.5, 1e4  # A cell so many scales outside its column's range gets so much more blame.
CELLS = 2**21  # of repaired rows, held at once


class Suspects(NamedTuple):
    """A line for each row, with the likeliest first."""

    columns: np.ndarray
    shares: np.ndarray  # of the blame
    odds: np.ndarray  # against the cell, before any repair
    repairs: np.ndarray  # the best other value for it, or NaN


def suspects(
    model: Model, cells: np.ndarray, n_suspects: int = N_SUSPECTS, least_odds: float = 0
) -> Suspects:
    """Repairs are tried only in rows where two cells have the `least_odds` against them."""
    n_suspects = min(max(n_suspects, N_SUSPECTS), len(cells))
    step = max(16, CELLS // (len(cells) * n_suspects * (N_USUAL + N_GUESSES)))
    starts = range(0, cells.shape[1], step)
    parts = [
        rank(model, cells[:, start : start + step], n_suspects, least_odds) for start in starts
    ]
    return Suspects(*map(np.concatenate, zip(*parts, strict=True)))


@np.errstate(all="ignore")
def rank(model: Model, cells: np.ndarray, n_suspects: int, least_odds: float) -> Suspects:
    leaves = model.leaves(cells)
    before = np.array([model.judge_column(j, leaves)[0] for j in range(len(cells))])
    odds, is_out = (
        (np.isnan(cells) * model.emptiness(cells) + before).T,
        model.excess(cells).T > OUT,
    )
    columns = np.argsort(-odds * np.where(is_out, CERTAIN, 1), axis=1, kind="stable")[
        :, :n_suspects
    ]
    odds, tried = np.take_along_axis(odds, columns, 1), candidates(model, cells, columns)
    tried[(odds >= least_odds).sum(axis=1) < 2 * (least_odds > 0)] = np.nan
    row, suspect, _ = where = np.nonzero(~np.isnan(tried))
    repaired, at = cells.take(row, axis=1), (columns[row, suspect], np.arange(len(row)))
    repaired[at] = tried[where]
    after, leaves = before.take(row, axis=1), model.leaves(repaired)
    for j, places in enumerate(model.depends):  # A repair leaves most columns' odds as they were.
        if len(touched := np.flatnonzero(np.isin(at[0], places))):
            after[j, touched] = model.judge_column(j, leaves.rows(touched))[0]
    costs = np.log(SETTLED + (np.isnan(repaired) * model.emptiness(repaired) + after))
    whole, others = np.full((2, *tried.shape), np.inf)
    whole[where] = costs.sum(axis=0)
    others[where] = whole[where] - costs[at]

    # The mean over the values tried, and not the best: a cell is suspect if any value would do.
    n_tried = np.maximum((~np.isnan(tried)).sum(axis=2), 1)
    blame = OWN * np.log(odds) + np.logaddexp.reduce(-others, axis=2) - np.log(n_tried)
    # No one repair mends a row with several absurd cells, so those come first whatever it says.
    blame += ABSURD * np.take_along_axis(is_out, columns, 1)
    blame += 2 * ABSURD * np.take_along_axis(model.unreadable(cells).T, columns, 1)
    shares = np.exp(np.nan_to_num(blame - blame.max(axis=1, keepdims=True)))
    repairs = np.take_along_axis(tried, whole.argmin(axis=2)[..., None], 2)[..., 0]
    order = np.argsort(-shares.round(9), axis=1, kind="stable")
    found = (columns, shares / shares.sum(axis=1, keepdims=True), odds, repairs)
    return Suspects(*(np.take_along_axis(part, order, 1) for part in found))


def candidates(model: Model, cells: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Other values for each suspect cell: usual ones, and its rules' guesses. NaN pads them."""
    tried = np.full((*columns.shape, N_USUAL + N_GUESSES), np.nan)
    for j in np.unique(columns):
        row, suspect = np.nonzero(columns == j)
        leaves, usual = model.leaves(cells[:, row]), model.columns[j].usual(N_USUAL)
        values = np.full((len(row), N_USUAL + N_GUESSES), np.nan)
        values[:, N_GUESSES : N_GUESSES + len(usual)] = usual
        for k, rule in enumerate(model.rules_of[j][:N_GUESSES]):
            values[:, k] = rule.guesses(leaves)
        tried[row, suspect] = np.where(values == cells[j, row, None], np.nan, values)
    return tried
