"""Gather the detector's verdicts with the user's rows, and hand them over."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ocgp.cli import page, terminal
from ocgp.cli.console import Console
from ocgp.cli.inputs import Rows
from ocgp.cli.ranking import Ranking
from ocgp.cli.streams import say
from ocgp.cli.writers import SHEET_ROWS, WRITERS, drafting, write_workbook
from ocgp.errors import InputError
from ocgp.tables.cells import Cells, as_series
from ocgp.tables.numbers import PLAIN, first_code, read_numbers, standard
from ocgp.tables.schema import CATEGORY, NUMBER, Schema
from ocgp.tables.text import key

OURS = ["row", "flagged", "p_value", "score", "column", "value", "expected", "reason"]
PAGES, TYPED = (".html", ".htm"), (".parquet", ".pq", ".xlsx")
SAMPLE_CELLS, SAMPLE_ROWS = 500_000, 5_000


class Findings:
    def __init__(self, arguments: Namespace, ranking: Ranking, draft: Path | None) -> None:
        self.arguments, self.ranking, self.draft = arguments, ranking, draft
        self.n_rows = self.n_flagged = 0
        self.blamed: Counter[str] = Counter()
        self.names: dict[str, str] = {}  # the output's name for each of the model's columns
        self.numbers: list[str] = []  # those that have held only bare numbers that a float keeps
        self.schema = Schema({})
        # Rows drawn evenly from the whole file, and whether each is flagged.
        self.sample, self.sample_flagged = pd.DataFrame(), pd.Series(dtype=bool)
        self.draws, self.rng = pd.Series(dtype=float), np.random.default_rng(arguments.seed)

    def add(self, rows: Rows, flags: pd.DataFrame) -> None:
        names = output_names(rows.cells.column_names)
        if not self.n_rows:
            by_key = dict(zip(map(key, rows.cells.column_names), names, strict=True))
            self.names = {name: by_key[key(name)] for name in rows.schema.names(NUMBER, CATEGORY)}
            self.schema = rows.schema
            self.numbers = [n for n in rows.schema.names(NUMBER) if not self.schema.columns[n].unit]
        self.n_rows += len(flags)
        self.n_flagged += int(flags["flagged"].sum())
        self.blamed.update(flags["column"][flags["flagged"]].value_counts().to_dict())
        self.draw(rows.table, flags["flagged"])

        kept = flags["flagged"].to_numpy() | self.arguments.all
        cells = dict(zip(names, rows.cells.filter(kept).columns, strict=True))
        marks = rows.schema.marks or PLAIN
        is_typed = self.draft and self.draft.suffix.lower() in TYPED
        for name in rows.schema.names(NUMBER):
            column = cells[self.names[name]]
            if column.type not in (pa.string(), pa.large_string()):
                continue
            if is_typed and name in self.numbers:
                has_word = np.isinf(read_numbers(as_series(column), marks)).any()
                if has_word or first_code(column) >= 0:
                    self.numbers.remove(name)
            if marks.decimal == "," or marks.thousands:
                cells[self.names[name]] = pc.coalesce(standard(column, marks), column)
        self.ranking.add(joined(flags[kept], pa.table(cells)))
        n_out = self.n_rows if self.arguments.all else self.n_flagged
        if self.draft and self.draft.suffix.lower() == ".xlsx" and n_out > SHEET_ROWS:
            raise InputError(f"a sheet holds {SHEET_ROWS:,} rows. Write .csv or .parquet.")

    def draw(self, table: pd.DataFrame, flagged: pd.Series) -> None:
        """Each row draws a number, and those with the least stay."""
        size = max(min(SAMPLE_ROWS, SAMPLE_CELLS // table.shape[1]), 100)
        draws = pd.Series(self.rng.random(len(table)), table.index)
        self.draws = pd.concat([self.draws, draws]).nsmallest(size).sort_index()
        new = self.draws.index.intersection(table.index)
        self.sample = pd.concat([self.sample, self.schema.apply(table.loc[new])]).loc[
            self.draws.index
        ]
        self.sample_flagged = pd.concat([self.sample_flagged, flagged[new]]).loc[self.draws.index]

    def deliver(self, rate: float, console: Console, normal: pd.DataFrame | None = None) -> None:
        """`normal` holds rows known to be normal, besides the file's own unflagged ones."""
        console.stage = "Writing"
        summary = terminal.summary(self.n_flagged, self.n_rows, rate, "model" in self.arguments)
        n_out = self.n_rows if self.arguments.all else self.n_flagged
        suffix = self.draft.suffix.lower() if self.draft else ""
        if self.draft is None:
            console.line.close()
            terminal.show(iter(self.ranking), n_out, self.names.values())
        elif suffix in PAGES:
            normal = pd.concat([self.sample[~self.sample_flagged], normal], ignore_index=True)
            about = page.About(
                Path(self.arguments.file).name, summary, n_out, console.notes, self.blamed
            )
            page.write(self.draft, about, next(iter(self.ranking)), self.names, normal, self.read)
        elif suffix == ".xlsx":
            write_workbook(map(self.typed, self.ranking), self.draft, self.names.get)
        else:
            tables = map(self.typed, self.ranking) if suffix in TYPED else self.ranking
            WRITERS[suffix](iter(tables), self.draft)
        console.line.close()
        if self.draft:
            say(f"{summary} Wrote {self.arguments.output}.", sys.stdout)
        else:
            print(summary)

    def typed(self, table: pa.Table) -> pa.Table:
        """With numbers as numbers, for the formats that tell them from text."""
        columns = dict(zip(table.column_names, table.columns, strict=True))
        for name in self.numbers:
            if columns[shown := self.names[name]].type == pa.string():
                columns[shown] = pa.array(self.read(name, columns[shown]), from_pandas=True)
        return pa.table(columns)

    def read(self, name: str, cells: Cells) -> np.ndarray:
        """The output's numbers. The bare ones have a point by now, and others the file's marks."""
        column, unit = as_series(cells), self.schema.columns[name].unit
        values = read_numbers(column, PLAIN, unit)
        return np.where(
            np.isinf(values), read_numbers(column, self.schema.marks or PLAIN, unit), values
        )

    @property
    def status(self) -> int:
        return int(self.arguments.fail_on_flag and self.n_flagged > 0)


@contextmanager
def gathering(arguments: Namespace, inputs: list[str]) -> Iterator[Findings]:
    with ExitStack() as stack:
        draft, most = None, None if arguments.all else terminal.MOST
        if arguments.output is not None:
            draft = stack.enter_context(drafting(arguments.output, inputs, [*WRITERS, *PAGES]))
            most = page.MOST if draft.suffix.lower() in PAGES else None
        yield Findings(arguments, stack.enter_context(Ranking(most)), draft)


def output_names(names: list[str]) -> list[str]:
    """A column of the user's that shares a name with one of ours gets another."""
    taken, found = {*OURS, *map(key, names)}, []
    for name in names:
        if key(name) in OURS:
            while key(name) in taken:
                name = f"file_{name}"
        found.append(name)
    return found


def joined(flags: pd.DataFrame, cells: pa.Table) -> pa.Table:
    def text(value: object) -> str | None:
        if pd.isna(value) or value == "":
            return None
        return f"{value:.15g}" if isinstance(value, float) else str(value)

    ours = {
        "row": pa.array(flags.index + 1, pa.int64()),
        "flagged": pa.array(flags["flagged"], pa.bool_()),
    }
    ours |= {name: pa.array(flags[name], pa.float64()) for name in ("p_value", "score")}
    for name in OURS[4:]:
        values = flags[name].to_numpy(object, copy=True)
        is_given = flags[name].notna().to_numpy()
        values[is_given], values[~is_given] = [text(value) for value in values[is_given]], None
        ours[name] = pa.array(values, pa.string())
    return pa.table(ours | dict(zip(cells.column_names, cells.columns, strict=True)))
