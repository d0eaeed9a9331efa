"""A user's file as the detector takes it: whole, to learn from, or in chunks, for a model."""

import csv
import re
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ocgp import FormulaDetector, load
from ocgp.cli.arguments import READING, flag
from ocgp.cli.console import Console, in_commands
from ocgp.errors import InputError
from ocgp.tables.columns import Column, serial_kind
from ocgp.tables.files import Source, naming, open_table
from ocgp.tables.layout import Layout, check_numbers
from ocgp.tables.options import Options
from ocgp.tables.reader import (
    SPARE_BYTES,
    TOO_LARGE,
    column_notes,
    read_cells,
    read_columns,
    values_of,
)
from ocgp.tables.text import key, listing, quoted

SHOWN = 6
ID_NAME = (
    r"(?i:(^|[\W_])(id|nr|key|index|serial|row(name)?s?|time(stamp)?|date)|[\W_]no|^no\.)\W*$"
    r"|[a-z]I[Dd]$"
)


class Rows(NamedTuple):
    cells: pa.Table  # every column, as written
    table: pd.DataFrame  # the model's columns; the index is the data row, less one
    options: Options
    units: Sequence[str] = ()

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


def why_left_out(name: str, column: Column) -> str:
    values = column.values.dropna()
    if column.unfit or values.empty:
        return column.unfit or "is empty"
    if values.dtype.kind != "f" or len(values := values[np.isfinite(values)]) < 3:
        return ""
    in_order = values.is_monotonic_increasing or values.is_monotonic_decreasing
    is_varied = values.nunique() > min(len(values) / 2, 200)
    is_whole = (values % 1 == 0).all()
    kind = serial_kind(values)
    is_clock = in_order or re.search(r"(?i)(^|[\W_])(ts|epoch|unix|at)($|[\W_])", name)
    if kind == "looks like a date" or (kind == "looks like a timestamp" and is_clock):
        return kind
    if column.note and is_varied and values.max() >= 1e15:  # It was written with all its digits.
        return "looks like an id: numbers of over 15 digits"
    # Prices or weights may all differ too, so that alone makes no id.
    if re.search(ID_NAME, name):
        is_time = re.search("(?i)time|date", name)
        if is_varied and (in_order or (is_whole and not is_time)):
            return "looks like an id or a timestamp"
        return "looks like a timestamp" * (kind == "looks like a timestamp")
    is_dense = values.max() - values.min() < 2 * len(values)
    counts = in_order and (len(values) > 200 or values.diff().nunique() == 1)
    return kind if is_dense or counts else ""


def read_whole(arguments: Namespace, console: Console, lenient: bool) -> Rows:
    """The columns that a model can learn from. `lenient` lets a few words among numbers pass."""
    options = options_of(arguments, Layout())
    with naming(arguments.file, options), open_table(arguments.file, options) as source:
        options = with_columns(options, source)
        dropped = list(map(str, options.drop))
        unread = dropped if arguments.command == "fit" else []  # An output carries them along.
        names = [name for name in source.names if name not in unread]
        cells = read_cells(source, names, spare=[name for name in dropped if name in names])
        console.note(*source.notes())
        kept = {name: column for name, column in cells.items() if name not in options.drop}
        columns = read_columns(kept, options, list(map(str, options.categorical)), lenient)
        table = values_of(columns)
        left_out = {name: why for name in table if (why := why_left_out(name, columns[name]))}
        console.note(*column_notes({n: c for n, c in columns.items() if n not in left_out}))
        for name in list(left_out)[:SHOWN]:
            console.note(f"Column {quoted(name)} is left out of the model. It {left_out[name]}.")
        if rest := list(left_out)[SHOWN:]:
            console.note(f"So are {listing(rest)}.")
        table = {name: values for name, values in table.items() if name not in left_out}
        if not table:
            raise InputError("no column holds numbers or categories to learn from.")
    rows = Rows(pa.table(cells), pd.DataFrame(table, copy=False), options, source.unit_words())
    return rows.without(source.ledger.blanks)


def read_model(path: str) -> tuple[FormulaDetector, Layout]:
    with refusing():
        model = load(path)
    if not isinstance(model, FormulaDetector):
        raise InputError(f"{path} holds a {type(model).__name__}. Make a model with `ocgp fit`.")
    try:
        layout = Layout(**getattr(model, "layout_", {}))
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
    """The file's rows, with its columns matched to the model's by name."""
    options, kinds = options_of(arguments, layout), model.columns_
    with open_as_fitted(arguments, options, layout, kinds, console) as source:
        options, n_rows = with_columns(options, source), 0
        in_file = {key(name): name for name in source.names if name not in options.drop}
        if absent := [name for name in kinds if key(name) not in in_file]:
            raise InputError(
                f"the model needs the column{'s' * (len(absent) > 1)} {listing(absent, 10)}. "
                f"The file has {listing(in_file.values(), 20)}.{hint(absent)}"
            )
        source.units = list(filter(layout.takes_for_units, source.units))
        sizes = source.sizes(list(map(str, options.drop)))
        if large := [name for name, size in sizes.items() if size > SPARE_BYTES]:
            console.note(TOO_LARGE.format(listing(large, 5)))
        for chunk in source.chunks([name for name in source.names if name not in large]):
            cells = {name: chunk[in_file[key(name)]] for name in kinds}
            table = layout.read(cells, model.categories_, options)
            if not n_rows:
                check_numbers(cells, table, options)
            table = table.set_axis(range(n_rows, n_rows + len(chunk)))
            if len(source.ledger.blanks) < len(chunk):
                yield Rows(chunk, table, options).without(source.ledger.blanks)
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
    except InputError:
        raise
    except ValueError as error:
        message = in_commands(str(error))
        raise InputError(f"{path}: {message}" if path else message) from None
