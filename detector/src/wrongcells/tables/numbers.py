"""A file's marks for numbers and gaps, and the numbers that are codes."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ocgp.cells import numbers, spelling
from ocgp.cells.numbers import PLAIN, Cells, Marks
from ocgp.cells.text import clean_text, key
from wrongcells.tables.cells import as_text
from wrongcells.tables.options import Options

LARGEST = 1e30
CODE = r"^\s*[-+]?(0\d|\d{16,}\s*$)"  # A float would lose its first zeros or its last digits.

# These are gaps only among numbers and dates. In other columns they may be categories.
GAP_WORDS = [
    form.format(word)
    for word in ("empty", "blank", "missing", "null", "none", "n/a", "na", "no data", "no value")
    for form in ("{}", "({})", "[{}]", "<{}>")
]
GAP_WORDS += ["not available", "not applicable", "not recorded", "not given", "not provided"]
GAP_WORDS += ["not specified", "not stated", "not set", "n.a.", "n.a", "\\n", "nat"]


def read_numbers(column: pd.Series, marks: Marks = PLAIN, unit: str = "") -> np.ndarray:
    """NaN is a gap. Infinity is any other word, or a number in another unit."""
    values = numbers.read_numbers(column, marks, unit)
    words = np.flatnonzero(np.isinf(values))
    if len(words):
        values = values.copy()
        values[words[says_gap(column.iloc[words])]] = np.nan
    return values


def says_gap(cells: pd.Series) -> np.ndarray:
    return clean_text(cells).isin(GAP_WORDS).to_numpy()


def marks_of(options: Options) -> Marks:
    return Marks(options.decimal, options.thousands, own_gaps(options))


def own_gaps(options: Options) -> list[str]:
    """The user's marks for a gap. A number comes with either decimal mark."""
    marks = []
    for given in options.na_values:
        text = key(given) if isinstance(given, str) else key(given).replace(".", options.decimal)
        found = spelling.number_and_unit(text, options.decimal, options.thousands)
        marks += [text, repr(found[0]).removesuffix(".0")] if found and not found[1] else [text]
    return list(dict.fromkeys(marks))


def first_code(cells: Cells) -> int:
    """Its position, or -1."""
    return pc.index(pc.match_substring_regex(as_text(cells), CODE), True).as_py()
