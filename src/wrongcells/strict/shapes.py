"""The shape of a column's text: a code's pattern, an e-mail address, or a word."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

import numpy as np
import pandas as pd

from wrongcells.strict.cells import Cells, Column, digests, evenly, plain
from wrongcells.strict.rule import MIN_ROWS, Few, TextRule, counted, joined
from wrongcells.tables.schema import CATEGORY, KEY, TEXT
from wrongcells.tables.spelling import DECIMAL

MAX_SHAPES, COMMON, MIN_CODES, LONGEST_CODE = 3, 0.05, 10, 40
ADDRESS, WORD, NAMED = "an e-mail address", "a word", ("address", "word")
LEGEND = {"A": "A for a capital", "a": "a for a small letter", "9": "9 for a digit"}
MARKS = str.maketrans(
    ascii_uppercase + ascii_lowercase + "0123456789", "A" * 26 + "a" * 26 + "9" * 10
)


def bare(text: pd.Series) -> pd.Series:
    text = text.str.strip()
    return text.mask(is_decimal := text.str.fullmatch(DECIMAL), text[is_decimal].map(plain))


def pattern(text: pd.Series) -> pd.Series:
    """`AB-123` has the pattern `AA-999`."""
    return text.str.translate(MARKS)


def matches(expression: str, name: str) -> Callable[[pd.Series], pd.Series]:
    return lambda text: text.str.fullmatch(expression).map({True: name, False: ""})


# From the finest to the coarsest.
SHAPES: dict[str, Callable[[pd.Series], pd.Series]] = {
    "address": matches(r"[^@\s,;]+@[^@\s,;.]+(\.[^@\s,;.]+)+", ADDRESS),
    "pattern": pattern,
    "any digits": lambda text: pattern(text).str.replace("9+", "9…", regex=True),
    "word": lambda text: text.str.fullmatch(r"[-+\d.,]*\d").map({True: "", False: WORD}),
}


@dataclass
class Shape(TextRule):
    kind = "shape"

    detail: str  # a key of SHAPES
    shapes: list[str]
    marks: list[float]  # digests of values such as `unknown`, too frequent to be mistakes

    @property
    def is_news(self) -> bool:
        return self.rows > 0 and self.shapes not in ([WORD], ["9…"])

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        codes, distinct = pd.factorize(cells.written[self.column])
        text = bare(pd.Series(distinct, dtype="str"))
        is_odd = ~SHAPES[self.detail](text).isin(self.shapes).to_numpy()
        if self.detail == "pattern":
            is_odd[is_odd] = [not self.has_rolled_over(code) for code in text[is_odd]]
        applies = np.isfinite(cells[self.column]) & ~np.isin(
            digests(cells[self.column]), self.marks
        )
        return applies, np.append(is_odd, False)[codes]

    def has_rolled_over(self, code: str) -> bool:
        """A count goes from 999 to 1000."""
        found = re.fullmatch(r"(.*?)(9\d*|10\d+)", code)
        if not found or found[1][-1:].isdigit():
            return False
        digits = len(found[2]) + (1 if found[2][0] == "9" else -1)
        return pattern(pd.Series([found[1]]))[0] + "9" * digits in self.shapes

    def expected(self) -> str:
        return self.shapes[0] if self.detail in NAMED else f"of the form {joined(self.shapes)}"

    def claim(self, columns: dict[str, Column]) -> str:
        return f"{self.column} is {self.expected()}"

    def objection(self, table: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        marks = [words for mark, words in LEGEND.items() if mark in "".join(self.shapes)]
        legend = f", with {joined(marks, 'and')}" if marks and self.detail not in NAMED else ""
        return self.expected(), f"should be {self.expected()}{legend}"


def suits(detail: str, shapes: list[str], text: pd.Series) -> bool:
    """Whether these distinct values, which have the shapes, are meant to."""
    if detail in NAMED:
        has_digits = detail == "word" and text.str.contains(r"\d").mean() > 0.02
        return "" not in shapes and not has_digits
    is_code = all("9" in s or s.isupper() for s in shapes) and max(map(len, shapes)) <= LONGEST_CODE
    lengths_vary = len({re.sub("(.)\\1+", "\\1", shape) for shape in shapes}) < len(shapes)
    has_words = any("aaaa" in shape for shape in shapes)
    if has_words:  # Only as a fixed label, as in `Batch-0042`.
        has_words = text.str.replace(r"\d+", "", regex=True).nunique() > MAX_SHAPES
    return is_code and not lengths_vary and not has_words and len(text) >= MIN_CODES


def learn_shapes(cells: Cells, few: Few) -> Iterator[Shape]:
    for name in cells.named(CATEGORY, KEY, TEXT):
        rows = evenly(np.flatnonzero(np.isfinite(cells[name])), 5000)
        if not cells.columns[name].is_text or len(rows) < MIN_ROWS:
            continue
        counts = bare(cells.written[name].iloc[rows]).value_counts()
        text = counts.index.to_series()
        for detail, shape_of in SHAPES.items():
            shape = shape_of(text)
            sizes = counts.groupby(shape).sum().sort_values(ascending=False, kind="stable")
            shapes = sizes.index[sizes >= (COMMON + 3 * few.dirt) * len(rows)].tolist()
            is_odd = ~shape.isin(shapes)
            if not 0 < len(shapes) <= MAX_SHAPES or not suits(detail, shapes, text[~is_odd]):
                continue
            # Many codes with one other pattern are another series.
            is_series = (
                "9" in shapes[0] and (shape[is_odd].value_counts() > 8 + len(text) / 200).any()
            )
            if not is_series and counts[is_odd].sum() <= few.of(len(rows), 0.02):
                rule = Shape(name, detail, shapes, [])
                values = cells[name][rule.test(cells)[1]]
                odd, sizes = np.unique(values, return_counts=True)
                rule.marks = digests(odd[sizes > few.repeats(len(cells))]).tolist()
                yield counted(rule, cells, [])
                break
