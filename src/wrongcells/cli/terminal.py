"""Wrong cells, unusual rows and a summary, as text for a person to read."""

import shutil
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import pyarrow as pa

from wrongcells.cli.console import printable
from wrongcells.cli.lines import own_columns
from wrongcells.tables.cells import as_text

MOST = 20
ID_WIDTH = 24


def percent(share: float) -> str:
    return f"{100 * share:.{3 if share > 0.1 else 2}g}%"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


@dataclass
class Counts:
    rows: int = 0
    wrong_cells: int = 0
    wrong_rows: int = 0
    unusual: int = 0  # rows past the threshold, with no wrong cell

    @property
    def flagged(self) -> int:
        return self.wrong_rows + self.unusual

    def summary(self, rate: float | None, has_model: bool) -> str:
        """Without a rate, only wrong cells were sought."""
        line, wrong = f"Flagged {self.flagged:,} of {counted(self.rows, 'row')}", "nothing is wrong"
        if self.wrong_cells:
            wrong = (
                f"{counted(self.wrong_cells, 'wrong cell')} in {counted(self.wrong_rows, 'row')}"
            )
        if rate is None:
            return f"{line}: {wrong}."
        found = f"{wrong}, and {counted(self.unusual, 'row')} only unusual"
        if not has_model:  # The threshold comes from these very rows, so their count shows little.
            return f"{line}: {found}, at a rate of {percent(rate)}."
        share = percent(self.flagged / self.rows)
        return f"{line} ({share}): {found}; among normal rows, expect up to about {percent(rate)}."


def print_rows(rows: Sequence[Sequence[str]], widths: Sequence[int]) -> None:
    """The last cell of each row is a sentence. On a terminal, it wraps under itself."""
    indent = sum(widths) + 2 * len(widths)
    room = max(shutil.get_terminal_size((10_000, 0)).columns - indent, 40)
    for *cells, sentence in rows:
        start = "".join(f"{cell:>{width}}  " for cell, width in zip(cells, widths, strict=True))
        print((start + ("\n" + " " * indent).join(textwrap.wrap(sentence, room))).rstrip())


def show(tables: Iterator[pa.Table], n_rows: int, modelled: Collection[str], title: str) -> None:
    """The first column that the model did not use goes with each row; it is most often an id."""
    if not n_rows:
        return
    first, n_shown = next(tables), 0
    names = [name for name in own_columns(first)[:3] if name not in modelled][:1]

    def short(cell: object) -> str:
        text = printable(cell or "")
        return text if len(text) <= ID_WIDTH else text[: ID_WIDTH - 1] + "…"

    def lines(table: pa.Table) -> list[list[str]]:
        columns = [
            map(str, table["row"].to_pylist()),
            *(map(short, as_text(table[name]).to_pylist()) for name in names),
            (printable(reason or "not flagged") for reason in table["reason"].to_pylist()),
        ]
        return [list(row) for row in zip(*columns, strict=True)]

    top = [["row", *map(short, names), title], *lines(first[:1000])]
    if names and all(row[0] == row[1] for row in top[1:]):  # It only numbers the rows.
        names, top = [], [[row[0], row[2]] for row in top]
    widths = [max(map(len, column)) for column in zip(*top, strict=True)][:-1]
    print_rows(top[:1], widths)
    for table in chain([first], tables):
        print_rows(lines(table), widths)
        n_shown += len(table)
    if n_rows > n_shown:
        print(f"... and {n_rows - n_shown:,} more, which -o writes to a file.")
    print()
