"""One sheet of a workbook, with its cells as a CSV of it would have them.

Calamine reads every format, ten times as fast as openpyxl. `as_shown` adds what it leaves out.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date, time, timedelta
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple
from zipfile import ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ocgp.cells.text import key, listing, quoted
from ocgp.errors import InputError, option
from wrongcells.tables.as_shown import NO_RESULT, Survey, copy_as_shown, xls_as_shown
from wrongcells.tables.header import HEAD_LINES, Head, Record
from wrongcells.tables.options import Options
from wrongcells.tables.rows import Ledger
from wrongcells.tables.source import Source, of_records

RECALCULATE = (
    "Open the workbook, recalculate it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in LibreOffice) and "
    "save it, or {} the column."
)


class Choice(NamedTuple):
    """The best sheet has the expected columns, or else is a table: it may follow a cover."""

    n_expected: int
    likeness: float  # to a table: 1 if long, 0.25 if short but with numbers, -1 if empty
    name: str


def as_text(cell: object, decimal: str = ".") -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, date | time):
        return cell.isoformat().replace("T", " ")
    return str(pd.Timedelta(cell) if isinstance(cell, timedelta) else cell)


def choose_sheet(
    book: CalamineWorkbook, names: list[str], surveys: dict[str, Survey], expected: Collection[str]
) -> tuple[CalamineSheet, list[str]]:
    """And the other sheets that hold such a table."""
    choices, sheet = list[Choice](), None
    for name in names:
        if name in surveys and surveys[name].is_too_far():
            own, choice = None, Choice(0, 0.5 if surveys[name].n_cells > 20 else -0.5, name)
        else:
            own = book.get_sheet_by_name(name)
            rows = own.to_python(nrows=HEAD_LINES)
            top = {key(as_text(cell)) for row in rows for cell in row}
            has_figures = sum(float in map(type, row) for row in rows) > 1
            likeness = 1 if own.width > 1 and own.height > 10 else has_figures / 4
            choice = Choice(len(top & set(map(key, expected))), likeness if top else -1, name)
        if all(choice[:2] > other[:2] for other in choices):
            best, sheet = choice, own
        choices.append(choice)
    if sheet is None:
        survey = surveys[best.name]
        ends = " and ".join(dict.fromkeys([survey.lowest, survey.rightmost]))
        raise InputError(
            f"the sheet {quoted(best.name)} is nearly empty, but has cells as far as {ends}. "
            "Delete the rows and columns that lie beyond the table."
        )
    alike = (c for c in choices if c.likeness > 0 and 2 * c.n_expected >= best.n_expected)
    return sheet, [choice.name for choice in alike if choice != best]


def open_workbook(
    path: Path, archive: ZipFile | None, options: Options, expected: Collection[str]
) -> Source:
    """`archive` is the same file, unless it is an .xls."""
    with TemporaryFile() if archive else path.open("rb") as file:
        surveys = copy_as_shown(archive, file, options.decimal) if archive else {}
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            if options.sheet is not None:
                names = [s.name for s in sheets if key(s.name) == key(options.sheet)]
            if not names:
                choices = listing(s.name for s in sheets)
                raise InputError(f"no sheet {quoted(options.sheet)}. Valid choices: {choices}.")
            sheet, tables = choose_sheet(book, names, surveys, expected)
    if sheet.start is None:
        raise InputError(f"the sheet {quoted(sheet.name)} is empty.")
    # The library gives the empty rows above the first cell, but not the columns to its left.
    (top, left), empty = sheet.start, [""] * sheet.width
    shown, survey = dict[int, dict[int, str]](), surveys.get(sheet.name, Survey())
    if not archive:
        shown, survey = xls_as_shown(path, sheet.name, options.decimal)

    def texts() -> Iterator[list[str]]:
        for line, row in enumerate(sheet.iter_rows()):
            for place, text in shown.get(line, {}).items():
                row[place - left] = text
            yield empty if row == empty else [as_text(cell, options.decimal) for cell in row]

    found = islice(enumerate(texts(), 1), (options.header_line or 1) - 1, None)
    first = list(islice(found, HEAD_LINES + top))
    head = Head(Record(cells, line, line) for line, cells in first)
    source = of_records(chain(first, found), head, options, expected, Ledger())
    source.unused = ("sep", "encoding")
    source.hidden = {name for j, name in enumerate(source.names, left) if j in survey.hidden}
    if others := tables or [name for name in names if name != sheet.name]:
        (source.unchecked if tables else source.remarks).append(
            f"Read the sheet {quoted(sheet.name)}, and not {listing(others, 5)}. "
            f"Name one sheet at a time with {option('sheet')}."
        )
    # In an .xls, a formula that never ran looks like one that gave empty text.
    data = [cells for _, cells in first if head.is_data(cells)] if survey.textless else []
    for j, name in enumerate(source.names):
        is_blank = j + left in survey.textless and not any(cells[j] for cells in data)
        if is_blank and key(name) not in map(key, options.drop):
            source.unchecked.append(
                f"The formulas in {quoted(name)} give nothing, and may never have been calculated. "
                + RECALCULATE.format(option("drop"))
            )

    def finish(name: str, cells: pa.Array) -> pa.Array:
        if pc.any(pc.equal(cells, NO_RESULT)).as_py():
            raise InputError(
                f"the formulas in {quoted(name)} were never calculated: they have no result, or "
                f"all give 0. {RECALCULATE.format(option('drop'))}"
            )
        if name in source.fractions and pc.any(pc.ends_with(cells, "%")).as_py():
            return pa.array([fraction(cell, options.decimal) for cell in cells.to_pylist()])
        return cells

    source.finish = finish
    return source


def fraction(cell: str, decimal: str) -> str:
    """What the sheet stores for a cell that it shows as a percentage."""
    with suppress(ValueError):
        if cell.endswith("%"):
            return f"{float(cell[:-1].replace(decimal, '.')) / 100:.15g}".replace(".", decimal)
    return cell
