"""An open table, whatever its format: its columns' names, and its cells in chunks."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from statistics import fmean

import numpy as np
import pandas as pd
import pyarrow as pa

from ocgp.cells.text import key, listing
from ocgp.errors import InputError, option
from wrongcells.tables.header import Head, find_header
from wrongcells.tables.numbers import GAP_WORDS, marks_of, own_gaps
from wrongcells.tables.options import Options
from wrongcells.tables.rows import Body, Ledger, Numbered

MAX_COLUMNS = 20_000
UNNAMED = re.compile(r"column \d+")  # what a column without a name is called
CHUNK_CELLS, CHUNK_BYTES = 500_000, 100_000_000
PIECE_CELLS = 4000  # So few of Python's strings stay in the processor's cache.


@dataclass
class Source:
    """Its rows can be read once."""

    names: list[str]
    # Given the columns' positions and the rows in a chunk. Text stays text; an empty cell is "".
    batches: Callable[[list[int], int], Iterator[list[pa.Array]]]
    # Rows, counted quickly and no further than the given number. It may err on the low side.
    count: Callable[[int], int] = lambda _: 0
    # The bytes of each column's text, given their positions, if the format tells them beforehand.
    weigh: Callable[[list[int]], list[int]] = lambda positions: [0] * len(positions)
    unused: Collection[str] = ()  # the options that mean nothing to this format
    remarks: list[str] = field(default_factory=list)
    ledger: Ledger = field(default_factory=Ledger)
    units: list[list[str]] = field(default_factory=list)  # the lines that will be skipped as such
    unchecked: list[str] = field(default_factory=list)  # what else the file holds, and the cure
    hidden: set[str] = field(default_factory=set)  # the columns that a workbook does not show
    fractions: set[str] = field(default_factory=set)  # Here a workbook's 30% is wanted as 0.3.
    finish: Callable[[str, pa.Array], pa.Array] = lambda _, cells: cells  # a column of a chunk

    def __post_init__(self) -> None:
        if len(self.names) > MAX_COLUMNS:
            raise InputError(f"{len(self.names):,} columns are over the limit of {MAX_COLUMNS:,}.")
        given = [" ".join(n.split()) or f"column {i + 1}" for i, n in enumerate(self.names)]
        self.names = distinct(given)
        self.positions = {name: i for i, name in enumerate(self.names)}
        if new := [name for name, old in zip(self.names, given, strict=True) if name != old]:
            self.remarks.append(f"Names repeat, so the later columns are {listing(new, 10)}.")

    def chunks(self, names: Sequence[str], cells: int = CHUNK_CELLS) -> Iterator[pa.Table]:
        size = max(cells // len(self.names), 100)
        for columns in self.batches([self.positions[name] for name in names], size):
            yield pa.table(list(map(self.finish, names, columns)), names=list(names))

    def sizes(self, names: Collection[str]) -> dict[str, int]:
        return dict(zip(names, self.weigh([self.positions[name] for name in names]), strict=True))

    def unit_words(self) -> list[str]:
        return sorted(set(map(key, chain.from_iterable(self.units))))

    def doubtful(self) -> pd.DataFrame:
        """The skipped lines that may be rows, by their numbers. Complete once all rows are read."""
        width = len(self.names)
        lines = self.ledger.doubtful
        rows = [[*cells[:width], *[""] * (width - len(cells))] for cells in lines]
        return pd.DataFrame(rows, list(lines.values()), self.names if rows else [], dtype="str")

    def notes(self) -> list[str]:
        """Complete once all rows are read."""
        return [*self.remarks, *self.unchecked, *self.ledger.notes()]


def distinct(names: list[str]) -> list[str]:
    """x, x.1, x.2, as pandas names them, so that a model serves a DataFrame of the same file."""
    written, last, found = set(map(key, names)), dict[str, int](), []
    for name in names:
        n = last[key(name)] + 1 if key(name) in last else 0
        while n and key(f"{name}.{n}") in written:
            n += 1
        last[key(name)] = n
        found.append(f"{name}.{n}" if n else name)
    return found


def fitting(n_rows: int, row_bytes: float) -> int:
    """The rows in a chunk: fewer, if they are long."""
    return max(1, min(n_rows, int(CHUNK_BYTES / (row_bytes + 1))))


def in_pieces(rows: Iterator[list[str]], n_rows: int) -> Iterator[pa.Array]:
    while cells := list(chain.from_iterable(islice(rows, n_rows))):
        yield pa.array(cells, pa.string())


def of_records(
    found: Numbered, head: Head, options: Options, expected: Collection[str], ledger: Ledger
) -> Source:
    """The table in the lines of a text or the rows of a sheet."""
    header = find_header(head, options, expected)
    width = len(header.cells)

    def batches(positions: list[int], size: int) -> Iterator[list[pa.Array]]:
        def columns(cells: pa.Array, places: Iterable[int]) -> list[pa.Array]:
            return [cells.take(np.arange(i, len(cells), width)) for i in places]

        body, first = Body(head, header, source.units, ledger), pa.array([], pa.string())
        rows = body.rows(found)
        size = fitting(size, fmean(len("".join(record.cells)) for record in head.records))
        while pieces := list(in_pieces(islice(rows, size), PIECE_CELLS // width + 1)):
            cells = pa.concat_arrays(pieces)
            first = first or cells
            yield columns(cells, positions)
        above = columns(first, range(width if body.foot else 0))
        for cells in in_pieces(body.last_rows(above, marks_of(options)), size):
            yield columns(cells, positions)

    source = Source(header.cells, batches, ledger=ledger)
    source.units = head.units(header, [*own_gaps(options), *GAP_WORDS])
    if (above := (options.header_line or 1) - 1) > 0:
        lines = f"{above} line{'s' * (above > 1)}"
        source.remarks.append(f"Skipped the {lines} above {option('header_line')}.")
    if not (options.names or options.header_line) and head.numerals(header.cells):
        source.remarks.append(
            f"Took the numbers in line {header.first} for the header. "
            f"If the file has none, give {option('names')}."
        )
    if header.has_row_names:
        source.remarks.append(
            "The header is one name short, so 'column 1' is taken for row names, as R writes them."
        )
    return source
