"""From what a caller hands to the estimator, to a DataFrame under the model's names."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from ocgp.base import MAX_MAGNITUDE
from ocgp.cells.text import listing, quoted
from ocgp.errors import option
from wrongcells.tables.kinds import NUMBERS
from wrongcells.tables.schema import CATEGORY, EMPTY, NUMBER, Schema

FLOATS = [np.float64, np.float32]
SHOWN = 12  # columns in a message


def training_table(detector: Any, X: ArrayLike, is_dirty: bool = False) -> pd.DataFrame:
    table = as_table(detector, X, True, FLOATS, not is_dirty, ensure_min_samples=3)
    if len(table) < 3 or not table.shape[1]:
        raise ValueError(
            f"A fit needs 3 rows and a column, and has {len(table)} and {table.shape[1]}."
        )
    if twice := table.columns[table.columns.duplicated()].unique().tolist():
        raise ValueError(f"The rows have more than one column called {listing(twice)}.")
    if all(column.nunique(dropna=False) == 1 for _, column in table.items()):
        raise ValueError("All training rows are identical, so there is no spread to learn.")
    return table


def schema_of(X: ArrayLike, table: pd.DataFrame, given: Schema | None) -> Schema:
    """For these training rows of X. An array holds numbers and nothing else."""
    if given:
        schema = Schema({name: given.columns[name] for name in table}, given.marks)
    elif isinstance(X, pd.DataFrame):
        schema = Schema.learn(table)
    else:
        schema = Schema(dict.fromkeys(table, NUMBERS))
    if not schema.names(NUMBER, CATEGORY):
        raise ValueError(f"No column is left to learn from: {about(schema.left_out)}.")
    return schema


def check_magnitudes(table: pd.DataFrame, schema: Schema) -> None:
    for name in schema.names(NUMBER, EMPTY):
        if (column := table[name]).dtype.kind == "f" or column.dtype == object:
            largest = pd.to_numeric(column, errors="coerce").abs().max()
            if largest is not pd.NA and largest > MAX_MAGNITUDE:
                what = "infinity" if largest == np.inf else f"values beyond {MAX_MAGNITUDE:g}"
                raise ValueError(
                    f"Feature {name!r} has {what}. Rescale it, or use {option('fit_flag')}."
                )


def new_table(detector: Any, X: ArrayLike, by_name: bool = False) -> pd.DataFrame:
    """Unless matched `by_name`, the model's columns must come in the order of training."""
    check_is_fitted(detector, "offset_")
    used = list(detector.columns_)
    if isinstance(X, pd.DataFrame) and hasattr(detector, "feature_names_in_"):
        # As `ocgp score` does, a model of a file takes no notice of other columns.
        idle = {*X.columns} - {*used} if hasattr(detector, "layout_") else detector.left_out_
        if by_name or [name for name in X.columns if name not in idle] == used:
            return X
    elif detector.left_out_ and np.shape(X)[1:] == (len(used),):
        return pd.DataFrame(X).set_axis(used, axis=1)
    has_text = by_name or detector.left_out_ or CATEGORY in detector.columns_.values()
    return as_table(detector, X, False, None if has_text else FLOATS, not has_text)


def as_table(
    detector: Any, X: Any, reset: bool, dtype: Any, is_finite: bool, **options: Any
) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        table = validate_data(detector, X, reset=reset, skip_check_array=True)
    else:
        if isinstance(X, np.ndarray) and X.dtype == object:
            X = np.where(pd.isna(X), np.nan, X)
        options["ensure_all_finite"] = is_finite and "allow-nan"
        table = pd.DataFrame(
            detector._validated(X, reset=reset, dtype=dtype, **options), copy=False
        )
    return table.set_axis(detector._names(), axis=1) if table.shape[1] else table


def words(table: pd.DataFrame, values: pd.DataFrame, schema: Schema) -> dict[str, str]:
    """The first word in each column of numbers that has one, quoted."""
    is_word = np.isinf(values.select_dtypes("float"))
    names = is_word.columns[is_word.any()].tolist()
    cells = schema.select(table, names)
    return {name: quoted(str(cells[name].iloc[is_word[name].argmax()])) for name in names}


def refuse_words(table: pd.DataFrame, schema: Schema, names: list[str]) -> None:
    for name, word in words(table, schema.apply(table, names), schema).items():
        raise ValueError(
            f"Column {name!r} must hold numbers or gaps, and no word or infinity, but has {word}. "
            "`flag` takes such rows."
        )


def about(columns: dict[str, str]) -> str:
    """What there is to say of each column, for a message."""
    shown = [f"{quoted(name)} {what}" for name, what in list(columns.items())[:SHOWN]]
    return "; ".join(shown) + f"; and {len(columns) - SHOWN} more" * (len(columns) > SHOWN)


def warn(start: str, columns: dict[str, str], end: str = "", depth: int = 1) -> None:
    """If there is anything to say about some columns."""
    if columns:
        warnings.warn(f"{start}: {about(columns)}.{end}", stacklevel=2 + depth)
