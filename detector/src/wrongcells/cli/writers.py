"""Write tables as CSV, Parquet or a workbook, so that no text of the user's runs as a formula."""

import csv
import io
import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter
from python_calamine import CalamineError, CalamineWorkbook
from xlsxwriter.exceptions import FileCreateError

from ocgp.atomic import replacing
from ocgp.cells.numbers import Cells
from ocgp.cells.text import quoted
from ocgp.errors import InputError
from wrongcells.tables.cells import as_inert_text, as_text

SHEET_ROWS, SHEET_COLUMNS, SHEET_CHARACTERS = 1_048_575, 16_384, 32_767
EXACT_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?")
EXACT_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?")
WRONG = "#ffd9d0"
COLOURS: dict[object, str] = {"unusual": "#fff2c2", "duplicate": ""}  # for other kinds of finding
TIME_FORMATS: dict[type, str] = {
    **dict.fromkeys([datetime, pd.Timestamp], "yyyy-mm-dd hh:mm:ss"),
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    **dict.fromkeys([timedelta, pd.Timedelta], "[h]:mm:ss"),
}
SLICE = 10_000
OURS = (  # how our tables and pages start
    rb"row,flagged,p_value,score,|row,column,value,expected,|column,rule,rows,held"
    rb"|(?s:.*)<title>Flagged rows in "
)
LAST = ["flagged", "p_value", "score"]  # in a workbook


def is_ours(path: Path) -> bool:
    """Whether a file is a page or a table that a command wrote."""
    with path.open("rb") as file:
        start = file.read(4096)
    if start.startswith((b"PAR1", b"PK")):
        try:
            if start.startswith(b"PAR1"):
                names = pq.read_schema(path).names
            else:
                with CalamineWorkbook.from_path(path) as book:
                    [name] = book.sheet_names  # Otherwise its owner has added to it.
                    [names] = book.get_sheet_by_name(name).to_python(nrows=1)  # type: ignore[assignment]
        except (ValueError, OSError, CalamineError):
            return False
        start = ",".join(map(str, names)).encode()
    return bool(re.match(OURS, start.replace(b"\t", b",")))


def is_model(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.search(rb'"format"\s*:\s*"ocgp"', file.read(4096)))


@contextmanager
def drafting(
    path: str,
    inputs: Iterable[str],
    suffixes: Collection[str] = (),
    is_ours: Callable[[Path], bool] = is_ours,
) -> Iterator[Path]:
    """Check the output's place before any work. It appears only when it is whole.

    It replaces only an earlier output of its kind. Without `suffixes`, it is a model.
    """
    if suffixes and Path(path).suffix.lower() not in suffixes:
        raise InputError(f"{path}: the output's name must end in {', '.join(suffixes)}.")
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Give -o the name of a file.")
    # Where a link leads, and where it lies.
    real, folder = Path(os.path.realpath(path)), Path(os.path.realpath(Path(path).parent))
    places = [p for p in (real, *real.parents, folder, *folder.parents) if p.exists()]
    for given in filter(os.path.exists, inputs):
        if any(place.samefile(given) for place in places):
            what = f"lies in the input {given}" if os.path.isdir(given) else "is an input"
            raise InputError(f"{path} {what}, which writing would change. Give -o another place.")
    if real.is_file() and real.stat().st_size and not (is_ours if suffixes else is_model)(real):
        what = "was edited or is no earlier output" if suffixes else "is no model"
        raise InputError(
            f"{path} {what}, and would be overwritten. Give -o another name, or remove the file."
        )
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
    """Text becomes a number or a date only if a sheet shows it as it is written."""

    def value(cell: Any) -> object:
        if isinstance(cell, str) and len(cell) < 16 and EXACT_NUMBER.fullmatch(cell):
            return float(cell)
        if isinstance(cell, str) and EXACT_DATE.fullmatch(cell):
            with suppress(ValueError):
                return value((datetime if cell[10:] else date).fromisoformat(cell))
        if isinstance(cell, float):
            return cell if math.isfinite(cell) else None if math.isnan(cell) else str(cell)
        if isinstance(cell, date) and cell.year <= 1900:  # A sheet cannot count them rightly.
            return str(cell)
        return str(cell) if isinstance(cell, timedelta) and cell.days < 0 else cell

    if pa.types.is_temporal(cells.type):
        with suppress(OverflowError, ValueError):  # past the year 9999
            return [value(cell) for cell in cells.to_pylist()]
    as_it_is = pa.types.is_floating(cells.type) or pa.types.is_boolean(cells.type)
    return [value(cell) for cell in (cells if as_it_is else as_text(cells)).to_pylist()]


@contextmanager
def new_workbook(path: Path) -> Iterator[xlsxwriter.Workbook]:
    """It is packed only if the block succeeds, and leaves no scratch file either way."""
    settings = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(packed := io.BytesIO(), {"tmpdir": scratch, **settings})
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError
    path.write_bytes(packed.getbuffer())


def write_workbook(
    tables: Iterator[pa.Table],
    path: Path,
    suspects: Callable[[str], str | None] | None = None,
    hidden: Collection[str] = (),
) -> None:
    """`suspects` turns a row's `column` into the name of the column whose cell is marked."""
    first = next(tables)
    names, line = first.column_names, 0
    if suspects and names[1:4] == LAST:  # A person reads this, and wants the reason first.
        names = [names[0], *names[4:8], names[-1], *names[8:-1], *LAST]
    kind = 5 if names[-3:] == LAST else 4
    places = {name: place for place, name in enumerate(names)}
    if len(names) > SHEET_COLUMNS:
        raise InputError(f"a sheet holds {SHEET_COLUMNS:,} columns. Write .csv or .parquet.")
    with new_workbook(path) as book:
        sheet, dated = book.add_worksheet(), set()
        # Without this, the library would take =... for a formula, and an address for a link.
        sheet.add_write_handler(str, lambda s, *cell: s.write_string(*cell) if cell[2] else None)
        sheet.freeze_panes(1, 1)
        sheet.write_row(0, 0, names, book.add_format({"bold": True}))

        @cache
        def style(shown: str, colour: str) -> Any:
            look = {"num_format": shown} | ({"bg_color": colour} if colour else {})
            return book.add_format(look) if shown or colour else None

        ordered = (table.select(names) for table in chain([first], tables))
        for batch in (batch for table in ordered for batch in table.to_batches(SLICE)):
            columns = list(map(sheet_values, batch.columns))
            dated |= {i for i, c in enumerate(columns) if any(isinstance(v, date) for v in c)}
            for row in zip(*columns, strict=True):
                line += 1
                suspect = places.get(suspects and suspects(row[places["column"]]) or "")
                colour = COLOURS.get(row[kind], WRONG) if suspect else ""
                for place, cell in enumerate(row):
                    look = style(TIME_FORMATS.get(type(cell), ""), colour * (place == suspect))
                    if sheet.write(line, place, cell, look) == -2:
                        raise InputError(
                            f"a cell of {quoted(names[place])} is over a sheet's limit of "
                            f"{SHEET_CHARACTERS:,} characters. Write .csv or .parquet."
                        )
        for place, name in enumerate(names):  # A date in a narrow column shows as ####.
            width = max(len(name[:30]) + 6, 20 * (place in dated))
            width = 80 if name in ("reason", "rule") else width
            sheet.set_column(place, place, width, None, {"hidden": name in hidden})
        sheet.autofilter(0, 0, line, len(names) - 1)


WRITERS: dict[str, Callable[..., None]] = {
    ".csv": partial(write_text, sep=","),
    ".tsv": partial(write_text, sep="\t"),
    ".parquet": write_parquet,
    ".pq": write_parquet,
    ".xlsx": write_workbook,
}
