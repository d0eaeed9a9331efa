"""A table as strict rules see it: every cell a float, with its text beside it."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from wrongcells.tables.schema import DATE, NUMBER
from wrongcells.tables.spelling import DECIMAL, TRUTHS
from wrongcells.tables.text import clean_text

FEW_VALUES, MAX_DECIMALS, FLOAT_DIGITS, ON_GRID, SAMPLE = 20, 9, 7, 0.97, 2000
DAY, LONGEST_WORD = 86_400, 48


def digests(values: np.ndarray | pd.Series) -> np.ndarray:
    """A whole number for each text or number, from which it cannot be read back."""
    found = (pd.util.hash_array(np.asarray(values)) >> np.uint64(16)).astype(float)
    return np.where(pd.isna(values), np.nan, found)


def text_digests(text: pd.Series) -> np.ndarray:
    """The same for two spellings that differ only in letter case and spaces."""
    codes, distinct = pd.factorize(text)
    return np.append(digests(clean_text(pd.Series(distinct)).astype(object)), np.nan)[codes]


def plain(text: str) -> str:
    """One form for a decimal number, and for true or false: each kind of file has its own."""
    if found := re.fullmatch(DECIMAL, text):
        return f"{found[1]}.{found[2].rstrip('0')}".removesuffix(".")
    return text.lower() if text.lower() in TRUTHS else text


def evenly(values: np.ndarray, most: int = SAMPLE) -> np.ndarray:
    return values[np.linspace(0, len(values) - 1, min(most, len(values))).astype(int)]


def is_multiple(values: np.ndarray, step: float) -> np.ndarray:
    return np.abs(values - np.round(values / step) * step) <= 1e-13 * np.abs(values) + 1e-6 * step


def clipped(text: str, most: int = LONGEST_WORD) -> str:
    """Spaces stay, since they may be what is wrong."""
    return text if len(text) <= most else text[: most - 1] + "…"


@dataclass
class Column:
    """What is kept of a column. Dates are days since 1970."""

    name: str
    kind: str
    is_text: bool = False  # Its cells are digests.
    is_private: bool = False  # It is left out of the score, so none of its values may be saved.
    unit: str = ""
    step: float = 1.0  # the last decimal place that is written
    coarse_step: float = 1.0  # such as 0.05 or 100, if all figures are multiples of that
    digits: int = 15  # the most significant digits that a figure has
    usual: list[float] = field(default_factory=list)  # the ends of its middle 98%
    choices: list[float] = field(default_factory=list)  # its values, if it has few
    labels: list[str] = field(default_factory=list)

    def learn(self, values: np.ndarray, written: pd.Series) -> Self:
        values = values[np.isfinite(values)]
        if self.is_text or not len(values):
            labels = [] if self.is_private else written.dropna().astype("str").value_counts().index
            return replace(self, labels=[label.strip() for label in labels])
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
            if 0 < (counts > 2).sum() <= FEW_VALUES and counts[counts > 2].sum() > 0.98 * len(
                values
            ):
                column.choices = distinct[counts > 2].tolist()
        return column

    @np.errstate(all="ignore")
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

    @cached_property
    def label_of(self) -> dict[float, str]:
        labels = self.labels[::-1]  # The commonest spelling wins.
        return dict(zip(text_digests(pd.Series(labels, dtype="str")), labels, strict=True))

    def show(self, value: float) -> str:
        """Empty for a text that the model does not hold."""
        if self.is_text:
            return clipped(self.label_of.get(value, ""))
        if self.kind == DATE and abs(value) < 1e6:
            moment = str(np.datetime64(round(value * DAY), "s"))
            return moment.replace("T", " ").removeprefix("1900-01-01 ").removesuffix(" 00:00:00")
        if 0 < self.step < 1 and self.kind == NUMBER and abs(value) < 1e15:
            padded = f"{value:.{round(-np.log10(self.step))}f}"
            if self.step >= 0.01 and abs(float(padded) - value) <= 1e-12 * abs(value):
                return padded
        return f"{value + 0.0:.{15 if self.step else FLOAT_DIGITS}g}"


@dataclass
class Cells:
    """Some rows. A gap is NaN, and a word among numbers or dates is infinity."""

    columns: dict[str, Column]
    values: dict[str, np.ndarray]
    written: dict[str, pd.Series] = field(default_factory=dict)
    # Found once for a column: the text of each digest, and the twin of each misspelt text.
    texts: dict[str, dict[float, str]] = field(default_factory=dict)
    twins: dict[str, dict[str, str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.values.values()), ()))

    def __getitem__(self, name: str) -> np.ndarray:
        return self.values[name]

    def named(self, *kinds: str) -> list[str]:
        return [name for name in self.values if self.columns[name].kind in kinds]

    def take(self, rows: np.ndarray, names: list[str] | None = None) -> "Cells":
        return Cells(self.columns, {name: self[name][rows] for name in names or self.values})

    def changed(self, values: dict[str, np.ndarray]) -> "Cells":
        return replace(self, values=self.values | values)

    def without(self, name: str, rows: np.ndarray) -> "Cells":
        """With gaps in these cells."""
        return self.changed({name: np.where(rows, np.nan, self[name])}) if rows.any() else self

    def show(self, name: str, value: float) -> str:
        """A text that the model does not hold is looked up in these rows."""
        column = self.columns[name]
        if (text := column.show(value)) or not column.is_text:
            return text
        if name not in self.texts:
            distinct = self.written[name].dropna().drop_duplicates()[::-1]
            self.texts[name] = dict(zip(text_digests(distinct), distinct, strict=True))
        return clipped(str(self.texts[name].get(value, "")).strip())
