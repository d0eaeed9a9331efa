"""The shape of a column's text: a code's pattern, an e-mail address, or a word."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from string import ascii_lowercase, ascii_uppercase

import numpy as np
import pandas as pd

from ocgp.cells.spelling import DECIMAL, plain
from wrongcells.strict.cells import Cells, evenly
from wrongcells.strict.exceptions import with_exceptions
from wrongcells.strict.rule import MIN_ROWS, Allowance, ColumnRule
from wrongcells.strict.words import words_among_ids
from wrongcells.tables.schema import CATEGORY, KEY, TEXT
from wrongcells.tables.text import joined

MAX_SHAPES, COMMON, MIN_CODES, LONGEST_CODE = 3, 0.05, 10, 40
ADDRESS, WORD, NAMED = "an e-mail address", "a word", ("address", "word")
LEGEND = {"A": "A for a capital", "a": "a for a small letter", "9": "9 for a digit"}
CLASSES = {"A": "[A-Z]", "a": "[a-z]", "9": "[0-9]", "9…": "[0-9]+"}
MARKS = str.maketrans(
    ascii_uppercase + ascii_lowercase + "0123456789", "A" * 26 + "a" * 26 + "9" * 10
)


def bare(text: pd.Series) -> pd.Series:
    text = text.str.strip()
    return text.mask(is_decimal := text.str.fullmatch(DECIMAL), text[is_decimal].map(plain))


def pattern(text: pd.Series) -> pd.Series:
    """`AB-123` has the pattern `AA-999`."""
    return text.str.translate(MARKS)


def masked(form: str) -> str:
    """With no letter of another alphabet, which `pattern` leaves as it is."""
    return "".join("a" if c.isalnum() and not c.isascii() else c for c in form)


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
class Shape(ColumnRule):
    word, kind, hides = "shape", "shape", True

    forms: list[str]
    also: list[str] = field(default_factory=list)  # the patterns of marks such as `unknown`
    lenient: bool = False  # In an otherwise clean table, let pass what may be a rarer form.

    @property
    def detail(self) -> str:
        """The key of its `SHAPES`."""
        named = {ADDRESS: "address", WORD: "word"}
        return named.get(self.forms[0], "any digits" if "…" in "".join(self.forms) else "pattern")

    @property
    def is_telling(self) -> bool:
        return self.forms not in ([WORD], ["9…"])

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        label = (self.word, self.column, self.lenient, *self.forms, "", *self.also)
        if label not in cells.found:
            codes, distinct = pd.factorize(cells.written[self.column])
            text = bare(pd.Series(distinct, dtype="str"))
            is_odd = ~self.fits(text).to_numpy()
            odd = zip(text[is_odd], pattern(text[is_odd]), strict=True)
            is_odd[is_odd] = [not self.passes(code, form) for code, form in odd]
            cells.found[label] = np.append(is_odd, False)[codes]
        return np.isfinite(cells[self.column]), cells.found[label]

    def fits(self, text: pd.Series) -> pd.Series:
        if self.detail in NAMED:
            return SHAPES[self.detail](text).isin(self.forms)
        either = "|".join(map(re.escape, self.forms))  # Many times as quick as `pattern`.
        return text.str.fullmatch(
            re.sub("9…|[Aa9]", lambda mark: CLASSES[mark[0]], f"(?:{either})")
        )

    def passes(self, code: str, form: str) -> bool:
        """Of a code with another form. Only a plain series, such as INV-0042, has just one."""
        if masked(form) in self.also or (self.detail == "pattern" and self.has_rolled_over(code)):
            return True
        if not self.lenient or self.detail == "address":
            return False
        is_series = len(self.forms) == 1 and re.fullmatch("[^9]+[9…]+", self.forms[0])
        is_number = self.forms[0].isdigit() and form.isdigit()
        return not (is_series or is_number)

    def has_rolled_over(self, code: str) -> bool:
        """A count goes from 999 to 1000."""
        found = re.fullmatch(r"(.*?)(9\d*|10\d+)", code)
        if not found or found[1][-1:].isdigit():
            return False
        digits = len(found[2]) + (1 if found[2][0] == "9" else -1)
        return pattern(pd.Series([found[1]]))[0] + "9" * digits in self.forms

    def expected(self) -> str:
        return self.forms[0] if self.detail in NAMED else f"of the form {joined(self.forms)}"

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        marks = [words for mark, words in LEGEND.items() if mark in "".join(self.forms)]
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
    if shapes[0] in ("99", "999", "9999") and text.min()[0] == "1" and text.max()[0] > "2":
        return False  # They count from 1, so some may be shorter.
    return is_code and not lengths_vary and not has_words and len(text) >= MIN_CODES


def learn_shapes(cells: Cells, allowed: Allowance) -> Iterator[Shape]:
    for name in cells.named(CATEGORY, KEY, TEXT):
        is_word = words_among_ids(cells, name)
        rows = evenly(np.flatnonzero(np.isfinite(cells[name]) & ~is_word), 5000)
        if len(rows) < MIN_ROWS:
            continue
        counts = bare(cells.written[name].iloc[rows]).value_counts()
        text = counts.index.to_series()
        for detail, shape_of in SHAPES.items():
            shape = shape_of(text)
            sizes = counts.groupby(shape).sum().sort_values(ascending=False, kind="stable")
            shapes = sizes.index[sizes >= (COMMON + 3 * allowed.typos) * len(rows)].tolist()
            is_odd = ~shape.isin(shapes)
            if not 0 < len(shapes) <= MAX_SHAPES or not suits(detail, shapes, text[~is_odd]):
                continue
            # Many codes with one other pattern are another series.
            is_series = (
                "9" in shapes[0] and (shape[is_odd].value_counts() > 8 + len(text) / 200).any()
            )
            if not is_series and counts[is_odd].sum() <= allowed.breaks(len(rows), 0.02):
                rule = Shape(name, shapes)
                odd = bare(cells.written[name][rule.test(cells)[1] & ~is_word]).value_counts()
                marks = odd.index[odd > allowed.repeats(len(cells))].to_series()
                rule.also = sorted(set(map(masked, pattern(marks))))
                rule = with_exceptions(rule, cells, is_plain=bool(is_word.any()))
                has_words = is_word.any() and (rule.test(cells)[1] & is_word).any()
                yield rule.but(lenient=detail != "address" and not has_words)
                break
