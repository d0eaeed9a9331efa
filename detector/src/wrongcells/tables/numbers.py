"""A file's marks for numbers and gaps, and the numbers that are codes."""

import pyarrow.compute as pc

from ocgp.cells import spelling
from ocgp.cells.numbers import Cells, Marks
from ocgp.cells.text import key
from wrongcells.tables.cells import as_text
from wrongcells.tables.options import Options

LARGEST = 1e30
CODE = r"^\s*[-+]?(0\d|\d{16,}\s*$)"  # A float would lose its first zeros or its last digits.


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
