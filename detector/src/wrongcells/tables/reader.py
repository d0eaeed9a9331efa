"""Read a whole file into a DataFrame of numbers and text."""

import warnings
from collections import Counter
from collections.abc import Sequence
from os import PathLike
from typing import Any

import pandas as pd
import pyarrow as pa

from ocgp.cells.numbers import Cells
from ocgp.cells.text import clean_text, key, listing, quoted
from ocgp.errors import InputError, option
from wrongcells.tables.cells import as_series, written
from wrongcells.tables.files import CHUNK_CELLS, Source, naming, open_table
from wrongcells.tables.kinds import PEOPLE
from wrongcells.tables.notes import review
from wrongcells.tables.options import NAMES, Options
from wrongcells.tables.schema import CATEGORY, Schema
from wrongcells.tables.source import UNNAMED

MAX_CELLS, MAX_BYTES = 250_000_000, 5_000_000_000


def check_size(n_rows: int, n_columns: int, max_rows: int | None = None) -> None:
    if max_rows and n_rows > max_rows:
        raise InputError(f"the table has more than the limit of {max_rows:,} rows. Take a sample.")
    if n_rows * n_columns > MAX_CELLS:
        raise InputError(
            f"the table has more than the limit of {MAX_CELLS:,} cells: {n_columns:,} columns "
            f"allow {MAX_CELLS // n_columns:,} rows. Take a sample, or {option('drop')} columns."
        )


def check_bytes(sizes: dict[str, int]) -> None:
    if sum(sizes.values()) > MAX_BYTES:
        raise InputError(
            f"the cells take more than the limit of {MAX_BYTES / 1e9:g} GB. Take a sample, or "
            f"{option('drop')} columns; the largest is {quoted(max(sizes, key=sizes.__getitem__))}."
        )


def read_cells(
    source: Source, names: Sequence[str], max_rows: int | None = None
) -> dict[str, Cells]:
    """Every row of some columns, as written."""
    if not names:
        raise InputError(f"{option('drop')} leaves no column.")
    check_size(source.count(max_rows or MAX_CELLS // len(names) + 1), len(names), max_rows)
    check_bytes(source.sizes(names))
    chunks, n_rows, sizes = [], 0, Counter[str]()
    for chunk in source.chunks(names, 4 * CHUNK_CELLS):
        chunks.append(chunk)
        n_rows += len(chunk)
        sizes.update({name: chunk[name].get_total_buffer_size() for name in names})
        check_size(n_rows, len(names), max_rows)
        check_bytes(sizes)
    if not n_rows:
        raise InputError("the table has a header, but no rows.")
    return dict(zip(names, pa.concat_tables(chunks).columns, strict=True))


def as_frame(cells: dict[str, Cells], options: Options) -> pd.DataFrame:
    """The cells as the schema takes them. `cells` is emptied on the way, to free its memory."""
    columns, categorical = {}, set(map(key, options.categorical))
    for name in list(cells):
        column = (written if key(name) in categorical else as_series)(cells.pop(name))
        # A separator at the end of each line makes a column with no name and no cells.
        if not (UNNAMED.fullmatch(name) and written(column).isna().all()):
            columns[name] = column
    return pd.DataFrame(columns, copy=False)


def numbers_and_text(table: pd.DataFrame, schema: Schema) -> dict[str, pd.Series]:
    """Floats for all that is written in numbers, ids and dates too. `table` is emptied."""
    return {
        name: (schema.numbers if column.is_numeric else schema.text)(table.pop(name)).copy()
        for name, column in schema.columns.items()
    }


def one_spelling(text: pd.Series) -> pd.Series:
    """Each category as it is most often written."""
    spellings = text.value_counts().index.to_series()
    return text.map(spellings.groupby(clean_text(spellings)).transform("first")).astype("str")


def read_table(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """Read delimited text (compressed or not), a workbook or a Parquet file.

    Numbers come as floats and all else as text, with NaN for a gap. The file's first data row has
    the index 0. Skipped lines and doubtful cells are named in a warning and in `attrs["notes"]`.

    The options are those of a table in the config: `sep`, `decimal`, `thousands`, `encoding`,
    `header_line`, `names`, `sheet`, `na_values`, `drop` and `categorical`.
    """
    if unknown := [name for name in options if name not in NAMES]:
        raise InputError(f"No option {listing(unknown)}. Valid choices: {listing(NAMES)}.")
    given = Options(**options)
    named = list(map(str, [*given.drop, *given.categorical]))
    with naming(path, given), open_table(path, given, named) as source:
        dropped = set(given.columns("drop", source.names))
        categorical = given.columns("categorical", source.names)
        cells = read_cells(source, [name for name in source.names if name not in dropped])
        table = as_frame(cells, given)
        schema = Schema.learn(table, given)
        notes = [*source.notes(), *review(table, schema, given).values()]
    columns = numbers_and_text(table, schema)
    for name, column in schema.columns.items():
        if column.kind == CATEGORY or (column.why == PEOPLE and not column.is_numeric):
            columns[name] = one_spelling(columns[name])
    table = pd.DataFrame(columns, copy=False)
    table = table.astype(dict.fromkeys(table.columns.intersection(categorical), "category"))
    if source.ledger.blanks:
        table = table.drop(index=source.ledger.blanks).reset_index(drop=True)
    table.attrs["notes"] = notes
    if notes:
        warnings.warn(f"{path}: {' '.join(notes)}", stacklevel=2)
    return table
