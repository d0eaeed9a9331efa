"""Write tables as CSV, Parquet or a workbook, so that no text of the user's runs as a formula."""

import csv
import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from ocgp.atomic import replacing
from ocgp.errors import InputError
from ocgp.tables.cells import Cells, as_inert_text, as_text
from ocgp.tables.text import quoted

SHEET_ROWS, SHEET_COLUMNS, SHEET_CHARACTERS = 1_048_575, 16_384, 32_767
EXACT_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?")  # A sheet shows it as it is written.
SLICE = 10_000


@contextmanager
def drafting(path: str, inputs: Iterable[str], suffixes: Collection[str] = ()) -> Iterator[Path]:
    """Check the output's place before any work. It appears only when it is whole."""
    if suffixes and Path(path).suffix.lower() not in suffixes:
        raise InputError(f"{path}: the output's name must end in {', '.join(suffixes)}.")
    for given in inputs:
        if os.path.exists(path) and os.path.exists(given) and os.path.samefile(path, given):
            raise InputError(f"{path} is an input, and would be overwritten. Give -o another name.")
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Give -o the name of a file.")
    with replacing(path) as draft:
        yield draft


def write_text(tables: Iterator[pa.Table], path: Path, sep: str) -> None:
    first = next(tables)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=sep)
        writer.writerow(as_inert_text(pa.array(first.column_names)))
        for table in chain([first], tables):
            for batch in table.to_batches(SLICE):
                writer.writerows(zip(*map(as_inert_text, batch.columns), strict=True))


def write_parquet(tables: Iterator[pa.Table], path: Path) -> None:
    first = next(tables)
    with path.open("wb") as file, pq.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def sheet_values(cells: Cells) -> list[object]:
    def value(cell: object) -> object:
        if isinstance(cell, float):
            return cell if math.isfinite(cell) else None if math.isnan(cell) else str(cell)
        is_exact = isinstance(cell, str) and len(cell) < 16 and EXACT_NUMBER.fullmatch(cell)
        return float(str(cell)) if is_exact else cell

    as_it_is = pa.types.is_floating(cells.type) or pa.types.is_boolean(cells.type)
    return [value(cell) for cell in (cells if as_it_is else as_text(cells)).to_pylist()]


def write_workbook(
    tables: Iterator[pa.Table], path: Path, suspects: Callable[[str], str | None] | None = None
) -> None:
    """`suspects` turns a row's `column` into the name of the column whose cell is marked."""
    first = next(tables)
    names, line = first.column_names, 0
    places = {name: place for place, name in enumerate(names)}
    if len(names) > SHEET_COLUMNS:
        raise InputError(f"a sheet holds {SHEET_COLUMNS:,} columns. Write .csv or .parquet.")
    as_text_only = {"strings_to_formulas": False, "strings_to_urls": False}
    with (
        path.open("wb") as file,
        xlsxwriter.Workbook(file, {"constant_memory": True, **as_text_only}) as book,
    ):
        sheet, marked = book.add_worksheet(), book.add_format({"bg_color": "#ffd9d0"})
        # Without this, the library would still take {=...} for a formula.
        sheet.add_write_handler(str, lambda s, *cell: s.write_string(*cell) if cell[2] else None)
        for place, name in enumerate(names):
            sheet.set_column(place, place, 80 if name in ("reason", "rule") else len(name[:30]) + 6)
        sheet.freeze_panes(1, 1)
        sheet.write_row(0, 0, names, book.add_format({"bold": True}))
        for batch in (b for table in chain([first], tables) for b in table.to_batches(SLICE)):
            for row in zip(*map(sheet_values, batch.columns), strict=True):
                line += 1
                suspect = places.get(suspects and suspects(row[places["column"]]) or "")
                for place, cell in enumerate(row):
                    if sheet.write(line, place, cell, marked if place == suspect else None) == -2:
                        raise InputError(
                            f"a cell of {quoted(names[place])} is over a sheet's limit of "
                            f"{SHEET_CHARACTERS:,} characters. Write .csv or .parquet."
                        )
        sheet.autofilter(0, 0, line, len(names) - 1)


WRITERS: dict[str, Callable[..., None]] = {
    ".csv": partial(write_text, sep=","),
    ".tsv": partial(write_text, sep="\t"),
    ".parquet": write_parquet,
    ".pq": write_parquet,
    ".xlsx": write_workbook,
}
