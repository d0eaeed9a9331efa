"""Find the separator and the header among a file's first lines, under any title."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from statistics import fmean, median_high
from typing import Any, NamedTuple

from ocgp.cells.spelling import MISSING
from ocgp.cells.text import key, listing
from ocgp.errors import InputError, option
from wrongcells.tables.options import Options

SEPARATORS = ",;\t|"
ALIGNED = "  "  # columns lined up with any number of spaces
NO_SEPARATOR = "\x1f"  # for a file of one column
HEAD_LINES = 130  # a title of 100 lines, and enough rows to show what the data look like
SAMPLE_ROWS, SAMPLE_COLUMNS = 20, 300
NUMERAL = re.compile(r"[-+−$€£(']*[.,]?\d[-+\d.,:/ '\xa0eETZ%)]*")  # any number, date or time

PLAIN = re.compile(r"[-+−]?[\d.]+(,\d+)?")  # one number, perhaps with a decimal comma
# An error code, an id, or a word for a reading that failed.
NO_UNIT = re.compile(r"(?i)err|#\w|.*\d\d|off.?line|missing|absent|broken|fail|fault|invalid")


class Record(NamedTuple):
    cells: list[str]
    first: int  # line, from 1
    last: int
    is_prose: bool = False  # It has a space after each separator.
    has_row_names: bool = False  # It is a header, and was given an empty first cell for them.


def records(lines: Iterable[str], sep: str, strict: bool = False) -> Any:
    def doubled(line: str) -> str:
        """Quotes written as \\" are doubled instead, if only that makes the line well formed."""
        cell = rf'( *"([^"]|"")*+" *?|[^"{re.escape(sep[0])}]*+)'
        is_sound = re.compile(rf"{cell}({re.escape(sep[0])}{cell})*\n?").fullmatch
        other = re.sub(r'\\([\\"])', lambda found: found[1].replace('"', '""'), line)
        return other if is_sound(other) and not is_sound(line) else line

    lines = (doubled(line) if '\\"' in line else line for line in lines)
    if sep == ALIGNED:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=sep[0], skipinitialspace=sep != " ", strict=strict)


def is_numeral(cell: str) -> bool:
    return bool(NUMERAL.fullmatch(cell.strip()))


def has_numeral(cells: list[str]) -> bool:
    return any(map(is_numeral, cells[:SAMPLE_COLUMNS]))


def is_word(cell: str) -> bool:
    return key(cell) not in ("", *MISSING) and not is_numeral(cell)


def is_prose(line: str, sep: str, n_cells: int) -> bool:
    return sep in SEPARATORS and line.count(sep + " ") == n_cells - 1 > 0


def shape(cell: str) -> str:
    return re.sub(r"\d", "0", cell.strip().lstrip("-"))


def filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


class Head:
    """The first records of a file, and what the last of them show of the table's rows."""

    def __init__(self, found: Iterable[Record], sep: str = NO_SEPARATOR):
        self.sep = sep
        self.records = [record for record in found if filled(record.cells)]
        cut = [record.cells for record in self.records]
        end = max((i + 1 for i, cells in enumerate(cut) if has_numeral(cells)), default=0)
        if end > max(len(cut), SAMPLE_ROWS) / 2:  # The words under the last number may be notes.
            cut = cut[:end]
        self.last = last = cut[-SAMPLE_ROWS:]
        widths = Counter(len(cells) for cells in reversed(last) if len(cells) > 1)
        self.width = widths.most_common(1)[0][0] if widths else 1
        self.rows = [cells for cells in last if len(cells) == self.width]
        columns = list(zip(*self.rows, strict=True))
        self.used = [i for i, column in enumerate(columns) if filled(list(column))]
        self.numeric = [
            i
            for i in self.used[:SAMPLE_COLUMNS]
            if sum(map(is_numeral, columns[i])) >= max(1, sum(map(is_word, columns[i])))
        ]
        self.usually_filled = median_high([len(filled(cells)) for cells in cut] or [0])

    @cached_property
    def values(self) -> dict[int, set[str]]:
        """The words in each column of the rows, but for the last, which may be a footnote."""
        found: dict[int, set[str]] = defaultdict(set)
        for cells, *_ in self.records[:-1]:
            if 2 * len(filled(cells)) > self.usually_filled and (
                self.is_data(cells) or not self.numeric
            ):
                for i, cell in enumerate(cells[:SAMPLE_COLUMNS]):
                    found[i] |= {cell} if is_word(cell) else set()
        return found

    @classmethod
    def of_text(cls, lines: list[str], sep: str, before: int) -> "Head":
        def found() -> Iterator[Record]:
            reader, start = records(lines, sep), 0
            for cells in reader:
                prose = is_prose(lines[start], sep, len(cells))
                yield Record(cells, before + start + 1, before + reader.line_num, prose)
                start = reader.line_num

        return cls(found(), sep)

    def fits(self, cells: list[str]) -> bool:
        """As wide as the rows, but for empty cells at the end."""
        return len(cells) > self.used[-1] and not filled(cells[self.width :])

    def is_full(self, cells: list[str]) -> bool:
        """Unlike a title, which a spreadsheet pads with empty cells."""
        return len(filled(cells)) > len(self.used) / 2 or bool(filled(cells[self.used[-1] :]))

    def is_data(self, cells: list[str]) -> bool:
        numbers = [cells[i] for i in self.numeric if i < len(cells)]
        return any(map(is_numeral, numbers)) and not any(map(is_word, numbers))

    def numerals(self, cells: list[str]) -> list[int]:
        return [i for i in self.numeric if i < len(cells) and is_numeral(cells[i])]

    def is_spoilt_row(self, cells: list[str]) -> bool:
        """A word among fractions that are written as those below them."""
        like = [
            i
            for i in self.numerals(cells)
            if re.search(r"[.,]\d", cells[i])
            and any(shape(row[i])[-3:] == shape(cells[i])[-3:] for row in self.rows[1:])
        ]
        return not self.is_data(cells) and len(like) >= max(1, len(self.numeric) / 2)

    def is_axis(self, cells: list[str]) -> bool:
        """Numbers that name columns, such as years or wavelengths: in order, and unlike rows."""
        below = [row for row in self.rows if row is not cells]
        try:
            axis = [float(cells[i].replace(",", ".")) for i in self.numeric]
        except ValueError:
            return False
        steps = {round(b - a, 9) for a, b in pairwise(axis)}
        if not (below and steps) or min(steps) * max(steps) <= 0:
            return False
        if steps == {1} and (1900 < axis[0] < 2100 or (axis[0] == 0 and len(axis) > 2)):
            return True
        unlike = [shape(cells[i]) not in {shape(row[i]) for row in below} for i in self.numeric]
        return len(axis) > (2 if len(steps) == 1 else 4) and fmean(unlike) > 0.5

    def header(self, expected: Collection[str]) -> Record | None:
        """The likeliest of the records above the first row of data."""
        full = [record for record in self.records if self.is_full(record.cells)]
        lines = {record.first for record in self.records}
        # A title can look like a small table. Then an empty line and a line of words end it.
        for i, (cells, line, *_) in enumerate(full[: len(full) // 2]):
            follows_gap = i and line - 1 not in lines and full[i - 1].last < line - 1
            if follows_gap and self.numeric and self.fits(cells) and all(map(is_word, cells)):
                others = {cell for record in full if record.first != line for cell in record.cells}
                if not others & set(cells) and not any(matches(r, expected) for r in full[:i]):
                    full = full[i:]
                    break
        fitting = [record for record in full if self.fits(record.cells)]
        start = next((r for r in fitting if self.is_data(r.cells)), None)
        if start is None:  # Nothing but text, so only the width tells.
            plain = [record for record in fitting if not record.is_prose] or fitting
            above = [r for r in full if not plain or r.first <= plain[0].first]
        else:
            above = [record for record in full if record.first < start.first]
            if not any(self.fits(record.cells) for record in above) and (
                matches(start, expected) or self.is_axis(start.cells)
            ):
                above.append(start)
        if expected and not any(matches(record, expected) for record in above):
            above += [r for r in fitting if matches(r, expected) and not self.is_data(r.cells)][:1]

        def likelihood(record: Record) -> tuple[int, ...]:
            words = {cell for cell in record.cells[:SAMPLE_COLUMNS] if not is_numeral(cell)}
            return (
                matches(record, expected),
                self.fits(record.cells),
                not record.is_prose,
                len(filled(list(words))) + (not record.cells[0].strip()),  # an unnamed index
                record.last + 1 in lines,  # An empty line often follows a title.
            )

        return max(above, key=likelihood, default=None)

    def clarity(self) -> float:
        """The share of the lines that the separator cuts into cells with no other separator."""
        cells = [cell for row in self.rows for cell in row[:SAMPLE_COLUMNS]]
        pure = [is_numeral(cell) or not set(cell) & set(SEPARATORS) for cell in cells]
        return fmean(len(cells) > 1 for cells in self.last) * (0.2 + fmean(pure))

    def units(self, header: Record, gaps: Collection[str]) -> list[list[str]]:
        """Lines right under the header that have words where the rows have numbers."""
        found = []
        below = [record for record in self.records if record.first > header.last]
        for record in below[:3]:
            cells, rows = record.cells, [r.cells for r in below if r.cells != record.cells]
            words = [i for i, cell in enumerate(cells) if is_word(cell) and key(cell) not in gaps]
            if (
                any(is_numeral(cell) or NO_UNIT.match(cell) for cell in cells)
                or not set(words) & set(self.numeric)
                or any(row[i : i + 1] == [cells[i]] for row in rows for i in words)
            ):
                break
            found.append(cells)
        return found


def matches(record: Record, expected: Collection[str]) -> int:
    return len(set(map(key, record.cells)) & set(map(key, expected)))


def split_head(lines: list[str], before: int, options: Options, expected: Collection[str]) -> Head:
    """The lines, as the likeliest separator cuts them."""

    def likelihood(head: Head) -> tuple[float, ...]:
        if options.names:
            return head.width == len(options.names), head.clarity()
        header = head.records[0] if options.header_line else head.header(expected)
        return matches(header, expected) if header else 0, head.clarity() + 0.1 * bool(header)

    def heads(separators: Iterable[str]) -> list[Head]:
        cut = (Head.of_text(lines, sep, before) for sep in separators)
        return [head for head in cut if head.width > 1]

    one_column = Head.of_text(lines, NO_SEPARATOR, before)
    if not one_column.records:
        raise InputError("the file is empty.")
    if options.sep not in (None, " "):
        return Head.of_text(lines, str(options.sep), before)
    # One column may have commas too: in its numbers, in a few of its cells, or in its title.
    alone = one_column.header(expected)
    if len(options.names) == 1 or (
        alone and one_column.numeric and not set(alone.cells[0]) & set(SEPARATORS + " ")
        and (options.decimal == "," or one_column.records[0] is alone)
    ):  # fmt: skip
        return one_column
    words = [r.cells[0] for r in one_column.records if not PLAIN.fullmatch(r.cells[0].strip())]
    parting = r"[;\t|]|,\S" if options.decimal == "," else r"[;\t|,]"
    if (
        alone and (matches(alone, expected) or not (expected or options.names))
        and len(words) <= len(one_column.records) / 2 and not re.search(parting, " ".join(words))
    ):  # fmt: skip
        return one_column
    marked = [] if options.sep else heads(SEPARATORS)
    best = max(marked, key=likelihood, default=None)
    has_header = best and (options.names or options.header_line or best.header(expected))
    if best and has_header and (best.clarity() > 0.5 or likelihood(best)[0]):
        return best
    spaced = [head for head in heads([ALIGNED, " "]) if head.numeric or options.sep]
    spaced = [head for head in spaced if len(head.rows) > min(len(head.records), SAMPLE_ROWS) / 2]
    spaced = [head for head in spaced if not best or head.header(expected) or options.names]
    if spaced and not (alone and matches(alone, expected)):
        return max(spaced, key=lambda head: len(head.rows))
    return best if best and best.clarity() > 0.15 else one_column


def find_header(head: Head, options: Options, expected: Collection[str]) -> Record:
    """The header. With `names`, it is an empty stretch of lines just above the first row."""
    if not head.records:
        raise InputError("the file is empty.")
    if options.names:
        names = list(map(str, options.names))
        if options.header_line:
            return head.records[0]._replace(cells=names)
        for cells, line, *_ in head.records:
            fits = len(cells) >= len(names) and not filled(cells[len(names) :])
            if fits and (head.is_full(cells) or head.is_data(cells)):
                return Record(names, line, line - 1)
        raise InputError(f"no line has a cell for each of the {len(names)} {option('names')}.")
    header = head.records[0] if options.header_line else head.header(expected)
    is_known = options.header_line or (header and matches(header, expected))
    if header is None or (not is_known and head.is_spoilt_row(header.cells)):
        first = header or next(record for record in head.records if head.is_full(record.cells))
        raise InputError(
            f"line {first.first} looks like data: {listing(first.cells, 6)}. If the file has no "
            f"header, give {option('names')}; if that is the header, set "
            f"{option('header_line', first.first)}."
        )
    below = [r.cells for r in head.records if r.first > header.last and len(r.cells) == head.width]
    if not below or head.fits(header.cells):
        return header
    starts = {cells[0] for cells in below if not re.fullmatch(r"-?\d*[.,]\d+", cells[0])}
    if head.width == len(header.cells) + 1 and len(starts) == len(below) > 1:
        return header._replace(cells=["", *header.cells], has_row_names=True)
    if filled(below[0][len(header.cells) :]):
        raise InputError(
            f"the header in line {header.first} has {len(header.cells)} cells, and the rows have "
            f"{head.width}. Name every column there, or set {option('header_line', header.first)} "
            f"and give {head.width} {option('names')}."
        )
    return header
