"""What each column of a table is: learnt once, saved with a model, and applied to new rows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from ocgp.cells.numbers import PLAIN, Marks
from ocgp.cells.spelling import MISSING, TRUTHS
from ocgp.cells.text import clean_text, key, listing
from ocgp.errors import InputError
from wrongcells.tables import dates
from wrongcells.tables.cells import written
from wrongcells.tables.kinds import (
    CATEGORY,
    DATE,
    EMPTY,
    KEY,
    KINDS,
    NUMBER,
    NUMBERS,
    TEXT,
    ColumnType,
    sample,
)
from wrongcells.tables.kinds import column_type as decide
from wrongcells.tables.numbers import marks_of, read_numbers
from wrongcells.tables.options import Options

__all__ = ["CATEGORY", "DATE", "EMPTY", "KEY", "NUMBER", "TEXT", "ColumnType", "Schema"]


@dataclass(frozen=True)
class Schema:
    columns: Mapping[str, ColumnType]
    marks: Marks | None = None  # of the file. In a DataFrame, text such as NA is no gap.

    @classmethod
    def learn(
        cls,
        table: pd.DataFrame,
        options: Options | None = None,
        wanted: Collection[str] | None = None,
    ) -> Self:
        """With `options`, the table holds the cells of a file. What they say of a column wins.

        A column whose `key` is not `wanted` passes for text, without a look.
        """
        marks, said = marks_of(options) if options else None, options or Options()
        dropped, categorical = ({*map(key, names)} for names in (said.drop, said.categorical))
        columns = {}
        for place, name in enumerate(table.columns):
            if key(name) in dropped:
                continue
            if wanted is not None and key(name) not in wanted:
                columns[name] = ColumnType(TEXT)
                continue
            cells = table.iloc[:, place]
            if key(name) in categorical:
                cells = cells.astype("category")
            columns[name] = decide(name, cells, marks)
        return cls(columns, marks)

    def for_file(self, options: Options) -> Self:
        """The same columns, in a file with these marks."""
        return replace(self, marks=marks_of(options))

    def names(self, *kinds: str) -> list[str]:
        return [name for name, column in self.columns.items() if column.kind in kinds]

    @property
    def left_out(self) -> dict[str, str]:
        """Why, for each column that is neither numbers nor categories."""
        return {name: column.why for name, column in self.columns.items() if column.why}

    def present(self, table: pd.DataFrame) -> list[str]:
        """The columns that this table has too."""
        return [name for name, found in places(table.columns, self.columns).items() if found]

    def select(self, table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
        """These columns as they are, under the schema's names."""
        found = places(table.columns, names)
        if absent := [name for name in names if not found[name]]:
            raise InputError(
                f"The rows lack the column{'s' * (len(absent) > 1)} {listing(absent)}."
            )
        if twice := [name for name in names if found[name][1:]]:
            raise InputError(f"The rows have more than one column called {listing(twice)}.")
        if table.columns.tolist() == list(names):
            return table
        return table.iloc[:, [found[name][0] for name in names]].set_axis(names, axis=1)

    def apply(self, table: pd.DataFrame, names: Sequence[str] | None = None) -> pd.DataFrame:
        """The values of these columns, or else of all numbers and categories.

        Numbers are floats, with NaN for a gap and infinity for a word. Dates have NaT for both.
        All else is text as it was spelt, with NaN for a gap.
        """
        table = self.select(table, self.names(NUMBER, CATEGORY) if names is None else names)
        read: dict[str, Any] = {NUMBER: self.numbers, EMPTY: self.numbers}
        own = self.with_date_formats(table)
        read[DATE] = partial(own.dates, lead=own.day_first_lead(table))
        values = {
            name: read.get(self.columns[name].kind, self.text)(cells).array
            for name, cells in table.items()
        }
        return pd.DataFrame(values, table.index, copy=False)

    def numbers(self, cells: pd.Series) -> pd.Series:
        """This, `text`, `dates` and `gaps` take a column under its name in the schema."""
        values = read_numbers(cells, self.marks or PLAIN, self.columns[cells.name].unit)
        if not self.marks and cells.dtype.kind == "O" and np.isinf(values).any():
            flags = clean_text(cells).map(TRUTHS).astype(float)
            values = np.where(flags.isna(), values, flags)
        return pd.Series(values, cells.index, copy=False)

    def text(self, cells: pd.Series) -> pd.Series:
        text, gaps = written(cells), self.gap_words(cells.name)
        if not gaps:
            return text
        short = text[text.str.len() <= max(map(len, gaps)) + 2].drop_duplicates()  # 2 for a ".0"
        return text.mask(text.isin(short[clean_text(short).isin(gaps)]))

    def with_date_formats(self, table: pd.DataFrame) -> Self:
        """A spreadsheet may have saved a whole column of dates in another format."""
        columns = dict(self.columns)
        for name in (n for n in table if columns[n].kind == DATE and table[n].dtype.kind == "O"):
            text = sample(table[name]).drop_duplicates()
            if len(text) > 2 and self.dates(text).count() < min(len(text) * 0.75, len(text) - 2):
                other = dates.date_format(text)
                if (is_day_first := columns[name].day_first) is not None:
                    other = dates.in_order(other, is_day_first)
                if dates.read_dates(text, dates.settled(other, 0)).count() > 0.9 * len(text):
                    columns[name] = columns[name]._replace(format=other)
        return replace(self, columns=columns)

    def day_first_lead(self, table: pd.DataFrame) -> int:
        """An order of day and month that is still open is settled by all dates of each table.

        If they do not show it, it is that of the other columns.
        """
        formats = {name: self.columns[name].format for name in table}
        if not any(dates.OR in format for format in formats.values()):
            return 0
        lead = sum(dates.day_first_lead(written(table[n]), f) for n, f in formats.items() if f)
        orders = [dates.day_first(format) for format in formats.values()]
        return lead or orders.count(True) - orders.count(False)

    def dates(self, cells: pd.Series, lead: int = 0) -> pd.Series:
        format = dates.settled(self.columns[cells.name].format, lead)
        if isinstance(cells.dtype, pd.PeriodDtype):
            cells = cells.dt.to_timestamp()
        if cells.dtype.kind == "M":
            return dates.read_dates(cells, "")
        text = self.text(cells).str.removesuffix(".0" * (format == dates.DIGITS_ONLY))
        found = dates.read_dates(
            self.numbers(cells) if format in dates.SINCE_1970 else text, format
        )
        # A workbook or a Parquet file gives its dates in ISO's format, whatever the first file had.
        return found.fillna(dates.read_dates(text.where(found.isna()), ""))

    def gaps(self, cells: pd.Series) -> pd.Series:
        return self.text(cells).isna()

    def gap_words(self, name: str) -> list[str]:
        usual = [word for word in MISSING if word not in self.columns[name].literal]
        return [*usual, *self.marks.gaps] if self.marks else []

    def state(self) -> dict[str, Any]:
        """For each column, how it differs from plain numbers."""
        columns = {
            name: {
                field: v for field, v in column._asdict().items() if v != getattr(NUMBERS, field)
            }
            for name, column in self.columns.items()
        }
        return {"columns": columns, "marks": self.marks and self.marks._asdict()}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        columns = {name: NUMBERS._replace(**fields) for name, fields in state["columns"].items()}
        marks = None if state["marks"] is None else Marks(**state["marks"])
        texts = [text for c in columns.values() for text in (c.why, c.unit, c.format, *c.literal)]
        if marks:
            Options(decimal=marks.decimal or "?", thousands=marks.thousands)  # It checks them.
            texts += [marks.thousands or "", *marks.gaps]
        if {c.kind for c in columns.values()} - {*KINDS} or {*map(type, texts)} - {str}:
            raise ValueError("a column's type is not valid")
        return cls(columns, marks)


def places(given: Iterable[object], names: Iterable[str]) -> dict[str, list[int]]:
    """Where each name is. One that is not there as it is may differ in spaces and letter case."""
    exact: dict[str, list[int]] = {name: [] for name in names}
    loose: dict[str, list[int]] = {}
    for place, name in enumerate(map(str, given)):
        (exact[name] if name in exact else loose.setdefault(key(name), [])).append(place)
    return {name: found or loose.get(key(name), []) for name, found in exact.items()}
