"""Account for each line under the header: it is a row, or a note names it."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ocgp.cells.numbers import Marks, read_numbers
from ocgp.cells.spelling import number_and_unit
from ocgp.cells.text import key
from ocgp.errors import InputError, option
from wrongcells.tables.doubts import are_units, is_note
from wrongcells.tables.header import ALIGNED, Head, Record, filled, is_prose, is_word, records

MAX_LINE = 50_000_000  # characters
MAX_FOOT = 100  # lines
SHOWN = 5
MEANS = {"average", "mean"}
TOTALS = {"total", "totals", "total:", "grand total", "sum", *MEANS}
NEAR = 0.05  # A total may be rounded or a little stale, and that of a long table is estimated.
ABOVE = "Skipped {}, above the table. If the header is elsewhere, set {header_line}."
UNITS = "Skipped {}: words over columns of numbers, taken for units."
AGAIN = "Skipped {}: the header again."
EMPTY = "Skipped {}: empty."
REMARK = "Skipped {}: a remark, with no other cell."
FOOTNOTE = "Skipped {}: a footnote, under the table."
TOTAL = "Skipped {}: the totals."
SHORT = "Too few cells in {}; those at the end are read as gaps."
SPANS = "A cell in quotes runs on below {}. If the quotes are stray, they hide rows."
CODE = re.compile(r"(?!end$|eof$)\w[\w.@/-]*")  # such as an id, and unlike a remark

Numbered = Iterable[tuple[int, list[str]]]  # each record's first line, and its cells


class Ledger:
    """The lines that were no plain rows. It keeps the first few of each kind, and a count."""

    def __init__(self) -> None:
        self.lines: dict[str, list[int]] = defaultdict(list)
        self.counts: dict[str, int] = defaultdict(int)
        self.blanks: list[int] = []  # rows, from 0, that only hold the place of an empty one
        self.doubtful: dict[tuple[str, ...], int] = {}  # skipped lines that may be rows: the first

    def add(self, note: str, line: int) -> None:
        self.counts[note] += 1
        if self.counts[note] <= SHOWN:
            self.lines[note].append(line)

    def doubt(self, cells: list[str], line: int) -> None:
        self.doubtful.setdefault(tuple(cells), line)

    def notes(self) -> list[str]:
        def named(lines: list[int], count: int) -> str:
            more = f" and {count - SHOWN:,} more" * (count > SHOWN)
            return f"line{'s' * (count > 1)} {', '.join(map(str, lines))}{more}"

        return [
            note.format(named(self.lines[note], n), header_line=option("header_line"))
            for note, n in self.counts.items()
        ]


def is_row(line: str, head: Head, is_inner: bool) -> bool:
    """Whether a line would pass for a row. Unless it is inside quotes, it may be half of one."""
    cells = [cell.strip(' "\n') for cell in line.split(None if head.sep == ALIGNED else head.sep)]
    numbers = [cells[i] for i in head.numeric if i < len(cells)]
    if any(is_word(cell) and not cell[0].isdigit() for cell in numbers):
        return False
    if head.width == 1:
        return bool(numbers) or cells in head.rows
    if is_prose(line, head.sep, len(cells)) and not head.records[-1].is_prose:
        return False
    n_like = len(head.numerals(cells)) + sum(c in head.values[i] for i, c in enumerate(cells))
    is_short_row = n_like > 1 or (bool(head.numerals(cells)) and len(cells) > head.width / 2)
    return len(cells) >= head.width or (is_inner and is_short_row)


def numbered(lines: Iterable[str], head: Head, before: int, ledger: Ledger) -> Numbered:
    """Cut lines into records, and let no stray quote swallow a row."""
    lines, waiting, taken = iter(lines), list[str](), list[str]()

    def feed() -> Iterator[str]:
        while line := waiting.pop() if waiting else next(lines, ""):
            taken.append(line)
            yield line

    number, sep, reader = before + 1, head.sep, records(feed(), head.sep)
    try:
        for line in lines:
            if not ('"' in line or sep == ALIGNED or line[0] == " " or sep + " " in line):
                text = line.removesuffix("\n")
                yield number, text.split(sep) if text else []  # as the reader does, but faster
                number += 1
                continue
            waiting.append(line)
            cells = next(reader)
            if len(taken) > 1:
                list(records((line.replace('" ', '"') for line in taken), head.sep, strict=True))
                first, *inner, last = taken
                n_rows = is_row(first, head, False) + sum(is_row(t, head, True) for t in inner)
                n_rows += is_row(last, head, False) or is_row(last.partition('"')[0], head, True)
                if n_rows + (len(cells) != head.width) > 1:
                    raise csv.Error
                ledger.add(SPANS, number)
            yield number, cells
            number += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f"a quote in line {number} is not closed, and would swallow the rows below it. "
            'Remove it, or write the cell as in "5"" pipe".'
        ) from None


class Waiting(NamedTuple):
    line: int
    cells: list[str]
    n_empty: int  # rows right above it
    note: str  # what it is, unless a row follows
    is_plain: bool  # that it is a note


class Body:
    """The rows, each with a cell for every column. An empty one above others keeps its place."""

    def __init__(self, head: Head, header: Record, units: list[list[str]], ledger: Ledger) -> None:
        self.head, self.header, self.units, self.ledger = head, header, units, ledger
        self.names = [key(name) for name in header.cells]
        self.foot: list[Waiting] = []  # Totals and footnotes: if a row follows, they are rows.
        self.n_rows = 0
        self.empty_line = 0  # the first under the header

    def rows(self, found: Numbered) -> Iterator[list[str]]:
        head, header, ledger, foot = self.head, self.header, self.ledger, self.foot
        openings = {*self.names, *(key(cells[0]) for cells in self.units), *TOTALS, ""}
        totals = set(TOTALS if head.numeric else ())  # A word that starts two rows is a category.
        width, n_empty, is_apart = len(self.names), 0, False
        noted = 0  # the last line that was empty, or plainly a note
        for line, cells in found:
            if line <= header.last:
                if line < header.first:
                    ledger.add(ABOVE, line)
                continue
            opening = key(cells[0].lstrip("\ufeff")) if cells else ""
            is_whole = len(cells) == width and cells[-1]
            if is_whole and opening not in openings and not (foot or is_apart):
                self.n_rows += 1
                yield cells
            elif not "".join(cells).strip():
                ledger.add(EMPTY, line)
                n_empty, is_apart = n_empty + (len(cells) > 1), True
                noted = line
                self.empty_line = self.empty_line or line
                if width == len(cells) == 1:  # A blank cell in quotes, or in a sheet.
                    ledger.doubt([""], line)
            elif cells in self.units:
                ledger.add(UNITS, line)
                if not are_units(cells, head):
                    ledger.doubt(cells, line)
            elif is_header(cells, self.names, line):
                ledger.add(AGAIN, line)
            elif is_remark(cells, head):
                ledger.add(REMARK, line)
                if is_note(cells, head, noted == line - 1):
                    noted = line
                else:
                    ledger.doubt(cells, line)
            else:
                note = TOTAL if opening in totals else FOOTNOTE * is_footnote(cells, head, is_apart)
                totals.discard(opening)
                is_plain = note == TOTAL or bool(note and is_note(cells, head, noted == line - 1))
                noted = line if is_plain else noted
                foot.append(Waiting(line, cells, n_empty, note, is_plain))
                n_empty, is_apart = 0, bool(note)
                if not note or len(foot) > MAX_FOOT:
                    yield from self.release(len(foot))

    def last_rows(self, above: list[pa.Array], marks: Marks) -> Iterator[list[str]]:
        """Those that are only called Total. `above` has the columns of the first rows, or all."""
        n_rows = 0
        for k, (_, cells, _, note, _) in enumerate(self.foot, 1):
            may_be_name = note == TOTAL and 0 not in self.head.numeric
            if may_be_name and not sums_up(cells, above, self.n_rows, marks):
                n_rows = k
        yield from self.release(n_rows)
        for line, cells, _, note, is_plain in self.foot:
            self.ledger.add(note, line)
            if not is_plain:
                self.ledger.doubt(cells, line)

    def release(self, n_waiting: int) -> Iterator[list[str]]:
        for line, cells, n_empty, *_ in self.foot[:n_waiting]:
            if len(self.names) == 1 and 0 < self.empty_line < line:  # Its only cell may be blank.
                self.ledger.doubt([""], self.empty_line)
            for place in range(self.n_rows, self.n_rows + n_empty):
                self.ledger.blanks.append(place)
                yield [""] * len(self.names)
            yield padded(cells, line, self.names, self.head, self.ledger)
            self.n_rows += n_empty + 1
        del self.foot[:n_waiting]


def sums_up(cells: list[str], above: list[pa.Array], n_rows: int, marks: Marks) -> bool:
    """Whether a line has no figures, or one is its column's sum and half are sums or means."""
    found = []
    for cell, column in zip(cells, above, strict=False):
        if (figure := number_and_unit(cell, marks.decimal, marks.thousands)) and figure[0]:
            values = read_numbers(column.to_pandas(), marks, figure[1])
            total, n_known = values[np.isfinite(values)].sum(), np.isfinite(values).sum()
            wanted = [total * n_rows / max(len(values), 1), total / max(n_known, 1)]
            found.append(np.isclose(figure[0], wanted, rtol=NEAR))
    is_mean = key(cells[0]) in MEANS
    return not found or (any(f[int(is_mean)] for f in found) and fmean(map(any, found)) >= 0.5)


def padded(cells: list[str], line: int, names: list[str], head: Head, ledger: Ledger) -> list[str]:
    width = len(names)
    if filled(cells[width:]) or (len(cells) < width and head.sep == ALIGNED):
        cure = "Put quotes around a cell that holds the separator"
        cure += ", and a ? in each gap" * (head.sep == ALIGNED)
        raise InputError(f"Expected {width} fields in line {line}, saw {len(cells)}. {cure}.")
    if any(names[len(cells) :]):
        ledger.add(SHORT, line)
    return cells[:width] + [""] * (width - len(cells))


def is_header(cells: list[str], names: list[str], line: int) -> bool:
    # A byte-order mark from a second file hides the quotes of its first name.
    if key(cells[0].lstrip("\ufeff").strip('"')) not in names:
        return False
    found = filled([key(cell.lstrip("\ufeff").strip('"')) for cell in cells])
    if found != filled(names) and sorted(found) == sorted(filled(names)) and is_word(found[0]):
        raise InputError(f"line {line} is the header again, but with the columns in another order.")
    return found == filled(names)


def is_remark(cells: list[str], head: Head) -> bool:
    """Such as a footer. With empty cells after it, it might be the id of a row of gaps."""
    alone = head.width > 1 and not any(map(str.strip, cells[1:])) and is_word(cells[0])
    if len(cells) == 1:
        is_cut_short = 0 not in head.numeric and CODE.fullmatch(key(cells[0]))
        return alone and not is_cut_short and (head.width > 2 or " " in cells[0].strip())
    return alone and 0 in head.numeric and " " in cells[0].strip()


def is_footnote(cells: list[str], head: Head, is_apart: bool) -> bool:
    """Whether a line has three of the four signs of one. `is_apart`: no row is right above it."""
    n_filled = len(cells) - cells.count("")
    is_ragged = len(cells) != head.width or 2 * n_filled <= head.usually_filled
    if not (is_apart or is_ragged):
        return False
    numbers = head.numerals(cells)
    texts = [(c, head.values[i]) for i, c in enumerate(cells) if c.strip() and i not in numbers]
    if not texts or texts[0][0] in texts[0][1]:
        return False
    lacks_numbers = not numbers or (is_apart and 2 * len(numbers) < len(head.numeric))
    is_odd = any(is_wordier(text, column) for text, column in texts)
    if n_filled == 1 and is_word(word := texts[0][0].strip()) and word.isalpha():
        is_odd |= all(re.search(r"\d", cell) for cell in texts[0][1])  # under numbers or codes
    return is_apart + is_ragged + is_odd + (lacks_numbers if head.numeric else is_ragged) >= 3


def is_wordier(text: str, column: set[str]) -> bool:
    """It has more words than the column's cells, or a mark of a note that they lack."""
    most_words = max((len(cell.split()) for cell in column), default=1)
    return len(text.split()) > most_words or bool({*text} & {*":*"} - {*"".join(column)})
