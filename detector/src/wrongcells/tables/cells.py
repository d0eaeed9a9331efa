"""A column of cells as Arrow holds it, and the same as text or for pandas."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ocgp.cells.numbers import Cells

FORMULA = r"^\s*(?:[=@]|[-+]\s*\S)"
# A spreadsheet that splits lines at another mark than ours starts a cell after each of these.
PIECE = r"[^;\t\r\n]+"
MAY_RUN = r'(?:^|[;\t\r\n])[\s"]*[-+=@]'
NUMBER = r"\s*[-+][\d.,]*\d[.,]?([eE][-+]?\d+)?\s*"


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

    def inert(piece: re.Match[str]) -> str:
        runs = re.match(FORMULA, piece[0].replace('"', "")) and not re.fullmatch(NUMBER, piece[0])
        return "'" * bool(runs) + piece[0]

    if pa.types.is_boolean(cells.type):
        return cells.to_pylist()
    text = as_text(cells)
    found = text.to_numpy(zero_copy_only=False).tolist()
    if not is_numeric(cells):
        is_number = pc.match_substring_regex(text, f"^{NUMBER}$")
        may_run = pc.and_not(pc.match_substring_regex(text, MAY_RUN), is_number)
        for place in pc.indices_nonzero(may_run).to_pylist():
            found[place] = re.sub(PIECE, inert, found[place])
    return found
