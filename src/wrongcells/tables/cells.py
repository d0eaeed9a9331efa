"""A column of cells as Arrow holds it, and the same as text or for pandas."""

from typing import TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Cells: TypeAlias = pa.Array | pa.ChunkedArray
FORMULA = r"^\s*(?:[=@]|[-+]\s*\S)"
NUMBER = r"^\s*[-+][\d.,]*\d[.,]?([eE][-+]?\d+)?\s*$"


def is_numeric(cells: Cells) -> bool:
    kind = cells.type
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def as_text(cells: Cells) -> Cells:
    """Cells of any type that Parquet has."""
    if pa.types.is_string(cells.type):
        return cells
    if pa.types.is_duration(cells.type):  # A cast gives its ticks, with no unit.
        return pa.array(cells.to_pandas().astype("str"), pa.large_string())
    try:
        return cells.cast(pa.large_string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.array([None if v is None else str(v) for v in cells.to_pylist()], pa.string())


def written(cells: Cells | pd.Series) -> pd.Series:
    """Each cell as it is spelt, without the spaces around it. An empty one is a gap."""
    if not isinstance(cells, pd.Series):
        cells = pd.Series(
            pc.if_else(cells.is_null(nan_is_null=True), None, as_text(cells)), dtype="str"
        )
    text = cells.astype("str").str.strip()
    return text.mask(text == "")


def as_series(cells: Cells) -> pd.Series:
    """Numbers and durations stay as they are, and all else is text."""
    if pa.types.is_decimal(cells.type):  # A direct cast may miss the nearest float.
        cells = as_text(cells).cast(pa.float64())
    if pa.types.is_integer(cells.type) and cells.null_count:  # Floats would round a long id.
        return cells.to_pandas(types_mapper=pd.ArrowDtype)
    if is_numeric(cells) or pa.types.is_duration(cells.type):
        return cells.to_pandas()
    return pd.Series(as_text(cells), dtype="str")


def as_inert_text(cells: Cells) -> list[str | None]:
    """An apostrophe keeps a spreadsheet from running text that starts with =, +, - or @."""
    if pa.types.is_boolean(cells.type):
        return cells.to_pylist()
    text = as_text(cells)
    if not is_numeric(cells):
        runs = pc.and_not(
            pc.match_substring_regex(text, FORMULA), pc.match_substring_regex(text, NUMBER)
        )
        if pc.any(runs).as_py():
            text = pc.if_else(runs, pc.utf8_replace_slice(text, 0, 0, "'"), text)
    return text.to_numpy(zero_copy_only=False).tolist()
