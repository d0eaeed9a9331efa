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
from ocgp.tables.columns import written
from ocgp.tables.numbers import first_code, read_numbers, standard
from ocgp.tables.options import Options
from ocgp.tables.text import key, quoted

OURS = ["row", "flagged", "p_value", "score", "column", "value", "expected", "reason"]
PAGES, TYPED = (".html", ".htm"), (".parquet", ".pq", ".xlsx")
SAMPLE_CELLS, SAMPLE_ROWS = 500_000, 5_000


class Findings:
    def __init__(self, arguments: Namespace, ranking: Ranking, draft: Path | None) -> None:
        self.arguments, self.ranking, self.draft = arguments, ranking, draft
        self.n_rows = self.n_flagged = 0
        self.blamed: Counter[str] = Counter()
        self.names: dict[str, str] = {}  # the output's name for each of the model's columns
        self.numbers: list[
            str
        ] = []  # those of them that have held only numbers that a float can keep
        # Rows drawn evenly from the whole file, and whether each is flagged.
        self.sample, self.sample_flagged = pd.DataFrame(), pd.Series(dtype=bool)
        self.draws, self.rng = pd.Series(dtype=float), np.random.default_rng(arguments.seed)

    def add(self, rows: Rows, flags: pd.DataFrame) -> None:
        names = output_names(rows.cells.column_names)
        if not self.n_rows:
            by_key = dict(zip(map(key, rows.cells.column_names), names, strict=True))
            self.names = {name: by_key[key(name)] for name in rows.table}
            self.numbers = list(rows.table.select_dtypes("float"))
        cells = dict(zip(names, rows.cells.columns, strict=True))
        flags = flags.astype(dict.fromkeys(OURS[4:], object))
        for name, values in rows.table.select_dtypes("float").items():
            column = cells[self.names[name]]
            if (is_word := np.isinf(values.to_numpy())).any():
                self.numbers = [other for other in self.numbers if other != name]
                name_words(
                    flags, name, written(column.filter(is_word)).set_axis(flags.index[is_word])
                )
            has_marks = rows.options.decimal == "," or rows.options.thousands
            if has_marks and column.type in (pa.string(), pa.large_string()):
                cells[self.names[name]] = pc.coalesce(standard(column, rows.options), column)

        self.n_rows += len(flags)
        self.n_flagged += int(flags["flagged"].sum())
        self.blamed.update(flags["column"][flags["flagged"]].value_counts().to_dict())
        self.draw(rows.table, flags["flagged"])
        kept = flags["flagged"].to_numpy() | self.arguments.all
        out = pa.table(cells).filter(kept)
        if self.draft and self.draft.suffix.lower() in TYPED:
            self.numbers = [name for name in self.numbers if first_code(out[self.names[name]]) < 0]
        self.ranking.add(joined(flags[kept], out))
        n_out = self.n_rows if self.arguments.all else self.n_flagged
        if self.draft and self.draft.suffix.lower() == ".xlsx" and n_out > SHEET_ROWS:
            raise InputError(f"a sheet holds {SHEET_ROWS:,} rows. Write .csv or .parquet.")

    def draw(self, table: pd.DataFrame, flagged: pd.Series) -> None:
        """Each row draws a number, and those with the least stay."""
        size = max(min(SAMPLE_ROWS, SAMPLE_CELLS // table.shape[1]), 100)
        draws = pd.Series(self.rng.random(len(table)), table.index)
        self.draws = pd.concat([self.draws, draws]).nsmallest(size).sort_index()
        new = self.draws.index.intersection(table.index)
        self.sample = pd.concat([self.sample, table.loc[new]]).loc[self.draws.index]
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
            page.write(self.draft, about, next(iter(self.ranking)), self.names, normal)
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
        for name in map(self.names.__getitem__, self.numbers):
            if columns[name].type == pa.string():
                values = read_numbers(columns[name], Options(), []).values
                columns[name] = pa.array(values, from_pandas=True)
        return pa.table(columns)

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


def name_words(flags: pd.DataFrame, name: str, words: pd.Series) -> None:
    """The detector saw only that these cells are no numbers."""
    elsewhere = flags["column"][words.index] != name
    flags.loc[elsewhere.index[elsewhere], "expected"] = "a number"
    flags.loc[words.index, ["flagged", "column"]] = True, name
    flags.loc[words.index, "value"] = words
    reasons = [f"{name} is {quoted(word, 40)}, but should be a number" for word in words]
    flags.loc[words.index, "reason"] = reasons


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
        values = flags[name].to_numpy(copy=True)
        is_given = flags[name].notna().to_numpy()
        values[is_given], values[~is_given] = [text(value) for value in values[is_given]], None
        ours[name] = pa.array(values, pa.string())
    return pa.table(ours | dict(zip(cells.column_names, cells.columns, strict=True)))
