"""A table as strict rules see it: every cell a float, with its text beside it."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from ocgp.cells.spelling import TRUTHS, clean
from ocgp.cells.text import quoted
from ocgp.errors import InputError
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER, Schema
from wrongcells.tables.text import clipped

FEW_VALUES, MAX_DECIMALS, FLOAT_DIGITS, ON_GRID, SAMPLE = 20, 9, 7, 0.97, 2000
DAY, LAST_DAY, TIME_ONLY = 86_400, 1e7, "1900-01-01 "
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


def as_number(value: Value, is_date: bool = False) -> float:
    """A date is in days since 1970."""
    text = str(value).strip()
    with suppress(ValueError):
        if not is_date and np.isfinite(number := float(TRUTHS.get(text.lower(), text))):
            return number
    with suppress(ValueError):
        moment = np.datetime64(TIME_ONLY * (text[2:3] == ":") + text, "us")
        if (text[:1].isdigit() or text[:1] == "-") and abs(found := days(moment)) < LAST_DAY:
            return float(found)
    raise InputError(f"{quoted(text)} is no {'date, such as 2024-01-31' if is_date else 'number'}.")


@dataclass
class Column:
    """What is known of a column. Dates are days since 1970, and texts are digests."""

    name: str
    kind: str
    step: float = 1.0  # the last decimal place that is written
    coarse_step: float = 1.0  # such as 0.05 or 100, if all figures are multiples of that
    digits: int = 15  # the most significant digits that a figure has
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
        steps = [1.0, 1 / 1440, 1 / DAY] if self.kind == DATE else 10.0 ** -np.arange(MAX_DECIMALS)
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

    def steps(self, values: np.ndarray, coarse: bool = False) -> np.ndarray:
        """How finely each of these figures would be written."""
        step = self.coarse_step if coarse else self.step
        if self.digits < FLOAT_DIGITS - 1 and not coarse and self.step >= 0.01:
            return np.full(len(values), step)  # Short figures, and not a limit on their digits.
        return np.fmax(step, 10.0 ** (np.floor(np.log10(np.abs(values))) + 1 - self.digits))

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
        if self.is_text:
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
                    values[name][unread[~np.asarray(schema.gaps(raw[name].iloc[unread]))]] = np.inf
            else:
                # Spaces around a text count as its spelling, and the schema trims them.
                is_text = raw[name].dtype == "str"
                written[name] = raw[name].where(own.notna().array) if is_text else own.astype("str")
                values[name] = text_digests(own)
        return cls(columns, values, np.arange(len(table)), written, values)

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

    def take(self, rows: np.ndarray | list[int], names: list[str] | None = None) -> "Cells":
        values = {name: self[name][rows] for name in names or self.values}
        return replace(self, values=values, places=self.places[rows])

    def head(self, n_rows: int) -> "Cells":
        values = {name: own[:n_rows] for name, own in self.values.items()}
        written = {name: own.iloc[:n_rows] for name, own in self.written.items()}
        return Cells(self.columns, values, self.places[:n_rows], written, values)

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
