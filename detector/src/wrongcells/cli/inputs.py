"""A user's file as the detector takes it."""

import csv
import re
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from ocgp.cells.text import key, listing, quoted
from ocgp.errors import InputError
from wrongcells.cli.arguments import READING
from wrongcells.cli.console import Console
from wrongcells.cli.terminal import ID_COLUMNS
from wrongcells.tables.files import Source, naming, open_table
from wrongcells.tables.layout import Layout
from wrongcells.tables.notes import review
from wrongcells.tables.options import Options
from wrongcells.tables.reader import as_frame, read_cells
from wrongcells.tables.schema import Schema

SHOWN = 6


class Rows(NamedTuple):
    cells: pa.Table  # every column, as written
    table: pd.DataFrame  # the same for pandas; the index is the data row, less one
    schema: Schema
    options: Options
    units: Sequence[str] = ()
    hidden: Collection[str] = ()  # the columns that a workbook does not show
    unchecked: Sequence[str] = ()  # what else the file holds, and the cure
    doubtful: pd.DataFrame | None = None  # the skipped lines that may be rows

    def without(self, blanks: list[int]) -> "Rows":
        """The other rows keep their numbers."""
        if not blanks:
            return self
        kept = ~self.table.index.isin(blanks)
        return self._replace(cells=self.cells.filter(kept), table=self.table[kept])


def listed(values: list[str], whole: Collection[str] = ()) -> list[str]:
    """A flag may be repeated, or hold several values with commas between them."""
    lists = (
        [v] if key(v) in whole else next(csv.reader([v], skipinitialspace=True)) for v in values
    )
    return [value for values in lists for value in values]


def options_of(arguments: Namespace, layout: Layout) -> Options:
    given: dict[str, Any] = {
        n: v for n, v in vars(arguments).items() if n in READING and v is not None
    }
    if given.get("sep") in ("tab", "\\t"):
        given["sep"] = "\t"
    if "names" in given:
        given["names"] = listed(given["names"])
    options = layout.with_options(given)
    if "na_values" in given and "," not in (options.decimal, options.thousands):
        options.na_values = listed(given["na_values"])
    elif "na_values" in given:  # A comma between digits is part of a number.
        marks = (re.split(r"(?<!\d),|,(?!\d)", marks) for marks in given["na_values"])
        options.na_values = list(chain.from_iterable(marks))
    return options


def with_columns(options: Options, source: Source) -> Options:
    """Only the header tells whether a comma in a flag is part of a name."""
    names = set(map(key, source.names))
    lists = {name: listed(getattr(options, name), names) for name in ("drop", "categorical")}
    options = replace(options, **lists)  # type: ignore[arg-type]
    return replace(options, **{name: options.columns(name, source.names) for name in lists})  # type: ignore[arg-type]


def read_whole(arguments: Namespace, console: Console, wanted: set[str] | None = None) -> Rows:
    """With the schema that they show: of all columns, or of the `wanted` and the first few."""
    options = options_of(arguments, Layout())
    with naming(arguments.file, options), open_table(arguments.file, options) as source:
        options = with_columns(options, source)
        cells = read_cells(source, [name for name in source.names if name not in options.drop])
        console.note(*source.notes())
        table = as_frame(dict(cells), options)
        if wanted is not None:
            wanted = wanted | set(map(key, table.columns[:ID_COLUMNS]))
        schema = Schema.learn(table, options, wanted)
    about = source.unit_words(), source.hidden, source.unchecked, source.doubtful()
    return Rows(pa.table(cells), table, schema, options, *about).without(source.ledger.blanks)


def review_columns(
    path: str, rows: Rows, console: Console, for_score: bool = True, lenient: bool = True
) -> None:
    """Before learning from them. `lenient` lets a few words among numbers pass."""
    with naming(path, rows.options):
        notes = review(rows.table, rows.schema, rows.options, lenient)
        left_out = rows.schema.left_out if for_score else {}
        console.note(*(note for name, note in notes.items() if name not in rows.schema.left_out))
        for name in list(left_out)[:SHOWN]:
            console.note(f"Column {quoted(name)} is left out of the score. It {left_out[name]}.")
        if rest := list(left_out)[SHOWN:]:
            console.note(f"So are {listing(rest)}.")
        if len(left_out) == len(rows.schema.columns):
            raise InputError("no column holds numbers or categories to learn from.")


@contextmanager
def refusing(path: str = "") -> Iterator[None]:
    """The estimators refuse bad input with a ValueError."""
    try:
        yield
    except ValueError as error:
        raise InputError(f"{path}: {error}" if path else str(error)) from None
