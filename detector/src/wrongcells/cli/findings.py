"""Gather the detector's verdicts with the user's rows, and hand them over."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ocgp.cells.numbers import PLAIN, Cells, standard
from ocgp.cells.text import key, listing
from ocgp.errors import InputError
from wrongcells.cli import FAILED, lines, page, terminal
from wrongcells.cli.console import Console
from wrongcells.cli.inputs import Rows
from wrongcells.cli.ranking import Ranking
from wrongcells.cli.streams import say
from wrongcells.cli.writers import SHEET_ROWS, WRITERS, drafting, write_workbook
from wrongcells.strict.rulebook import Rulebook
from wrongcells.tables.cells import as_series
from wrongcells.tables.numbers import first_code, read_numbers
from wrongcells.tables.schema import CATEGORY, NUMBER, Schema

PAGES, TYPED = (".html", ".htm"), (".parquet", ".pq", ".xlsx")
SAMPLE_CELLS, SAMPLE_ROWS = 500_000, 5_000


class Findings:
    """Wrong cells and other rows are ranked apart, each as lines of `lines.joined`."""

    def __init__(
        self, arguments: Namespace, wrong: Ranking, others: Ranking, draft: Path | None
    ) -> None:
        self.arguments, self.wrong, self.others, self.draft = arguments, wrong, others, draft
        self.suffix = draft.suffix.lower() if draft else ""
        self.counts, self.n_past_threshold = terminal.Counts(), 0
        self.blamed: Counter[str] = Counter()
        self.broken: Counter[str] = Counter()  # wrong cells for each rule
        self.names: dict[str, str] = {}  # the output's name for each column of the schema
        self.numbers: list[str] = []  # those that have held only bare numbers that a float keeps
        self.schema = Schema({})
        self.hidden: list[str] = []
        self.sample = pd.DataFrame()  # rows drawn evenly from the whole file
        self.draws, self.rng = pd.Series(dtype=float), np.random.default_rng(arguments.seed)

    @property
    def rewrites_numbers(self) -> bool:
        """Whether the output must know of each column if it holds numbers."""
        has_marks = self.arguments.decimal == "," or self.arguments.thousands
        return self.suffix in (*TYPED, *PAGES) or bool(self.draft and has_marks)

    def start(self, strict: Rulebook, chunks: Iterable[Rows]) -> None:
        rows, ours = next(iter(chunks)), lines.CELLS if self.arguments.wrong_only else []
        self.headings = lines.output_names(rows.cells.column_names, ours)
        by_key = dict(zip(map(key, rows.cells.column_names), self.headings, strict=True))
        self.schema, present = rows.schema, rows.schema.present(rows.table)
        self.names = {name: by_key[key(name)] for name in rows.table}
        self.hidden = [by_key[key(name)] for name in rows.hidden if key(name) in by_key]
        columns = {name: self.schema.columns[name] for name in present}
        self.numbers = [
            n for n, column in columns.items() if column.kind == NUMBER and not column.unit
        ]
        self.check = strict.check(chunk.table for chunk in chunks)
        self.check.labels += 1
        self.check.unchecked += rows.unchecked

    def doubt(self, strict: Rulebook, chunks: Iterable[pd.DataFrame], lines: pd.DataFrame) -> None:
        """Skipped lines are unchecked if they may be rows, and would then break a rule."""
        if lines.empty:
            return
        before = self.check.broken()
        after = strict.check(chain(chunks, [lines]))
        worse = [k for k, n in after.broken().items() if n > before.get(k, 0)]
        if worse := worse or sorted(after.uncovered.keys() - self.check.uncovered.keys()):
            noun = "line" if len(lines) == 1 else "lines"
            self.check.unchecked.append(
                f"Skipped {noun} {listing(sorted(lines.index), 5)} may hold "
                f"a row that breaks this rule: {after.rules[worse[0]].text(strict.columns)}. "
                "Complete or delete it. A note may start with *, and units go in brackets."
            )

    def add(self, rows: Rows, flags: pd.DataFrame | None) -> None:
        """The next chunk. Without `flags`, only wrong cells are wanted."""
        wrong, index, names = self.check.wrong_cells(rows.table), rows.table.index, self.headings
        is_wrong = np.isin(np.arange(len(index)), wrong["place"])
        if flags is None:
            flags = pd.DataFrame({"flagged": False, "p_value": np.nan, "score": 0.0}, index)
        else:
            from wrongcells.score.explaining.reasons import UNCLEAR  # Only the score needs numba.

            self.draw(rows.table)
            self.blamed.update(flags["column"][flags["flagged"]].value_counts().to_dict())
            is_right = self.check.confirms(rows.table, flags["column"].fillna("").to_numpy(object))
            flags.loc[is_right, lines.ROWS[4:]] = [None, None, None, UNCLEAR]
        is_unusual = flags["flagged"].to_numpy() & ~is_wrong
        self.n_past_threshold += int(flags["flagged"].sum())
        self.broken.update(wrong["rule"].value_counts().to_dict())
        self.counts.rows += len(index)
        self.counts.wrong_cells += len(wrong)
        self.counts.wrong_rows += int(is_wrong.sum())
        self.counts.unusual += int(is_unusual.sum())

        if self.suffix in WRITERS and not self.arguments.wrong_only:
            wrong = lines.one_for_each_row(wrong)
        places = (
            wrong["place"].to_numpy(),
            np.flatnonzero(~is_wrong if self.arguments.all else is_unusual),
        )
        verdicts = lines.of_wrong(wrong, flags), lines.of_others(flags.iloc[places[1]])
        for ranking, found, own in zip((self.wrong, self.others), verdicts, places, strict=True):
            ranking.add(lines.joined(found, self.cells(rows.cells.take(own).rename_columns(names))))
        if self.suffix == ".xlsx" and self.wrong.n_rows + self.others.n_rows > SHEET_ROWS:
            raise InputError(f"a sheet holds {SHEET_ROWS:,} rows. Write .csv or .parquet.")

    def cells(self, table: pa.Table) -> pa.Table:
        """The user's cells for the output, in which numbers have a decimal point."""
        cells, marks = (
            dict(zip(table.column_names, table.columns, strict=True)),
            self.schema.marks or PLAIN,
        )
        for name in self.schema.names(NUMBER):
            column = cells.get(self.names.get(name, ""))
            if column is None or column.type not in (pa.string(), pa.large_string()):
                continue
            if self.suffix in TYPED and name in self.numbers:
                has_word = np.isinf(read_numbers(as_series(column), marks)).any()
                if has_word or first_code(column) >= 0:
                    self.numbers.remove(name)
            if marks.decimal == "," or marks.thousands:
                cells[self.names[name]] = pc.coalesce(standard(column, marks), column)
        return pa.table(cells)

    def draw(self, table: pd.DataFrame) -> None:
        """Each row draws a number, and those with the least stay."""
        size = max(min(SAMPLE_ROWS, SAMPLE_CELLS // table.shape[1]), 100)
        draws = pd.Series(self.rng.random(len(table)), table.index)
        self.draws = pd.concat([self.draws, draws]).nsmallest(size).sort_index()
        new = self.draws.index.intersection(table.index)
        self.sample = pd.concat([self.sample, self.schema.apply(table.loc[new])]).loc[
            self.draws.index
        ]

    def deliver(self, rate: float | None, console: Console) -> int:
        """Returns the exit status. Without a rate, only wrong cells were sought."""
        console.stage, check = "Writing", self.check
        wrong_only = self.arguments.wrong_only
        console.note(*check.unchecked)
        self.counts.rules, self.counts.broken = check.n_rules(self.broken), len(self.broken)
        summary = self.counts.summary(rate, "model" in self.arguments, not check.unchecked)
        modelled = [self.names.get(name, "") for name in self.schema.names(NUMBER, CATEGORY)]
        if self.draft is None:
            console.line.close()
            terminal.show_wrong(iter(self.wrong), check.as_one(self.broken), modelled)
            terminal.show(
                iter(self.others), self.others.n_rows, modelled, "reason why it is unusual"
            )
        elif self.suffix in PAGES:
            name, n_others = Path(self.arguments.file).name, self.others.n_rows
            about = page.About(
                name, summary, n_others, console.notes, self.broken, self.hidden, check.causes
            )
            found = next(iter(self.wrong)), next(iter(self.others))
            numbers = [self.names.get(name, "") for name in self.schema.names(NUMBER)]
            page.write(self.draft, about, *found, self.names, numbers)
        else:
            tables = (lines.published(t, wrong_only) for t in chain(self.wrong, self.others))
            if self.suffix == ".xlsx":
                write_workbook(map(self.typed, tables), self.draft, self.names.get, self.hidden)
            else:
                WRITERS[self.suffix](
                    map(self.typed, tables) if self.suffix in TYPED else tables, self.draft
                )
        console.line.close()
        if self.draft:
            say(f"{summary} Wrote {self.arguments.output}.", sys.stdout)
        else:
            print(summary)
        if not self.arguments.fail_on_flag:
            return 0
        if wrong_only and check.unchecked and not self.broken:
            say(f"ocgp {self.arguments.command}: not all was checked; see the notes.", sys.stderr)
            return FAILED
        return int(self.counts.flagged > 0)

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


@contextmanager
def gathering(arguments: Namespace, inputs: list[str]) -> Iterator[Findings]:
    with ExitStack() as stack:
        draft, most = None, None if arguments.all else terminal.MOST
        if arguments.output is not None:
            inputs = [*inputs, *filter(None, [arguments.rules])]
            draft = stack.enter_context(drafting(arguments.output, inputs, [*WRITERS, *PAGES]))
            most = page.MOST if draft.suffix.lower() in PAGES else None
        # The terminal shows every wrong cell.
        wrong, others = (stack.enter_context(Ranking(n)) for n in (most if draft else None, most))
        yield Findings(arguments, wrong, others, draft)
