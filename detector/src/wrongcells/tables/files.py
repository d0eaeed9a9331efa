"""Open a table: tell its format by its first bytes, and read it here if it is delimited text."""

import bz2
import csv
import gzip
import io
import lzma
import re
import struct
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import pyarrow as pa
from python_calamine import CalamineError, PasswordError
from xlrd import XLRDError

from ocgp.cells.text import quoted
from ocgp.errors import InputError, option
from wrongcells.tables.header import HEAD_LINES, split_head
from wrongcells.tables.options import Options
from wrongcells.tables.parquet import open_parquet
from wrongcells.tables.rows import MAX_LINE, Ledger, numbered
from wrongcells.tables.source import CHUNK_CELLS, Source, of_records
from wrongcells.tables.workbook import open_workbook

__all__ = ["CHUNK_CELLS", "Source", "naming", "open_table"]

PARQUET, ZIP, XLS = b"PAR1\x15", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
COMPRESSED: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
OTHER_FORMATS = {
    *(".arff", ".json", ".jsonl", ".xml", ".html", ".pdf", ".docx", ".numbers", ".feather", ".orc"),
    *(".npy", ".npz", ".mat", ".h5", ".pkl", ".sav", ".dta", ".rds", ".sas7bdat", ".db", ".sqlite"),
    *(".tar", ".tgz", ".7z", ".rar", ".zst"),
}
MARKUP = re.compile(r"(?i)\s*(<(\?xml|!doctype|html|head|meta|style|table|div)\b|mime-version:)")
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, BadZipFile, CalamineError, XLRDError, ParseError)


@contextmanager
def naming(path: str | PathLike[str], options: Options) -> Iterator[None]:
    """Turn whatever goes wrong with a file into a message that names it."""
    try:
        yield
    except UnicodeError as error:
        is_no_book = "it is no workbook, and " * str(path).lower().endswith(WORKBOOKS)
        raise InputError(
            f"{path}: {is_no_book}the text is not {options.encoding or 'UTF-8'} ({error}). "
            f"Set {option('encoding')}, for example to cp1252 or utf-16."
        ) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    except MemoryError:
        raise InputError(f"{path}: the table does not fit in memory. Take a sample.") from None
    except PasswordError:
        raise InputError(f"{path}: it has a password. Save a copy without one.") from None
    except (*DAMAGE, csv.Error, struct.error, pa.ArrowException) as error:
        raise InputError(f"{path}: it is damaged, or holds no table ({error}).") from None


@contextmanager
def open_table(
    path: str | PathLike[str], options: Options, expected: Collection[str] = ()
) -> Iterator[Source]:
    """`expected` names columns that the table should have, which helps to find its header."""
    path = Path(path)
    kind = Path(re.sub(r"\.(gz|bz2|xz|zip)$", "", path.name.lower())).suffix
    if kind in OTHER_FORMATS:
        raise other_format(kind[1:].upper())
    with ExitStack() as stack:
        raw = None if path.is_dir() else stack.enter_context(path.open("rb"))
        start = raw.peek() if raw else b""
        archive = stack.enter_context(ZipFile(path)) if start.startswith(ZIP) else None
        is_book = archive and {"[Content_Types].xml", "content.xml"} & set(archive.namelist())
        if raw is None or start.startswith(PARQUET) or path.suffix.lower() in (".parquet", ".pq"):
            yield open_parquet(path)
        elif is_book or start.startswith(XLS):
            yield open_workbook(path, archive, options, expected)
        else:
            yield open_text(path, stack.enter_context(unpacked(raw)), options, expected)


def other_format(name: str) -> InputError:
    return InputError(
        f"this format ({name}) cannot be read. Save the table as CSV, TSV, Parquet or .xlsx."
    )


def unpacked(raw: io.BufferedReader) -> IO[bytes]:
    start = raw.peek()
    if start.startswith(ZIP):
        archive = ZipFile(raw)
        names = [n for n in archive.namelist() if n[-1] != "/" and "__MACOSX" not in n]
        if len(names) != 1:
            raise InputError(f"the archive must hold one file, and holds {len(names)}.")
        try:
            return archive.open(names[0])
        except RuntimeError as error:  # a password, or a rare kind of compression
            raise InputError(f"{error}. Unpack it first.") from None
    return next((unpack(raw) for sign, unpack in COMPRESSED.items() if re.match(sign, start)), raw)


def lines_of(file: IO[bytes], encoding: str | None) -> Iterator[str]:
    if file.peek(8).startswith((PARQUET, ZIP, XLS)):  # type: ignore[attr-defined]
        raise InputError("only text is read from a compressed file. Unpack it first.")
    try:
        text = io.TextIOWrapper(file, encoding or "utf-8")
    except LookupError:
        raise InputError(f"there is no {option('encoding')} {quoted(encoding)}.") from None
    line = text.readline(MAX_LINE).lstrip("\ufeff")
    if line.count("\0") > len(line) / 3:  # as in UTF-16
        raise UnicodeError("it holds zero bytes")
    if MARKUP.match(line):  # Many programs export a web page, and call it .xls.
        raise other_format("HTML or XML")
    number = 1
    while line:
        if len(line) >= MAX_LINE - 1:
            raise InputError(f"line {number} is over the limit of {MAX_LINE:,} characters.")
        yield line
        line, number = text.readline(MAX_LINE), number + 1


def open_text(path: Path, file: IO[bytes], options: Options, expected: Collection[str]) -> Source:
    def count(most: int) -> int:
        with path.open("rb") as raw, unpacked(raw) as again:
            # A line with half of the separators may be half of a row, so it does not count.
            half, sep = (head.width - 1) / 2, head.sep[0]
            lines = lines_of(again, options.encoding)
            rows = (1 for line in lines if line.count(sep) > half and line.strip(sep + " \n"))
            return sum(islice(rows, most + HEAD_LINES)) - HEAD_LINES

    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    before = (options.header_line or 1) - 1
    lines, first = islice(lines_of(file, options.encoding), before, None), list[str]()
    while len(first) < HEAD_LINES and sum(map(len, first)) < MAX_LINE and (line := next(lines, "")):
        first.append(line)
    if before and not first:
        raise InputError(f"the file ends above the {option('header_line')}, {before + 1}.")
    head, ledger = split_head(first, before, options, expected), Ledger()
    found = numbered(chain(first, lines), head, before, ledger)
    source = of_records(found, head, options, expected, ledger)
    source.unused = ("sheet",)
    if path.is_file():  # A pipe can be read only once.
        source.count = count
    return source
