"""Whether some rows still look like those that a column was learnt from, one column at a time."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from wrongcells.score.explaining.wording import classes_text, range_text
from wrongcells.score.learning.columns import learn_columns
from wrongcells.score.scoring.columns import Column, Numbers
from wrongcells.score.scoring.scaling import quantiles, shorten

# A column has moved if so large a share of its rows has, or this share is new; and if chance
# could hardly do that, in standard errors.
MOVED, NEW, CHANCE = 0.25, 0.05, 5
MIN_ROWS, MAX_ROWS = 20, 4000


def evenly(rows: np.ndarray) -> np.ndarray:
    return rows[:: math.ceil(len(rows) / MAX_ROWS)]


def drifted(columns: Sequence[Column], table: pd.DataFrame) -> dict[str, str]:
    """How each column that has moved did so, the largest move first."""
    table = table.iloc[evenly(np.arange(len(table)))] if len(table) else table
    moves = [(*move(column, column.encode(table[column.name])), column.name) for column in columns]
    return {name: how for size, how, name in sorted(moves, key=lambda m: -m[0]) if size > 1}


def drifted_within(table: pd.DataFrame) -> dict[str, str]:
    """From the first half of the rows to the second."""
    if len(table) < 2 * MIN_ROWS:
        return {}
    half = len(table) // 2
    return drifted(learn_columns(table.iloc[evenly(np.arange(half))]), table.iloc[half:])


def move(column: Column, cells: np.ndarray) -> tuple[float, str]:
    """Its size, where over 1 is too much, and its description."""
    if len(cells) < MIN_ROWS or (isinstance(column, Numbers) and column.ahead):
        return 0.0, ""
    shares = np.bincount(column.classes(cells), minlength=len(column.counts)) / len(cells)
    gained, rarity = shares - column.shares, 1 / len(cells) + 1 / column.counts.sum()
    noise = np.sqrt(column.shares * rarity).sum() / 2  # Many rare classes always differ somewhat.
    size = gained.clip(min=0).sum() / max(MOVED + noise, CHANCE * math.sqrt(rarity) / 2)
    n_once = (column.counts == 1).sum() / column.counts.sum()
    new = shares[column.counts == 0].sum() / max(NEW + 2 * n_once, 2 * CHANCE * rarity)
    k = int(np.where((column.counts == 0) | (new < size), gained, -1).argmax())
    what = "a new value" if k == column.other else classes_text(column, [k])
    found = max(size, new), f"is {what} in {shares[k]:.0%} of rows, up from {column.shares[k]:.0%}"
    if (
        isinstance(column, Numbers)
        and (known := np.isfinite(column.amounts(cells))).sum() >= MIN_ROWS
    ):
        return max(found, shift(column, np.sort(cells[known])))
    return found


def shift(column: Numbers, ordered: np.ndarray) -> tuple[float, str]:
    """Kolmogorov's distance at the knots, or the share outside the range."""
    levels, slack = column.levels, column.unit
    below = np.searchsorted(ordered, column.knots - slack / 2) / len(ordered)
    up_to = np.searchsorted(ordered, column.knots + slack / 2, "right") / len(ordered)
    rarity = 1 / len(ordered) + 1 / column.counts[: column.gap].sum()
    distance = max((below - levels).max(), (levels - up_to).max())
    size = distance / max(MOVED, CHANCE * math.sqrt(rarity) / 2)
    outside = (below[0] + 1 - up_to[-1]) / max(NEW + 4 * rarity, 4 * CHANCE * rarity)
    ends = np.array([0.05, 0.95])
    now, before = (
        range_text(column, *(round(shorten(v, column.scale / 50), column.decimals) for v in pair))
        for pair in (quantiles(ordered, ends), quantiles(column.knots, ends))
    )
    return max(size, outside), f"is now mostly {now}, and was {before}"
