"""When two names or two cells count as the same text, and which cells are gaps."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from wrongcells.tables.spelling import MISSING as MISSING
from wrongcells.tables.spelling import SYMBOLS, clean


def quoted(value: object, most: int = 60) -> str:
    """A user's value, short enough for a message."""
    return repr(value[:most] + "…" if isinstance(value, str) and value[most:] else value)


def clipped(text: str, most: int = 48) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def joined(words: Iterable[str], last: str = "or") -> str:
    *first, final = words
    return f"{', '.join(first)} {last} {final}" if first else final


def with_unit(number: str, unit: str) -> str:
    if unit and unit in SYMBOLS:
        return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
    return number + unit if unit in ("", "%") else f"{number} {unit}"


def listing(values: Iterable[object], most: int = 40) -> str:
    values = list(values)
    rest = f" and {len(values) - most:,} more" if values[most:] else ""
    return ", ".join(map(quoted, values[:most])) + rest


def key(name: object) -> str:
    return " ".join(unicodedata.normalize("NFC", str(name)).split()).lower()


def clean_text(column: pd.Series) -> pd.Series:
    """Each cell as it is compared with others. An empty one is a gap."""
    places, distinct = pd.factorize(column.astype("str"))
    text = pd.array([*(clean(cell) or None for cell in distinct.to_numpy(object)), None], "str")
    return pd.Series(text.take(places), column.index, name=column.name)


def numbers_without(values: pd.Series, gaps: list[str]) -> pd.Series:
    """The values as floats. A mark such as -999.9 is matched in the column's own precision."""
    marks = np.asarray(pd.to_numeric(gaps, errors="coerce"), np.float64)
    if values.dtype.kind == "f":
        with np.errstate(over="ignore"):
            marks = marks.astype(f"f{values.dtype.itemsize}").astype(np.float64)
    values = values.astype(np.float64)
    return values.mask(values.isin(marks))
