"""A model's file, and a user's file in chunks, read as the model's own was."""

import pickle
from argparse import Namespace
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

import pandas as pd
import pyarrow as pa

from ocgp import FormulaDetector, load
from ocgp.cells.text import key, listing, quoted
from ocgp.errors import InputError
from wrongcells.cli.arguments import flag
from wrongcells.cli.console import Console
from wrongcells.cli.inputs import Rows, options_of, refusing, with_columns
from wrongcells.tables.cells import as_series
from wrongcells.tables.files import Source, naming, open_table
from wrongcells.tables.layout import Layout
from wrongcells.tables.notes import check_new_rows
from wrongcells.tables.options import Options
from wrongcells.tables.schema import Schema

IN_MEMORY = 50_000_000  # bytes of chunks, before they go to the temporary folder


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
    arguments: Namespace,
    model: FormulaDetector,
    layout: Layout,
    console: Console,
    doubtful: list[pd.DataFrame] | None = None,
) -> Iterator[Rows]:
    """The file's rows, with its columns matched to the model's by name. It takes on their marks.

    At the end, `doubtful` gets the skipped lines that may be rows.
    """
    options, kinds = options_of(arguments, layout), model.columns_
    with open_as_fitted(arguments, options, layout, kinds, console) as source:
        options, n_rows = with_columns(options, source), 0
        options.drop = [*options.drop, *layout.drop]
        dropped = set(map(key, options.drop))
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
            table = as_table(chunk, schema).set_axis(range(n_rows, n_rows + len(chunk)))
            if not n_rows:
                check_new_rows(table, schema)
            if len(source.ledger.blanks) < len(chunk):
                rows = Rows(chunk, table, schema, options, (), source.hidden, source.unchecked)
                yield rows.without(source.ledger.blanks)
            source.ledger.blanks.clear()
            n_rows += len(chunk)
        if not n_rows:
            raise InputError("the table has a header, but no rows.")
    console.note(*source.notes())
    if doubtful is not None:
        doubtful.append(source.doubtful())


def as_table(cells: pa.Table, schema: Schema) -> pd.DataFrame:
    """Under the schema's name for each column that it has."""
    known = {key(name): name for name in schema.columns}
    names = [known.get(key(name), name) for name in cells.column_names]
    return pd.DataFrame(dict(zip(names, map(as_series, cells.columns), strict=True)), copy=False)


def hint(absent: list[str]) -> str:
    if all("=" in name for name in absent):
        return " A study's detector.json takes encoded features; use the model.json beside it."
    return ""


@contextmanager
def kept(chunks: Iterable[Rows]) -> Iterator["Chunks"]:
    with SpooledTemporaryFile(IN_MEMORY) as file:
        yield Chunks(chunks, file)


class Chunks:
    """They can be gone through again, even if they came from a pipe."""

    def __init__(self, chunks: Iterable[Rows], file: IO[bytes]) -> None:
        self.file, self.n_chunks = file, 0
        for rows in chunks:
            pickle.dump(rows._replace(table=rows.table.iloc[:, :0]), file)
            self.n_chunks += 1

    def __iter__(self) -> Iterator[Rows]:
        self.file.seek(0)
        for _ in range(self.n_chunks):
            rows = pickle.load(self.file)
            yield rows._replace(table=as_table(rows.cells, rows.schema).set_axis(rows.table.index))


class Tables:
    """The same, as DataFrames alone."""

    def __init__(self, chunks: Chunks) -> None:
        self.chunks = chunks

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return (rows.table for rows in self.chunks)
