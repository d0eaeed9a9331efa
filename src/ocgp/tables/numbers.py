"""Read cells as numbers, if they are well formed under the marks given."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ocgp.tables.cells import Cells, as_text, is_numeric
from ocgp.tables.options import Options
from ocgp.tables.text import MISSING, key, numbers_without

LARGEST = 1e30
CODE = r"^\s*[-+]?(0\d|\d{16,}\s*$)"  # A float would lose its first zeros or its last digits.


class Numbers(NamedTuple):
    values: np.ndarray  # NaN for a gap or a word
    is_word: np.ndarray


def first_code(cells: Cells) -> int:
    """Its position, or -1."""
    return pc.index(pc.match_substring_regex(as_text(cells), CODE), True).as_py()


def well_formed(options: Options) -> str:
    whole, point = r"\d+", re.escape(options.decimal)
    if options.thousands:
        whole = rf"(\d+|[1-9]\d?\d?({re.escape(options.thousands)}\d\d\d)+)"
    return rf"^[-+]?(({whole}({point}\d*)?|{point}\d+)(e[-+]?\d+)?|inf|infinity)$"


def standard(text: Cells, options: Options) -> Cells:
    """The numbers as Python writes them, and null where a cell is none."""
    digits = pc.utf8_lower(pc.utf8_trim_whitespace(text))
    digits = pc.utf8_trim(pc.replace_substring(digits, "−", "-"), "'")
    if options.thousands == " ":
        digits = pc.replace_substring_regex(digits, "[\xa0\u202f\u2009]", " ")
    digits = pc.if_else(pc.match_substring_regex(digits, well_formed(options)), digits, None)
    if options.thousands:
        digits = pc.replace_substring(digits, options.thousands, "")
    return pc.replace_substring(digits, options.decimal, ".")


def own_gaps(options: Options) -> list[str]:
    """The user's marks for a gap. A number comes with either decimal mark."""
    marks = []
    for given in options.na_values:
        text = key(given) if isinstance(given, str) else key(given).replace(".", options.decimal)
        number = standard(pa.array([text]), options)[0].as_py()
        marks += [text] if number is None else [text, repr(float(number)).removesuffix(".0")]
    return list(dict.fromkeys(marks))


def read_numbers(cells: Cells, options: Options, gaps: list[str]) -> Numbers:
    """`gaps` are the user's own, from `own_gaps`."""
    is_word = np.zeros(len(cells), bool)
    if pa.types.is_floating(cells.type):
        values = cells
    elif pa.types.is_decimal(cells.type):  # A direct cast may miss the nearest float.
        values = as_text(cells).cast(pa.float64())
    elif is_numeric(cells):
        values = cells.cast(pa.float64(), safe=False)
    elif (values := plain_numbers(as_text(cells), options)) is None:
        text = pc.utf8_lower(pc.utf8_trim_whitespace(as_text(cells)))
        values = standard(text, options).cast(pa.float64())
        is_gap = pc.is_in(text, pa.array(["", *MISSING, *gaps, None], text.type))
        is_word = np.asarray(pc.and_not(values.is_null(), is_gap))
    found = values.to_numpy(zero_copy_only=False)
    if gaps:
        found = numbers_without(pd.Series(found), gaps).to_numpy()
    return Numbers(found.astype(np.float64, copy=False), is_word)


def plain_numbers(text: Cells, options: Options) -> Cells | None:
    """A short cut for the usual column: numbers with a point, and empty cells."""
    if options.decimal == ".":
        with suppress(pa.ArrowInvalid):
            text = pc.if_else(pc.equal(text, ""), None, text)
            text[:100].cast(pa.float64())  # A cast that fails is slow, so try a few first.
            return text.cast(pa.float64())
    return None
