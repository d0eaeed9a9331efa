"""Decide what each column of a table is: numbers, categories, or something to leave out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ocgp.base import MAX_MAGNITUDE
from ocgp.formulas.explaining.wording import joined, value_text
from ocgp.formulas.learning import extremes
from ocgp.formulas.scoring.columns import (
    FEW_VALUES,
    MAX_CATEGORIES,
    MAX_VALUES,
    N_KNOTS,
    TRUTHS,
    Categories,
    Column,
    Numbers,
    parse_numbers,
)
from ocgp.tables.dates import DATE_OR_TIME
from ocgp.tables.text import clean_text, key, listing, quoted

ALL_KNOTS, ALL_VALUES = 4000, 8000  # in all columns, so that the file of a wide model stays small
MOSTLY = 0.8
MIN_ID_ROWS = 30  # Fewer whole numbers can all differ by chance.
ID_NAME = re.compile(r"(^|[\W_])(?i:id|uid|udi|index|rownames)$|[a-z]I[dD]$")
NUMBER, CATEGORY = "number", "category"


class Intake(NamedTuple):
    kinds: dict[str, str]  # NUMBER or CATEGORY, for each column that is used
    left_out: dict[str, str]  # and why


def take_in(table: pd.DataFrame, rows: np.ndarray, is_named: bool) -> Intake:
    """Judge each column by these rows, which are in the table's order."""
    found = {name: kind_of(column.iloc[rows], is_named) for name, column in table.items()}
    kinds = {name: kind for name, kind in found.items() if kind in (NUMBER, CATEGORY)}
    left_out = {name: why for name, why in found.items() if name not in kinds}
    if not kinds:
        raise ValueError(f"No column is left to learn from: {reasons(left_out)}.")
    return Intake(kinds, left_out)


def reasons(found: dict[str, str], most: int = 12) -> str:
    shown = [f"{quoted(name)} {why}" for name, why in list(found.items())[:most]]
    return "; ".join(shown) + (f"; and {len(found) - most} more" if len(found) > most else "")


def kind_of(column: pd.Series, is_named: bool) -> str:
    """NUMBER, CATEGORY, or why the column is left out."""
    if column.dtype.kind in "iuf":
        values = parse_numbers(column)
        values = values[np.abs(values) <= MAX_MAGNITUDE]
        if not len(values):
            return "is empty"
        return "looks like an id" if is_named and is_id(str(column.name), values) else NUMBER
    if column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype):
        return "holds dates or times"
    counts = column.dropna().astype("str").value_counts()
    counts = counts.groupby(clean_text(counts.index.to_series())).sum()
    n, text = counts.sum(), counts.index.to_series()
    if not n:
        return "is empty"
    if counts[text.str.match(DATE_OR_TIME)].sum() > MOSTLY * n:
        return "holds dates or times"
    # Text with few values, or of the category dtype, names kinds even if it is all digits.
    if column.dtype == object or (column.dtype != "category" and len(counts) > FEW_VALUES):
        values = np.where(text.isin(list(TRUTHS)), np.inf, parse_numbers(text))
        if counts[np.isfinite(values)].sum() > MOSTLY * counts[~np.isnan(values)].sum():
            return kind_of(pd.Series(parse_numbers(column), name=column.name), is_named)
    if len(counts) > max(FEW_VALUES, MOSTLY * n):
        return "looks like an id or free text"
    if len(counts) > MAX_CATEGORIES:
        return f"has over {MAX_CATEGORIES} different values"
    return CATEGORY


def is_id(name: str, values: np.ndarray) -> bool:
    """Whole numbers that all differ, and that count the rows or are named like an id."""
    if len(values) < MIN_ID_ROWS or (values % 1).any() or not pd.Index(values).is_unique:
        return False
    steps = np.diff(values)  # Held-out rows leave holes in a count.
    counts_rows = (steps > 0).all() and (steps == 1).mean() > 0.4
    return bool(counts_rows or ID_NAME.search(name))


def categories(table: pd.DataFrame, kinds: dict[str, str]) -> list[np.ndarray]:
    """For each column of categories, a number for each row's."""
    return [pd.factorize(table[name])[0] + 1 for name, kind in kinds.items() if kind == CATEGORY]


def learn_columns(table: pd.DataFrame, kinds: dict[str, str]) -> list[Column]:
    """Those that have a value in these rows."""
    n_knots = min(max(ALL_KNOTS // len(kinds), 3), N_KNOTS)
    n_values, columns = min(ALL_VALUES // len(kinds), MAX_VALUES), list[Column]()
    groups = categories(table, kinds)
    for name, kind in kinds.items():
        if kind == CATEGORY:
            if len((found := Categories.learn(name, table[name])).values):
                columns.append(found)
        elif (np.abs(cells := parse_numbers(table[name])) <= MAX_MAGNITUDE).any():
            cells[np.abs(cells) > MAX_MAGNITUDE] = np.inf
            own_kind = extremes.of_their_kind(cells, groups)
            columns.append(Numbers.learn(name, cells, n_knots, n_values, cells[own_kind]))
    return columns


def check_training_rows(table: pd.DataFrame) -> None:
    for name, column in table.items():
        if column.dtype.kind in "fO" and column.dtype not in ("str", "category"):
            values = column if column.dtype.kind == "f" else pd.to_numeric(column, errors="coerce")
            if (largest := values.abs().max()) is not pd.NA and largest > MAX_MAGNITUDE:
                what = "infinity" if largest == np.inf else f"values beyond {MAX_MAGNITUDE:g}"
                raise ValueError(f"Feature {name!r} has {what}. Rescale it, or use `fit_flag`.")


def codes(columns: Sequence[Column]) -> dict[str, str]:
    """The numbers that stand for gaps, in each column that has some."""
    return {
        column.name: "holds " + joined((value_text(column, code) for code in column.codes), "and")
        for column in columns
        if isinstance(column, Numbers) and column.codes
    }


def words(columns: Sequence[Column], table: pd.DataFrame) -> dict[str, str]:
    """The first word in each column of numbers that has one."""
    found = {}
    for column in columns:
        if isinstance(column, Numbers) and (written := table[column.name]).dtype.kind == "O":
            for word in written[np.isinf(column.encode(written))][:1]:
                found[column.name] = f"holds {quoted(word)}"
    return found


def by_name(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """These columns. A name that is not there as it is may differ in spaces and letter case."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    wanted = set(names)
    for place, name in enumerate(table.columns):
        exact.setdefault(str(name), []).append(place)
        if str(name) not in wanted:
            loose.setdefault(key(name), []).append(place)
    places = {name: exact.get(name) or loose.get(key(name), []) for name in names}
    if absent := [name for name, found in places.items() if not found]:
        raise ValueError(f"The rows lack the column{'s' * (len(absent) > 1)} {listing(absent)}.")
    if twice := [name for name, found in places.items() if found[1:]]:
        raise ValueError(f"The rows have more than one column called {listing(twice)}.")
    return table.iloc[:, [found[0] for found in places.values()]].set_axis(names, axis=1)
