"""A user's file as the detector takes it: whole, to learn from, or in chunks, for a model."""

import csv
import re
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from ocgp import FormulaDetector, load
from ocgp.errors import InputError
from wrongcells.cli.arguments import READING, flag
from wrongcells.cli.console import Console
from wrongcells.tables.cells import as_series
from wrongcells.tables.files import Source, naming, open_table
from wrongcells.tables.layout import Layout
from wrongcells.tables.notes import check_new_rows, review
from wrongcells.tables.options import Options
from wrongcells.tables.reader import as_frame, read_cells
from wrongcells.tables.schema import Schema
from wrongcells.tables.text import key, listing, quoted

SHOWN = 6


class Rows(NamedTuple):
    cells: pa.Table  # every column, as written
    table: pd.DataFrame  # those in the schema, as written; the index is the data row, less one
    schema: Schema
    options: Options
    units: Sequence[str] = ()
    hidden: Collection[str] = ()  # the columns that a workbook does not show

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


def read_whole(arguments: Namespace, console: Console, lenient: bool) -> Rows:
    """With the schema that they show. `lenient` lets a few words among numbers pass."""
    options = options_of(arguments, Layout())
    with naming(arguments.file, options), open_table(arguments.file, options) as source:
        options = with_columns(options, source)
        cells = read_cells(source, [name for name in source.names if name not in options.drop])
        console.note(*source.notes())
        table = as_frame(dict(cells), options)
        schema = Schema.learn(table, options)
        notes, left_out = review(table, schema, options, lenient), schema.left_out
        console.note(*(note for name, note in notes.items() if name not in left_out))
        for name in list(left_out)[:SHOWN]:
            console.note(f"Column {quoted(name)} is left out of the score. It {left_out[name]}.")
        if rest := list(left_out)[SHOWN:]:
            console.note(f"So are {listing(rest)}.")
        if len(left_out) == len(schema.columns):
            raise InputError("no column holds numbers or categories to learn from.")
    rows = Rows(pa.table(cells), table, schema, options, source.unit_words(), source.hidden)
    return rows.without(source.ledger.blanks)


def read_model(path: str) -> tuple[FormulaDetector, Layout]:
    with refusing():
        model = load(path)
    if not isinstance(model, FormulaDetector):
        raise InputError(f"{path} holds a {type(model).__name__}. Make a model with `ocgp fit`.")
    try:
        layout = Layout.restore(getattr(model, "layout_", {}))
        layout.with_options({})
    except TypeError as error:
        raise InputError(f"{path} was edited, and holds no valid layout: {error}") from None
    return model.set_params(n_jobs=-1), layout


@contextmanager
def open_as_fitted(
    arguments: Namespace, options: Options, layout: Layout, names: Collection[str], console: Console
) -> Iterator[Source]:
    """Open the file, and name the model's flags that apply to it, even if they make it fail."""

    def note(unused: Collection[str]) -> None:
        values = {n: getattr(options, n) for n in layout.options if getattr(arguments, n) is None}
        flags = [
            f"{flag(name)} {quoted(','.join(map(str, value)) if type(value) is list else value)}"
            for name, value in values.items()
            if value and name not in unused
        ]
        if flags:
            said = f"Read with {', '.join(flags)}, as the model's own file was."
            console.note(f"{said} If this file differs, give the flag another value.")

    with naming(arguments.file, options), ExitStack() as stack:
        source = None
        try:
            source = stack.enter_context(open_table(arguments.file, options, names))
        finally:
            note(source.unused if source else ())
        yield source


def read_chunks(
    arguments: Namespace, model: FormulaDetector, layout: Layout, console: Console
) -> Iterator[Rows]:
    """The file's rows, with its columns matched to the model's by name. It takes on their marks."""
    options, kinds = options_of(arguments, layout), model.columns_
    with open_as_fitted(arguments, options, layout, kinds, console) as source:
        options, n_rows = with_columns(options, source), 0
        dropped = {*map(key, [*options.drop, *layout.drop])}
        in_file = {key(name): name for name in source.names if key(name) not in dropped}
        if absent := [name for name in kinds if key(name) not in in_file]:
            raise InputError(
                f"the model needs the column{'s' * (len(absent) > 1)} {listing(absent, 10)}. "
                f"The file has {listing(in_file.values(), 20)}.{hint(absent)}"
            )
        schema = model.schema_ = model.schema_.for_file(options)
        names = {name: in_file[key(name)] for name in schema.columns if key(name) in in_file}
        source.units = list(filter(layout.takes_for_units, source.units))
        labels = {n: "".join(own) for n, own in model.categories_.items()}
        plain = (n for n in names if "%" not in labels.get(n, schema.columns[n].unit))
        source.fractions = {names[name] for name in plain}
        for chunk in source.chunks(list(in_file.values())):
            table = pd.DataFrame({n: as_series(chunk[own]) for n, own in names.items()}, copy=False)
            if not n_rows:
                check_new_rows(table, schema)
            table = table.set_axis(range(n_rows, n_rows + len(chunk)))
            if len(source.ledger.blanks) < len(chunk):
                yield Rows(chunk, table, schema, options, (), source.hidden).without(
                    source.ledger.blanks
                )
            source.ledger.blanks.clear()
            n_rows += len(chunk)
        if not n_rows:
            raise InputError("the table has a header, but no rows.")
    console.note(*source.notes())


def hint(absent: list[str]) -> str:
    if all("=" in name for name in absent):
        return " A study's detector.json takes encoded features; use the model.json beside it."
    return ""


@contextmanager
def refusing(path: str = "") -> Iterator[None]:
    """The estimators refuse bad input with a ValueError."""
    try:
        yield
    except ValueError as error:
        raise InputError(f"{path}: {error}" if path else str(error)) from None
