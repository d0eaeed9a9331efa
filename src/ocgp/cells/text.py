"""When two names or two cells count as the same text, and how a message quotes them."""

import unicodedata
from collections.abc import Iterable

import pandas as pd

from ocgp.cells.spelling import clean


def quoted(value: object, most: int = 60) -> str:
    """A user's value, short enough for a message."""
    return repr(value[:most] + "…" if isinstance(value, str) and value[most:] else value)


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
