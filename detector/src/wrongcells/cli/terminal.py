"""Wrong cells, unusual rows and a summary, as text for a person to read."""

import shutil
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ocgp.cells.text import listing
from wrongcells.cli.console import printable
from wrongcells.cli.lines import RULE, own_columns
from wrongcells.tables.cells import as_text
from wrongcells.tables.text import clipped

MOST, EXAMPLES, RANGES, ID_WIDTH = 20, 3, 100, 24
ID_COLUMNS = 3  # The id that goes with a row is sought among the first few.


def percent(share: float) -> str:
    return f"{100 * share:.{3 if share > 0.1 else 2}g}%"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def holding(names: Sequence[str], verb: str = "holds") -> str:
    """What to look at before a file is shared."""
    if not names:
        return "It holds no value of any column."
    return printable(f"It {verb} values of {listing(names, len(names))}.")


@dataclass
class Counts:
    rows: int = 0
    wrong_cells: int = 0
    wrong_rows: int = 0
    unusual: int = 0  # rows past the threshold, with no wrong cell
    rules: int = 0  # that were checked
    broken: int = 0

    @property
    def flagged(self) -> int:
        return self.wrong_rows + self.unusual

    def summary(self, rate: float | None, has_model: bool, is_whole: bool) -> str:
        """Without a rate, only wrong cells were sought."""
        line = f"Flagged {self.flagged:,} of {counted(self.rows, 'row')}"
        found = []
        if self.wrong_cells:
            found += [
                f"{counted(self.wrong_cells, 'wrong cell')} in {counted(self.wrong_rows, 'row')}"
            ]
        if rate and has_model:
            line += f" ({percent(self.flagged / self.rows)})"
            expected = f"; among normal rows, expect up to about {percent(rate)}"
            found += [f"{counted(self.unusual, 'row')} only unusual{expected}"]
        elif rate:  # The threshold comes from these very rows, so their count shows little.
            found += [f"{counted(self.unusual, 'row')} only unusual, at a rate of {percent(rate)}"]
        checked = f"{counted(self.rules, 'rule')} {'was' if self.rules == 1 else 'were'} checked"
        broken = f"{self.broken or 'none'} {'are' if self.broken > 1 else 'is'} broken"
        line += f": {', and '.join(found)}" * bool(found)
        return f"{line}. {checked}, and {broken}." + " Not all could be checked." * (not is_whole)


def print_rows(rows: Sequence[Sequence[str]], widths: Sequence[int]) -> None:
    """The last cell of each row is a sentence. On a terminal, it wraps under itself."""
    indent = sum(widths) + 2 * len(widths)
    room = max(shutil.get_terminal_size((10_000, 0)).columns - indent, 40)
    for *cells, sentence in rows:
        start = "".join(f"{cell:>{width}}  " for cell, width in zip(cells, widths, strict=True))
        print((start + ("\n" + " " * indent).join(textwrap.wrap(sentence, room))).rstrip())


def show_wrong(
    tables: Iterator[pa.Table], as_one: Mapping[str, str], modelled: Collection[str]
) -> None:
    """A rule that many rows break is one finding, and stands above the single cells."""
    rows: dict[str, list[np.ndarray]] = {rule: [] for rule in as_one}
    examples: dict[str, list[dict[str, Any]]] = {rule: [] for rule in as_one}
    singles = []
    for table in tables:
        singles.append(table.filter(~pc.field(RULE).isin(pa.array(list(as_one), pa.string()))))
        for rule in as_one:
            own = table.select([RULE, "row", "reason"]).filter(pc.field(RULE) == rule)
            rows[rule].append(own["row"].to_numpy())
            examples[rule] = (examples[rule] + own[:EXAMPLES].to_pylist())[:EXAMPLES]
    for rule, finding in as_one.items():
        print_rows([[printable(f"Rule: {rule}. {finding}")]], [])
        cause = finding.partition("; ")[2].rstrip(".")
        reasons = [
            [str(each["row"]), printable(each["reason"].removesuffix(f"; {cause}"))]
            for each in examples[rule]
        ]
        print_rows([["rows", ranges(np.concatenate(rows[rule]))], *reasons], [8])
        print()
    show(iter(singles), sum(map(len, singles)), modelled, "reason why it is wrong")


def ranges(rows: np.ndarray) -> str:
    """As in `3, 7-9, 12`."""
    rows = np.unique(rows)
    ends = np.flatnonzero(np.diff(rows, append=-1) != 1)[:RANGES]
    pairs = zip(rows[np.append(0, ends[:-1] + 1)], rows[ends], strict=True)
    text = ", ".join(f"{first}-{last}" if first < last else str(first) for first, last in pairs)
    n_left = len(rows) - 1 - ends[-1]
    return text + f", and {n_left:,} more, which -o writes to a file" * bool(n_left)


def show(tables: Iterator[pa.Table], n_rows: int, modelled: Collection[str], title: str) -> None:
    """The first column that the model did not use goes with each row; it is most often an id."""
    if not n_rows:
        return
    first, n_shown = next(filter(len, tables)), 0
    names = [name for name in own_columns(first)[:ID_COLUMNS] if name not in modelled][:1]

    def short(cell: object) -> str:
        return clipped(printable(cell or ""), ID_WIDTH)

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
