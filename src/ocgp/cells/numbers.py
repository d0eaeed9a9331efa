"""Read a column as numbers, under the marks that its file uses."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ocgp.cells import spelling

Cells: TypeAlias = pa.Array | pa.ChunkedArray


class Marks(NamedTuple):
    """How a file writes its numbers and gaps."""

    decimal: str = "."
    thousands: str | None = None
    gaps: Sequence[str] = ()  # the user's own


PLAIN = Marks()


def standard(text: Cells, marks: Marks) -> Cells:
    """Bare numbers as Python writes them, and null for all other cells."""
    digits, text = spelling.digits(marks.decimal, marks.thousands), pc.utf8_trim_whitespace(text)
    is_bare = pc.match_substring_regex(text, f"(?i)^[-+]?{digits}{spelling.EXPONENT}$")
    text = pc.replace_substring_regex(text, f"[^-+0-9eE{marks.decimal}]", "")
    return pc.replace_substring(pc.if_else(is_bare, text, None), marks.decimal, ".")


def read_numbers(column: pd.Series, marks: Marks = PLAIN, unit: str = "") -> np.ndarray:
    """NaN is a gap. Infinity is a word, or a number in another unit."""
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(1, "h" if unit == spelling.HOURS else column.dt.unit)
    if column.dtype.kind not in "biuf":
        if column.dtype == object and marks.decimal == ",":  # Python's floats have a point.
            column = column.map(lambda v: str(v).replace(".", ",") if type(v) is float else v)
        text = column if column.dtype == "str" else column.astype("str")
        column = pd.Series(from_text(pa.array(text.array), marks, unit), copy=False)
    if marks.gaps:
        column = numbers_without(column, list(marks.gaps))
    values = np.asarray(column.astype(np.float64) if column.dtype != np.float64 else column)
    return np.where(values == -np.inf, np.inf, values) if np.isinf(values).any() else values


def from_text(text: Cells, marks: Marks, unit: str) -> np.ndarray:
    """Arrow reads the bare numbers, for speed. `spelling.number` would give the same for them."""
    if pc.any(is_empty := pc.equal(text, "")).as_py():
        text = pc.if_else(is_empty, None, text)
    pointed = text
    if marks.decimal == ",":
        pointed = pc.replace_substring(pc.replace_substring(text, ".", "?"), ",", ".")
    with suppress(pa.ArrowInvalid):
        pointed[:100].cast(pa.float64())  # A cast that fails is slow, so try a few first.
        return pointed.cast(pa.float64()).to_numpy(zero_copy_only=False)
    bare = standard(text, marks).cast(pa.float64())
    values = bare.to_numpy(zero_copy_only=False).copy()
    is_other = pc.and_(bare.is_null(), text.is_valid())
    places, others = pd.factorize(text.filter(is_other).to_pandas())
    found = [spelling.number(other, unit, *marks) for other in others.tolist()]
    values[np.asarray(is_other)] = np.array(found)[places]
    return values


def numbers_without(values: pd.Series, gaps: list[str]) -> pd.Series:
    """The values as floats. A mark such as -999.9 is matched in the column's own precision."""
    marks = np.asarray(pd.to_numeric(gaps, errors="coerce"), np.float64)
    if values.dtype.kind == "f":
        with np.errstate(over="ignore"):
            marks = marks.astype(f"f{values.dtype.itemsize}").astype(np.float64)
    values = values.astype(np.float64)
    return values.mask(values.isin(marks))
