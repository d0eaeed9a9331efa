"""Describe each column by itself: its categories, or its range, scale and common values."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ocgp.base import MAX_MAGNITUDE
from ocgp.cells.text import clean_text
from wrongcells.score.learning import extremes
from wrongcells.score.scoring.columns import FEW_VALUES, Categories, Column, Numbers
from wrongcells.score.scoring.scaling import middle_and_scale, quantiles, shorten

N_KNOTS, MAX_VALUES = 17, 64
ALL_KNOTS, ALL_VALUES = 4000, 8000  # in all columns, so that the file of a wide model stays small
# Numbers are classes too: all of a few; those that recur, if most do; or one with a large share.
RECURRING, MOST, COMMON = 8, 0.7, 0.2
DIGITS = 4  # A column's decimals stop so many places below its scale.
YEARS_AHEAD, TIME_NAME = 5, r"(?i)year|yr|fy|jahr|ann[eéo]|año|season|month|period"


def learn_columns(values: pd.DataFrame) -> list[Column]:
    """Those that have a value in these rows. `values` are as the schema gives them."""
    n_knots = min(max(ALL_KNOTS // values.shape[1], 3), N_KNOTS)
    n_values, columns = min(ALL_VALUES // values.shape[1], MAX_VALUES), list[Column]()
    groups = extremes.groups(values)
    for name, column in values.items():
        if column.dtype.kind != "f":
            if column.count():
                columns.append(learn_categories(name, column))
        elif (np.abs(cells := column.to_numpy()) <= MAX_MAGNITUDE).any():
            columns.append(learn_numbers(name, cells, n_knots, n_values, groups))
    return columns


def learn_categories(name: str, column: pd.Series) -> Categories:
    spellings = column.dropna().value_counts(sort=False)
    found = pd.DataFrame({"label": spellings.index, "n": spellings.to_numpy()})
    found = found.sort_values(["n", "label"], ascending=[False, True])
    found = found.groupby(clean_text(found["label"])).agg({"label": "first", "n": "sum"})
    found = found.sort_values("n", ascending=False, kind="stable")
    counts = np.array([*found["n"], 0, len(column) - found["n"].sum()])
    return Categories(name, np.arange(len(found), dtype=np.float64), counts, list(found["label"]))


def learn_numbers(
    name: str, cells: np.ndarray, n_knots: int, n_values: int, groups: Sequence[np.ndarray]
) -> Numbers:
    cells = np.where(np.abs(cells) > MAX_MAGNITUDE, np.inf, cells)
    meant = cells[extremes.usual_for_category(cells, extremes.are_far(cells), groups)]
    ordered = np.sort(cells[np.isfinite(cells)])
    apart = sorted(extremes.recurring(ordered))
    ordered = ordered[~np.isin(ordered, apart)]
    ordered = ordered[~extremes.are_far(ordered) | np.isin(ordered, meant)]
    middle, scale = middle_and_scale(ordered)
    values, counts = np.unique(ordered, return_counts=True)
    decimals = decimals_of(values, scale)
    step = float(np.median(np.diff(values))) if len(values) > 1 else scale
    step = max(min(step, 2 * scale), 10.0**-DIGITS * scale)
    knots = rounded_inwards(quantiles(ordered, np.linspace(0, 1, n_knots)), decimals)
    kept = class_values(counts, n_values)
    classes = np.append(values[kept], apart)
    n_rows = np.append(counts[kept], [(cells == value).sum() for value in apart])[classes.argsort()]
    n_rows = np.append(n_rows, [counts[~kept].sum(), np.isnan(cells).sum()]).astype(np.int64)
    units = middle, scale, shorten(step, step / 20), decimals
    return Numbers(name, np.sort(classes), n_rows, *units, knots, [], apart, ahead(name, values))


def ahead(name: str, values: np.ndarray) -> float:
    """How far a column of years, or of months such as 202403, may move on."""
    may_be_time = (len(values) > 1 or re.search(TIME_NAME, name)) and not (values % 1).any()
    for year in (1, 100) if may_be_time else ():
        is_month = year == 1 or np.isin(values % 100, range(1, 13)).all()
        if is_month and values[0] // year >= 1800 and 1990 <= values[-1] // year <= 2100:
            return float(YEARS_AHEAD * year)
    return 0.0


def class_values(counts: np.ndarray, most: int) -> np.ndarray:
    """Which of a column's numbers are classes, from how often each came."""
    if len(counts) <= min(FEW_VALUES, counts.sum() / 4):
        return counts > 0
    too_few = np.sort(counts)[-most - 1] if len(counts) > most else 0
    recurs = counts >= max(RECURRING, too_few + 1)
    if counts[recurs].sum() > MOST * counts.sum():
        return recurs
    return counts >= max(COMMON * counts.sum(), FEW_VALUES)


def rounded_inwards(knots: np.ndarray, decimals: int) -> np.ndarray:
    """Rounding must not widen a range, or its ends would be values that the column never had."""
    rounded, unit = np.round(knots, decimals), 10.0**-decimals
    rounded += unit * (rounded < knots[0] - unit / 100) - unit * (rounded > knots[-1] + unit / 100)
    return np.sort(np.round(rounded, decimals)) + 0.0


def decimals_of(values: np.ndarray, scale: float) -> int:
    """As many as the values were written with."""
    most = max(DIGITS - math.ceil(math.log10(scale)), 0)
    for decimals in range(max(most - 4 * DIGITS, 0), most):
        error = np.abs(np.round(values, decimals) - values).max()
        if error <= 10.0**-most / 2:
            return decimals
    return most
