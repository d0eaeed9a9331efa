"""One sheet of a workbook, with its cells as a CSV of it would have them.

Calamine reads every format, ten times as fast as openpyxl. But it gives an error such as #DIV/0!
as an empty cell, says nothing of formulas, and takes memory for every cell up to the farthest.
So it reads a copy in which errors are text, and the other two are looked for while copying.
"""

import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

import pandas as pd
import xlrd
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from ocgp.errors import InputError, option
from wrongcells.tables.header import HEAD_LINES, Head, Record
from wrongcells.tables.options import Options
from wrongcells.tables.rows import Ledger
from wrongcells.tables.source import UNNAMED, Source, of_records
from wrongcells.tables.text import key, listing, quoted

MAX_UNPACKED, BLOCK = 5_000_000_000, 2**24  # bytes
MAX_AREA = 2**24  # cells, unless a tenth of them are filled; an .xls sheet has no more
EDITS = {
    rb' t="e"': b' t="str"',
    # OpenDocument: an error, and a long run of empty rows, which is cut short.
    rb' office:string-value="" calcext:value-type="error"': b"",
    rb'repeated="\d{5,}"(?=>(<table:table-cell((?!value)[^>])*/>)+</)': b'repeated="99"',
}
CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>(?!</)')
FORMULA = re.compile(  # the cell's column, its other attributes, and its result if it has one
    rb' r="([A-Z]+)\d+"([^>/]*)>\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*</[^>]*>)?\s*(<[^/][^>]*>[^<]*)?'
)
UNCALCULATED = "Formulas in {} have no result, or all give 0, as if they were never calculated."
BLANK = "The first rows have nothing in {}. If formulas are there, they may never have been run."


@dataclass
class Survey:
    """What the XML of a sheet shows. Columns go by their letters."""

    n_cells: int = 0
    lowest: str = "A1"
    rightmost: str = "A1"
    blank: set[bytes] = field(default_factory=set)  # the columns of formulas with no result
    zero: set[bytes] = field(default_factory=set)  # and with the result 0
    has_results: bool = False  # any other

    def add(self, xml: bytes) -> None:
        if cells := CELL.findall(xml):
            self.n_cells += len(cells)
            self.lowest = b"".join(cells[-1]).decode()
            ends = [self.rightmost, *(b"".join(cell).decode() for cell in dict(cells).items())]
            self.rightmost = max(ends, key=lambda cell: xl_cell_to_rowcol(cell)[1])
        for column, kind, result in FORMULA.findall(xml) if b"f>" in xml else []:
            value = result.partition(b">")[2].strip()
            if value == b"0":
                self.zero.add(column)
            elif value or (result and b"str" in kind.lower()):  # Empty text is a result.
                self.has_results = True
            else:
                self.blank.add(column)

    def is_too_far(self) -> bool:
        rows, columns = xl_cell_to_rowcol(self.lowest)[0], xl_cell_to_rowcol(self.rightmost)[1]
        return (rows + 1) * (columns + 1) > max(MAX_AREA, 10 * self.n_cells)

    def uncalculated(self) -> set[int]:
        """A program that writes formulas leaves their results out, or puts 0 for each."""
        columns = self.blank if self.has_results else self.blank | self.zero
        return {xl_cell_to_rowcol(f"{column.decode()}1")[1] for column in columns}


def copy_with_errors(book: ZipFile, file: IO[bytes]) -> dict[str, Survey]:
    """Gives the survey of each sheet of an .xlsx, by the sheet's name."""
    if sum(member.file_size for member in book.infolist()) > MAX_UNPACKED:
        raise InputError(f"unpacked, the workbook is over the limit of {MAX_UNPACKED / 1e9:g} GB.")
    surveys = {}
    with ZipFile(file, "w") as copy:
        for name in book.namelist():
            survey = surveys[PurePosixPath(name).parts[-2:]] = Survey()
            with book.open(name) as old, copy.open(name, "w", force_zip64=True) as new:
                xml = b""
                while (block := old.read(BLOCK)) or xml:
                    xml += block
                    end = (xml.rfind(b"row>") + 1 if block else 0) or len(xml)  # No row is cut.
                    rows, xml = xml[:end], xml[end:]
                    if name.endswith(".xml") and ("sheets/" in name or name == "content.xml"):
                        for pattern, replacement in EDITS.items():
                            rows = re.sub(pattern, replacement, rows)
                        survey.add(rows)
                    new.write(rows)
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(book.namelist()):
        return {}
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): PurePosixPath(link.get("Target", "")).parts[-2:] for link in links}
    return {
        sheet.get("name", ""): surveys.get(parts.get(link, ()), Survey())
        for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }


def with_xls_errors(rows: Iterator[list], path: Path, sheet: CalamineSheet) -> Iterator[list]:
    """An .xls is binary, so its errors come from the library that knows them."""
    lenient = {"logfile": io.StringIO(), "ignore_workbook_corruption": True}
    with xlrd.open_workbook(path, on_demand=True, ragged_rows=True, **lenient) as book:
        cells, left = book.sheet_by_name(sheet.name), (sheet.start or (0, 0))[1]
    for line, row in enumerate(rows):
        for place, kind in enumerate(cells.row_types(line, left) if line < cells.nrows else []):
            if kind == xlrd.XL_CELL_ERROR:
                row[place] = xlrd.error_text_from_code[cells.cell_value(line, left + place)]
        yield row


def as_text(cell: object, decimal: str = ".") -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, date | time):
        return cell.isoformat().replace("T", " ")
    return str(pd.Timedelta(cell) if isinstance(cell, timedelta) else cell)


def choose_sheet(
    book: CalamineWorkbook, names: list[str], surveys: dict[str, Survey], expected: Collection[str]
) -> CalamineSheet:
    """The first that has the expected columns, or else holds a table: it may follow a cover."""

    def judged(name: str) -> tuple[tuple[int, float], str, CalamineSheet | None]:
        if name in surveys and surveys[name].is_too_far():
            return (0, 0.5 if surveys[name].n_cells > 20 else -0.5), name, None
        sheet = book.get_sheet_by_name(name)
        top = {key(as_text(cell)) for row in sheet.to_python(nrows=HEAD_LINES) for cell in row}
        is_table = sheet.width > 1 and sheet.height > 10
        return (len(top & set(map(key, expected))), is_table if top else -1), name, sheet

    _, name, sheet = max(map(judged, names), key=lambda found: found[0])
    if sheet is None:
        ends = " and ".join(dict.fromkeys([surveys[name].lowest, surveys[name].rightmost]))
        raise InputError(
            f"the sheet {quoted(name)} is nearly empty, but has cells as far as {ends}. "
            "Delete the rows and columns that lie beyond the table."
        )
    return sheet


def open_workbook(
    path: Path, archive: ZipFile | None, options: Options, expected: Collection[str]
) -> Source:
    """`archive` is the same file, unless it is an .xls."""
    with TemporaryFile() if archive else path.open("rb") as file:
        surveys = copy_with_errors(archive, file) if archive else {}
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            if options.sheet is not None:
                names = [s.name for s in sheets if key(s.name) == key(options.sheet)]
            if not names:
                choices = listing(s.name for s in sheets)
                raise InputError(f"no sheet {quoted(options.sheet)}. Valid choices: {choices}.")
            sheet = choose_sheet(book, names, surveys, expected)
    if sheet.start is None:
        raise InputError(f"the sheet {quoted(sheet.name)} is empty.")
    # The library gives the empty rows above the first cell, but not the columns to its left.
    (top, left), empty = sheet.start, [""] * sheet.width
    rows = sheet.iter_rows() if archive else with_xls_errors(sheet.iter_rows(), path, sheet)
    texts = (empty if row == empty else [as_text(c, options.decimal) for c in row] for row in rows)
    found = islice(enumerate(texts, 1), (options.header_line or 1) - 1, None)
    first = list(islice(found, HEAD_LINES + top))
    head = Head(Record(cells, line, line) for line, cells in first)
    source = of_records(chain(first, found), head, options, expected, Ledger())
    source.unused = ("sep", "encoding")
    if others := [name for name in names if name != sheet.name]:
        source.remarks.append(
            f"Read the sheet {quoted(sheet.name)}. For {listing(others, 5)}, set {option('sheet')}."
        )
    places = surveys.get(sheet.name, Survey()).uncalculated()
    if sheet.name not in surveys:  # Only an .xlsx shows its formulas.
        data = zip(*(cells for _, cells in first if head.is_data(cells)), strict=True)
        places = {place for place, cells in enumerate(data, left) if not any(cells)}
    named = (pair for pair in enumerate(source.names, left) if not UNNAMED.fullmatch(pair[1]))
    if columns := [name for place, name in named if place in places]:
        source.remarks.append(
            (UNCALCULATED if sheet.name in surveys else BLANK).format(listing(columns, 10))
            + " Open the workbook, recalculate it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in "
            "LibreOffice) and save it."
        )
    if archive and "xl/workbook.bin" in archive.namelist():
        source.remarks.append("An error such as #DIV/0! is a gap in an .xlsb. Save it as .xlsx.")
    return source
