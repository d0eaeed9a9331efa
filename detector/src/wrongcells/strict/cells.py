"""A table as strict rules see it: every cell a float, with its text beside it."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from ocgp.cells.numbers import PLAIN, Marks
from ocgp.cells.spelling import NO_NUMBER, TRUTHS, clean
from ocgp.cells.text import clean_text, quoted
from ocgp.errors import InputError
from wrongcells.strict import figures
from wrongcells.strict.figures import DATE_PLACES, DAY
from wrongcells.tables.numbers import GAP_WORDS, read_numbers, says_gap
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER, Schema
from wrongcells.tables.text import clipped

FEW_VALUES, MAX_DECIMALS, FLOAT_DIGITS, ON_GRID, SAMPLE = 20, 9, 7, 0.97, 2000
ALL_DIGITS = 15
LAST_DAY = 1e7
TIME_ONLY = "1900-01-01 "
YEAR = r"[12]\d{3}"
TIME = r"\d\d?:"
NO_VALUE = {*NO_NUMBER, *GAP_WORDS, "~"}  # The last is YAML's.
NAMED_GAP = 1e200  # Times its digest, a word such as N/A equals no number.
REST = "\0rest "  # before a column's name, where its rests were gathered
Value: TypeAlias = str | float  # as a rule names it: a text, a date or a number


def digests(values: np.ndarray, **key: str) -> np.ndarray:
    """A whole number for each text or number."""
    return (pd.util.hash_array(values, categorize=False, **key) >> np.uint64(16)).astype(float)


def text_digests(text: pd.Series, cleaning: Callable[[str], str] = clean, **key: str) -> np.ndarray:
    """The same for two spellings that differ only in letter case and spaces."""
    codes, distinct = pd.factorize(text.astype("str"))
    cleaned = np.array([*map(cleaning, distinct.to_numpy(object)), ""], object)
    return np.where(cleaned == "", np.nan, digests(cleaned, **key))[codes]


def together(columns: Sequence[np.ndarray]) -> np.ndarray:
    """A digest of the values in each row. NaN where one of them is not finite."""
    found = columns[0]
    for values in columns[1:]:
        found = digests(digests(found + 0.0) + digests(values + 0.0) * 3)
    return np.where(np.all([np.isfinite(values) for values in columns], axis=0), found, np.nan)


def days(moments: np.ndarray | np.datetime64) -> np.ndarray:
    return np.asarray((moments - np.datetime64(0, "us")) / np.timedelta64(1, "s") / DAY)


def evenly(values: np.ndarray, most: int = SAMPLE) -> np.ndarray:
    return values[np.linspace(0, len(values) - 1, min(most, len(values))).astype(int)]


def is_multiple(values: np.ndarray, step: float) -> np.ndarray:
    return np.abs(values - np.round(values / step) * step) <= 1e-13 * np.abs(values) + 1e-6 * step


def steps(values: np.ndarray, step: float | np.ndarray, digits: int | None) -> np.ndarray:
    """How finely each of these figures is written, with this last place and so many digits."""
    if digits is None:
        return np.zeros(len(values)) + step
    return np.fmax(step, 10.0 ** (np.floor(np.log10(np.abs(values))) + 1 - digits))


def is_number(value: Value) -> bool:
    text = str(value).strip().lower()
    with suppress(ValueError):
        return math.isfinite(float(TRUTHS.get(text, text)))
    return False


def as_number(value: Value, is_date: bool = False) -> float:
    """A date is in days since 1970."""
    text = str(value).strip()
    if not is_date and is_number(text):
        return float(TRUTHS.get(text.lower(), text))
    if re.match(TIME, text):
        hour, colon, rest = text.partition(":")
        text = TIME_ONLY + hour.zfill(2) + colon + rest
    with suppress(ValueError):
        found = days(np.datetime64(text, "us"))
        if re.match(r"-?\d", text) and abs(found) < LAST_DAY:
            return float(found)
    kind = "date, such as 2024-01-31" if is_date else "number"
    raise InputError(f"{quoted(str(value).strip())} is no {kind}.")


def period(value: Value) -> tuple[float, float] | None:
    """The first and the last day of a year, a month or a date."""
    text = str(value).strip()
    if not re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
        return None
    first = as_number(text, is_date=True)
    return first, float(days(np.datetime64(text) + 1)) - 1


@dataclass
class Column:
    """What is known of a column. Dates are days since 1970, and texts are digests."""

    finest = math.nan  # the finest last place in the table that a rules file is applied to

    name: str
    kind: str
    step: float = 1.0  # the last decimal place that is written
    coarse_step: float = 1.0  # such as 0.05 or 100, if all figures are multiples of that
    digits: int = ALL_DIGITS  # the most significant digits that a figure has
    usual: list[float] = field(default_factory=list)  # the ends of its middle 98%
    choices: list[float] = field(default_factory=list)  # its values, if it has few

    def __post_init__(self) -> None:
        self.labels: dict[float, str] = {}  # the texts that rules name, by their digests
        self.is_text = self.kind not in (NUMBER, DATE)
        self.is_private = self.kind not in (NUMBER, CATEGORY)  # None of its values may be saved.

    @np.errstate(all="ignore")
    def learn(self, values: np.ndarray) -> Self:
        values = values[np.isfinite(values)]
        if self.is_text or not len(values):
            return self
        sample = evenly(values[values != 0])
        steps = DATE_PLACES if self.kind == DATE else 10.0 ** -np.arange(MAX_DECIMALS)
        step = next((s for s in steps if is_multiple(sample, s).sum() >= ON_GRID * len(sample)), 0)
        column = replace(self, step=float(step), coarse_step=float(step))
        if self.kind == NUMBER and len(sample):
            unit = 10.0 ** np.floor(np.log10(np.abs(sample)))
            fits = (d for d in range(1, 15) if is_multiple(sample / unit, 10.0 ** (1 - d)).all())
            column.digits = max(next(fits, 15), 3) if step else min(next(fits, 15), FLOAT_DIGITS)
            coarse = (step * k for k in (1000, 500, 100, 50, 25, 10, 5) if step)
            fitting = (s for s in coarse if is_multiple(sample, s).mean() >= ON_GRID)
            column.coarse_step = float(next(fitting, step))
        if not self.is_private:
            column.usual = np.quantile(values, [0.01, 0.99], method="nearest").tolist()
            distinct, counts = np.unique(values, return_counts=True)
            recurs = counts > 2
            if recurs.sum() <= FEW_VALUES and counts[recurs].sum() > 0.98 * len(values):
                column.choices = distinct[recurs].tolist()
        return column

    @property
    def last_place(self) -> float:
        return self.step if math.isnan(self.finest) else self.finest

    def precision(self, coarse: bool = False) -> tuple[float, int | None]:
        """The last place to which its figures seem rounded, and their most significant digits."""
        if coarse:
            return self.coarse_step, self.digits
        if self.digits < FLOAT_DIGITS - 1 and self.step >= 0.01:
            return self.step, None  # Short figures, and not a limit on their digits.
        return self.step, self.digits

    def steps(self, values: np.ndarray) -> np.ndarray:
        return steps(values, *self.precision())

    def rounded(self, values: np.ndarray) -> np.ndarray:
        if self.is_text or not self.step:
            return values
        return np.round(values * np.round(1 / self.step)) / np.round(1 / self.step) + 0.0

    def is_usual(self, values: np.ndarray) -> np.ndarray:
        if self.choices:
            return np.isin(values, self.choices)
        low, high = self.usual or (-np.inf, np.inf)
        return (values >= low - abs(low) / 10) & (values <= high + abs(high) / 10)

    def encode(self, values: Sequence[Value]) -> np.ndarray:
        """The floats that stand for these values in this column."""
        if not self.is_text:
            return np.array([as_number(value, self.kind == DATE) for value in values])
        found = digests(np.array([clean(str(value)) for value in values], object))
        self.labels = dict(zip(found.tolist(), map(str, values), strict=True)) | self.labels
        return found

    def show(self, value: float) -> str:
        """Empty for a text that no rule names."""
        if self.is_text or value in self.labels:
            return self.labels.get(value, "")
        if self.kind == DATE and abs(value) < LAST_DAY:
            moment = str(np.datetime64(round(value * DAY), "s"))
            return moment.replace("T", " ").removesuffix(" 00:00:00").removeprefix(TIME_ONLY)
        if 0 < self.step < 1 and self.kind == NUMBER and abs(value) < 1e15:
            padded = f"{value:.{round(-math.log10(self.step))}f}"
            if self.step >= 0.01 and abs(float(padded) - value) <= 1e-12 * abs(value):
                return padded
        return f"{value + 0.0:.{15 if self.step else FLOAT_DIGITS}g}"


@dataclass
class Cells:
    """Some rows. A gap is NaN, and a word among numbers or dates is infinity."""

    columns: dict[str, Column]
    values: dict[str, np.ndarray]
    places: np.ndarray  # of the rows in their table, which may come in chunks
    written: dict[str, pd.Series] = field(default_factory=dict)  # of the chunk, even after `take`
    chunk: dict[str, np.ndarray] = field(default_factory=dict)  # the values beside `written`
    found: dict[tuple[Any, ...], Any] = field(default_factory=dict)  # once, from `written`
    raw: dict[str, pd.Series] = field(default_factory=dict)  # as `written`, with words for gaps
    marks: Marks = PLAIN
    rows: np.ndarray | None = None  # their places in the chunk, after `take`
    table: pd.DataFrame | None = None  # the chunk, also with the columns that no rule names

    @classmethod
    def read(cls, table: pd.DataFrame, schema: Schema, columns: dict[str, Column]) -> Self:
        """Those of the columns that the table has."""
        present = set(schema.present(table))
        names = [name for name in columns if name in present]
        raw, typed = schema.select(table, names), schema.apply(table, names)
        values, written = {}, {}
        for name in names:
            own, written[name] = typed[name], raw[name]
            if columns[name].kind == NUMBER:
                values[name] = own.to_numpy(float)
            elif columns[name].kind == DATE:
                values[name] = days(own.to_numpy())
                if (unread := np.flatnonzero(own.isna())).size:
                    text = raw[name].iloc[unread]
                    is_gap = schema.gaps(text).to_numpy() | says_gap(text)
                    values[name][unread[~is_gap]] = np.inf
            else:
                # Spaces around a text count as its spelling, and the schema trims them.
                is_text = raw[name].dtype == "str"
                written[name] = raw[name].where(own.notna().array) if is_text else own.astype("str")
                values[name] = text_digests(own)
        cells = cls(columns, values, np.arange(len(table)), written, values)
        return replace(cells, raw=dict(raw.items()), marks=schema.marks or PLAIN, table=table)

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.values[name]

    def named(self, *kinds: str) -> list[str]:
        return [name for name in self.values if self.columns[name].kind in kinds]

    def noise(self, name: str) -> np.ndarray | None:
        """How far float32 may be from the figure that it stands for. None for other columns."""
        dtype = self.written[name].dtype if name in self.written else np.dtype(float)
        if dtype.kind != "f" or getattr(dtype, "itemsize", 8) != 4:
            return None
        return 0.4999 * np.spacing(np.abs(self[name]).astype(np.float32)).astype(float)

    def of_chunk(self, values: np.ndarray) -> np.ndarray:
        """These rows, of a value for each row of the chunk."""
        return values if self.rows is None else values[self.rows]

    def last_places(self, name: str) -> np.ndarray:
        """Of each figure, as it was written."""
        if self.columns[name].kind == DATE:
            return figures.last_places_of_dates(self[name])
        if (label := ("last places", name)) not in self.found:
            noise = replace(self, values=self.chunk).noise(name)
            about = self.written[name], self.marks.decimal, noise
            self.found[label] = figures.last_places(self.chunk[name], *about)
        return self.of_chunk(self.found[label])

    def rest(self, name: str) -> np.ndarray | None:
        """What each figure has beyond its float, or NaN. None if the column has no such figure."""
        if name not in self.raw or self.columns[name].is_text:
            return self.values.get(REST + name)
        if (label := ("rests", name)) not in self.found:
            if self.columns[name].kind == DATE:
                found = figures.rests_of_dates(self.raw[name])
            else:
                found = figures.rests(self.chunk[name], self.raw[name], self.marks.decimal)
            self.found[label] = None if np.isnan(found).all() else found
        if self.found[label] is None:
            return None
        is_as_written = self[name] == self.of_chunk(self.chunk[name])
        return np.where(is_as_written, self.of_chunk(self.found[label]), np.nan)

    def rest_or_zero(self, name: str) -> np.ndarray:
        rest = self.rest(name)
        return np.zeros(len(self)) if rest is None else np.nan_to_num(rest)

    def is_gap_word(self, value: Value) -> bool:
        text = clean(str(value))
        return text in NO_VALUE or text in self.marks.gaps

    def encode(self, name: str, values: Sequence[Value]) -> np.ndarray:
        """The floats that stand for values which a rule names, and that may be words for a gap."""
        column = self.columns[name]
        is_word = np.array([self.is_gap_word(v) and not is_number(v) for v in values], bool)
        if column.is_text or not is_word.any():
            return column.encode(values)
        given = np.array(values, object)
        found = np.empty(len(values))
        found[~is_word] = column.encode(given[~is_word].tolist())
        words = np.array([clean(str(word)) for word in given[is_word]], object)
        found[is_word] = NAMED_GAP * digests(words)
        column.labels |= dict(zip(found[is_word].tolist(), given[is_word], strict=True))
        return found

    def naming(self, name: str, values: Iterable[Value]) -> np.ndarray:
        """The column as a rule sees it that names these values. If it names N/A, that is no gap."""
        found = self[name]
        for value in filter(self.is_gap_word, values if name in self.raw else ()):
            says = self.of_chunk(self.gap_words(name)) == clean(str(value))
            found = np.where(says & np.isnan(found), self.encode(name, [value]), found)
        return found

    def numbering(self, name: str, number: str) -> np.ndarray:
        """A column of texts as a rule sees it that names this number. Then 5.00 is 5."""
        if name not in self.raw or abs(as_number(number)) >= figures.EXACT_BELOW:
            return self[name]
        if (label := ("numbers", name)) not in self.found:
            self.found[label] = read_numbers(self.raw[name], self.marks)
        is_equal = self.of_chunk(self.found[label]) == as_number(number)
        is_as_written = self[name] == self.of_chunk(self.chunk[name])
        return np.where(is_equal & is_as_written, self.encode(name, [number]), self[name])

    def gap_words(self, name: str) -> np.ndarray:
        """For each row of the chunk: how its gap is spelt, or None if it is filled."""
        if (label := ("gap words", name)) not in self.found:
            gaps = np.flatnonzero(np.isnan(self.chunk[name]))
            self.found[label] = np.full(len(self.chunk[name]), None, object)
            self.found[label][gaps] = clean_text(self.raw[name].iloc[gaps]).fillna("")
        return self.found[label]

    def holds(self, name: str, values: Sequence[Value]) -> np.ndarray:
        """For each cell: the place of its value among these, or -1. A year holds all its days."""
        own = self.naming(name, values)
        codes = self.encode(name, values)
        if self.noise(name) is not None:
            codes = np.where(np.abs(codes) < NAMED_GAP, codes.astype(np.float32), codes)
        places = pd.Series(np.arange(len(codes)), codes + 0.0)
        found = places[~places.index.duplicated()].reindex(own + 0.0, fill_value=-1).to_numpy()
        for k, value in enumerate(values if self.columns[name].kind == DATE else ()):
            if ends := period(value):
                found = np.where((found < 0) & (own >= ends[0]) & (own < ends[1] + 1), k, found)
        return found

    def take(self, rows: np.ndarray | list[int], names: list[str] | None = None) -> "Cells":
        values = {name: self[name][rows] for name in names or self.values}
        in_chunk = np.asarray(rows, int) if self.rows is None else self.rows[rows]
        return replace(self, values=values, places=self.places[rows], rows=in_chunk)

    def head(self, n_rows: int) -> "Cells":
        if n_rows >= len(self):
            return self
        values = {name: own[:n_rows] for name, own in self.values.items()}
        written = {name: own.iloc[:n_rows] for name, own in self.written.items()}
        raw = {name: own.iloc[:n_rows] for name, own in self.raw.items()}
        places = self.places[:n_rows]
        return Cells(self.columns, values, places, written, values, {}, raw, self.marks)

    def changed(self, values: dict[str, np.ndarray]) -> "Cells":
        return replace(self, values=self.values | values)

    def without(self, name: str, rows: np.ndarray) -> "Cells":
        """With gaps in these cells."""
        return self.changed({name: np.where(rows, np.nan, self[name])}) if rows.any() else self

    def literal(self, name: str, value: float) -> Value:
        """As a rule would name it. A text is looked up in the chunk, in its commonest spelling."""
        column = self.columns[name]
        if column.kind == NUMBER:
            return int(value) if value % 1 == 0 and abs(value) < 1e15 else float(value)
        if (text := column.show(value)) or name not in self.written:
            return text
        if (label := ("first rows", name)) not in self.found:
            spelling = pd.factorize(self.written[name])[0] + 1
            rows = np.argsort(-np.bincount(spelling)[spelling], kind="stable")
            firsts = pd.Series(rows, self.chunk[name][rows])
            self.found[label] = firsts[~firsts.index.duplicated()]
        row = self.found[label].get(value)
        return "" if row is None else str(self.written[name].iloc[row]).strip()

    def show(self, name: str, value: float) -> str:
        column = self.columns[name]
        if math.isnan(value):
            return "blank"
        return clipped(str(self.literal(name, value))) if column.is_text else column.show(value)

    def show_cell(self, name: str, row: int) -> str:
        """As it was written, if it is a word for a gap or has more digits than a float."""
        value = self[name][row]
        place = row if self.rows is None else self.rows[row]
        rests = self.found.get(("rests", name))
        is_long = rests is not None and not math.isnan(rests[place])
        if name not in self.raw or not (is_long or math.isnan(value)):
            return self.show(name, value)
        cell = self.raw[name].iloc[place]
        text = "" if pd.isna(cell) else str(cell).strip()
        return clipped(text) or "blank"
