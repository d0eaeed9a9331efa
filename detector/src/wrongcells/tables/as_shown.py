"""What calamine leaves out of a workbook: errors, percent formats, formulas and hidden columns.

It gives #DIV/0! as an empty cell, 30% as 0.3, and a formula that never ran as 0 or nothing. So it
reads a copy in which those cells are text, as in a CSV of the sheet.
"""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

import xlrd
from xlrd.sheet import unpack_RK
from xlsxwriter.utility import xl_cell_to_rowcol

from ocgp.errors import InputError

MAX_UNPACKED, BLOCK = 5_000_000_000, 2**24  # bytes
MAX_AREA = 2**24  # cells, unless a tenth of them are filled; an .xls sheet has no more
NO_RESULT = "#NO RESULT"
EDITS = {
    rb' t="e"': b' t="str"',
    # OpenDocument: an error, a long run of empty rows, and a formula with no result.
    rb' office:string-value="" calcext:value-type="error"': b"",
    rb'repeated="\d{5,}"(?=>(<table:table-cell((?!value)[^>])*/>)+</)': b'repeated="99"',
    rb'<table:table-cell(?![^>]*value-type)([^>]*formula="[^"]*"[^>]*/>)': (
        rb'<table:table-cell office:value-type="string" office:string-value="#NO RESULT"\1'
    ),
}
CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>(?!</)')
# A cell of an .xlsx whose attributes and start match: its tag, column, row, attributes and value.
XLSX_CELL = (
    rb'<((?:\w+:)?c) r="([A-Z]+)(\d+)"(%b[^>/]*)>\s*(?:<(?:\w+:)?f\b[^>]*>(?:[^<]*</[^>]*>)?)%b'
    rb"\s*(<(?:\w+:)?v\b[^>]*>(?:([^<]*)</(?:\w+:)?v>)?)?\s*</\1>"
)
ODS_PERCENT = re.compile(rb'<table:table-cell [^>]*office:value-type="percentage"[^>]*>')
# The kinds of record in an .xlsb.
PACKED, ERROR, REAL, STRING, FORMULA_REAL, FORMULA_ERROR = 2, 3, 5, 6, 9, 11
FORMAT, STYLE, COLUMNS, SHEET, CELL_STYLES = 44, 47, 60, 156, 617


@dataclass
class Survey:
    """Of one sheet. Columns count from 0."""

    n_cells: int = 0
    lowest: str = "A1"
    rightmost: str = "A1"
    hidden: set[int] = field(default_factory=set)
    calculated: set[bytes] = field(default_factory=set)  # letters of columns with a result but 0
    textless: set[int] = field(default_factory=set)  # columns of an .xls with an empty result

    def add(self, xml: bytes) -> None:
        if cells := CELL.findall(xml):
            self.n_cells += len(cells)
            self.lowest = b"".join(cells[-1]).decode()
            ends = [self.rightmost, *(b"".join(cell).decode() for cell in dict(cells).items())]
            self.rightmost = max(ends, key=lambda cell: xl_cell_to_rowcol(cell)[1])
        for tag in re.findall(rb"col ([^>]*)>", xml):
            said = dict(re.findall(rb'(\w+)="([^"]*)"', tag))
            if said.get(b"hidden") in (b"1", b"true") or said.get(b"width") == b"0":
                self.hidden.update(range(int(said[b"min"]) - 1, min(int(said[b"max"]), 2**14)))

    def is_too_far(self) -> bool:
        """Calamine takes memory for every cell up to the farthest."""
        rows, columns = xl_cell_to_rowcol(self.lowest)[0], xl_cell_to_rowcol(self.rightmost)[1]
        return (rows + 1) * (columns + 1) > max(MAX_AREA, 10 * self.n_cells)


def is_percent(number: int, code: str) -> bool:
    """Of a number format. A sign in quotes or after a backslash multiplies nothing."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", code) if code else number in (9, 10)


def percent(value: float, decimal: str) -> str:
    return f"{100 * value:.15g}%".replace(".", decimal)


def copy_as_shown(book: ZipFile, file: IO[bytes], decimal: str) -> dict[str, Survey]:
    """Gives the survey of each sheet, by its name."""
    if sum(member.file_size for member in book.infolist()) > MAX_UNPACKED:
        raise InputError(f"unpacked, the workbook is over the limit of {MAX_UNPACKED / 1e9:g} GB.")
    sheets, styles = sheet_names(book), percent_styles(book)
    surveys: dict[str, Survey] = {}
    # A program that writes formulas, and gives 0 for each, asks for them to be run on opening.
    is_stale = bool(re.search(rb'fullCalcOnLoad="(1|true)', member(book, "xl/workbook.xml")))
    with ZipFile(file, "w") as copy:
        for name in book.namelist():
            survey = Survey()
            if sheet := sheets.get(PurePosixPath(name).parts[-2:]):
                surveys[sheet] = survey
            with book.open(name) as old, copy.open(name, "w", force_zip64=True) as new:
                if sheet and name.endswith(".bin"):
                    new.write(edit_xlsb(old.read(), survey, styles, decimal))
                    continue
                for xml in blocks(old):
                    for pattern, replacement in (
                        EDITS.items() if sheet or name == "content.xml" else ()
                    ):
                        xml = re.sub(pattern, replacement, xml)
                    if name == "content.xml":
                        xml = edit_ods(xml, surveys, decimal)
                    elif sheet:
                        survey.add(xml)
                        xml = edit_xlsx(xml, survey, styles, is_stale, decimal)
                    new.write(xml)
    return surveys


def member(book: ZipFile, name: str) -> bytes:
    return book.read(name) if name in book.namelist() else b""


def elements(book: ZipFile, name: str, path: str) -> list[ElementTree.Element]:
    return ElementTree.fromstring(member(book, name) or b"<none/>").findall(path)


def blocks(file: IO[bytes]) -> Iterator[bytes]:
    """No row is cut."""
    xml = b""
    while (block := file.read(BLOCK)) or xml:
        xml += block
        end = (xml.rfind(b"row>") + 1 if block else 0) or len(xml)
        yield xml[:end]
        xml = xml[end:]


def sheet_names(book: ZipFile) -> dict[tuple[str, ...], str]:
    """For the folder and the name of each sheet's file."""
    names = {
        link: sheet.get("name", "")
        for sheet in elements(book, "xl/workbook.xml", ".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }
    for kind, body, _ in records(member(book, "xl/workbook.bin")):
        if kind == SHEET:
            link = wide_text(body[8:])
            names[link] = wide_text(body[12 + 2 * len(link) :])
    return {
        PurePosixPath(link.get("Target", "")).parts[-2:]: names.get(link.get("Id", ""), "")
        for suffix in ("xml", "bin")
        for link in elements(book, f"xl/_rels/workbook.{suffix}.rels", "*")
    }


def percent_styles(book: ZipFile) -> set[int]:
    formats = elements(book, "xl/styles.xml", "{*}numFmts/*")
    codes = {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in formats}
    used = [int(xf.get("numFmtId", 0)) for xf in elements(book, "xl/styles.xml", "{*}cellXfs/*")]
    for kind, body, _ in records(member(book, "xl/styles.bin")):
        if kind == FORMAT:
            codes[int.from_bytes(body[:2], "little")] = wide_text(body[2:])
        elif kind == CELL_STYLES:  # Those before it are named styles.
            used.clear()
        elif kind == STYLE:
            used.append(int.from_bytes(body[2:4], "little"))
    return {style for style, number in enumerate(used) if is_percent(number, codes.get(number, ""))}


def edit_xlsx(xml: bytes, survey: Survey, styles: set[int], is_stale: bool, decimal: str) -> bytes:
    def as_text(cell: re.Match[bytes], text: str) -> bytes:
        prefix, place = cell[1][:-1].decode(), (cell[2] + cell[3]).decode()
        return f'<{prefix}c r="{place}" t="str"><{prefix}v>{text}</{prefix}v></{prefix}c>'.encode()

    def formula(cell: re.Match[bytes]) -> bytes:
        is_zero = is_stale and cell[6] in (b"0", b"0.0") and cell[2] not in survey.calculated
        is_given = cell[6] or (cell[5] and b"str" in cell[4].lower())  # Empty text is a result.
        return cell[0] if is_given and not is_zero else as_text(cell, NO_RESULT)

    def share(cell: re.Match[bytes]) -> bytes:
        is_number = cell[6] and not re.search(rb' t="[^n]', cell[4])
        return as_text(cell, percent(float(cell[6]), decimal)) if is_number else cell[0]

    if re.search(rb"[<:]f[ >/]", xml):
        formulas = re.compile(XLSX_CELL % (b"", b""))
        if is_stale:
            results = ((cell[2], cell[6]) for cell in formulas.finditer(xml))
            survey.calculated |= {
                c for c, result in results if result not in (None, b"", b"0", b"0.0")
            }
        xml = formulas.sub(formula, xml)
    if styles:
        styled = rb'[^>/]* s="(?:%b)"' % "|".join(map(str, styles)).encode()
        xml = re.sub(XLSX_CELL % (styled, b"?"), share, xml)
    return xml


def edit_ods(xml: bytes, surveys: dict[str, Survey], decimal: str) -> bytes:
    def share(cell: re.Match[bytes]) -> bytes:
        def shown(value: re.Match[bytes]) -> bytes:
            return b'office:string-value="%b"' % percent(float(value[1]), decimal).encode()

        return re.sub(rb'office:value="(.*?)"', shown, cell[0]).replace(b"percentage", b"string")

    for top in re.findall(rb"(?s)<table:table .*?<table:table-row", xml):
        name, place = unescape(top.split(b'table:name="')[-1].split(b'"')[0].decode()), 0
        hidden = surveys.setdefault(name, Survey()).hidden
        for column in re.findall(rb"<table:table-column\b(?!-)[^>/]*", top):
            n = min(int([*re.findall(rb'repeated="(\d+)', column), 1][0]), 2**14)
            hidden.update(range(place, place + n) if b'"collapse"' in column else ())
            place += n
    return ODS_PERCENT.sub(share, xml)


def records(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Of an .xlsb: each one's kind, its body, and the whole. Kind and size take 7 bits a byte."""
    at = 0
    while at < len(data):
        start, numbers = at, [0, 0]
        for k in (0, 1):
            for shift in range(0, 28, 7):
                [byte], at = struct.unpack_from("B", data, at), at + 1
                numbers[k] |= (byte & 127) << shift
                if byte < 128:
                    break
        yield numbers[0], data[at : at + numbers[1]], data[start : at + numbers[1]]
        at += numbers[1]


def wide_text(data: bytes) -> str:
    return data[4 : 4 + 2 * int.from_bytes(data[:4], "little")].decode("utf-16-le", "replace")


def edit_xlsb(data: bytes, survey: Survey, styles: set[int], decimal: str) -> bytearray:
    edited = bytearray()
    for kind, body, whole in records(data):
        text = ""
        if kind in (ERROR, FORMULA_ERROR):
            text = xlrd.error_text_from_code.get(body[8], "#ERROR!")
        elif kind in (PACKED, REAL, FORMULA_REAL) and int.from_bytes(body[4:7], "little") in styles:
            is_packed = kind == PACKED
            value = unpack_RK(body[8:]) if is_packed else struct.unpack_from("<d", body, 8)[0]
            text = percent(value, decimal)
        elif kind == COLUMNS and body[16] & 1:
            first, last = struct.unpack_from("<II", body)
            survey.hidden.update(range(first, min(last + 1, 2**14)))
        if text:
            body = body[:8] + struct.pack("<I", len(text)) + text.encode("utf-16-le")
        edited += bytes([STRING, len(body)]) + body if text else whole
    return edited


def xls_as_shown(path: Path, name: str, decimal: str) -> tuple[dict[int, dict[int, str]], Survey]:
    """An .xls is no archive, but a library knows it. Gives the text of cells, by row and column."""
    lenient = {"logfile": io.StringIO(), "ignore_workbook_corruption": True, "ragged_rows": True}
    with xlrd.open_workbook(path, on_demand=True, formatting_info=True, **lenient) as book:
        sheet = book.sheet_by_name(name)
    codes = {number: each.format_str or "" for number, each in book.format_map.items()}
    used = enumerate(style.format_key for style in book.xf_list)
    styles = {style for style, number in used if is_percent(number, codes.get(number, ""))}
    texts: dict[int, dict[int, str]] = {}
    survey = Survey(hidden={j for j, column in sheet.colinfo_map.items() if column.hidden})
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_ERROR:
                text = xlrd.error_text_from_code[sheet.cell_value(row, column)]
            elif kind == xlrd.XL_CELL_NUMBER and sheet.cell_xf_index(row, column) in styles:
                text = percent(sheet.cell_value(row, column), decimal)
            else:
                if kind == xlrd.XL_CELL_TEXT and not sheet.cell_value(row, column):
                    survey.textless.add(column)
                continue
            texts.setdefault(row, {})[column] = text
    return texts, survey
