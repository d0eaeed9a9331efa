"""A word among numbers, dates or ids."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ocgp.cells.text import clean_text, quoted
from wrongcells.strict.cells import Cells
from wrongcells.strict.rule import A_FIFTH, Allowance, ColumnRule
from wrongcells.tables.schema import DATE, KEY, NUMBER, TEXT

# Too little or too much to give a figure.
MEASURED = (
    r"t|tr|trace|(?:[<>≤≥]=?|(?:less|fewer|more) than|under|over|up to) ?\d+(?:[.,]\d+)?(?: \w+)?"
    r"|\d+ ?(?:\+|(?:\w+ )?or (?:less|fewer|more|under|over|younger|older))(?: \w+)?"
)
NUMBERED = r"\d+[abc]"  # as houses are
ERROR = r"err(?:or)?|invalid|#[a-z/0]+[!?]|#error"
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
OTHER_LANGUAGE = rf"\d\d?[-. ]+(?!(?:{MONTHS})\b)[^\W\d]{{3,9}}[-. ]+\d{{2,4}}\b"


@dataclass
class Number(ColumnRule):
    word, kind, hides = "number", "word", True

    words: list[str] = field(default_factory=list)  # that are right

    @property
    def numeric(self) -> set[str]:
        return {self.column}

    @property
    def quotes(self) -> list[str]:
        return [self.column] if self.words else []

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        applies, is_word = ~np.isnan(cells[self.column]), np.isinf(cells[self.column])
        if self.words:
            words = clean_text(cells.written[self.column][is_word])
            applies[is_word] = ~words.isin([word.lower() for word in self.words])
        return applies, is_word

    def expected(self) -> str:
        return "a number"


@dataclass
class Date(Number):
    word = "date"

    day_first: bool | None = None  # as in 31/01/2024

    def expected(self) -> str:
        if self.day_first is None:
            return "a date or a time"
        return f"a date with the {'day' if self.day_first else 'month'} first"


READABLE = {NUMBER: Number, DATE: Date}


def words_among_ids(cells: Cells, name: str) -> np.ndarray:
    """The rows, up to a fifth, with a mark of an error; or with a word that recurs, where the ids
    do not. Among ids that repeat, `guest` may be meant.
    """
    is_word, is_filled = np.zeros(len(cells), bool), np.isfinite(cells[name])
    if cells.columns[name].kind not in (KEY, TEXT):
        return is_word
    text = cells.written[name][is_filled].str.strip().str.lower()
    is_code = text.str.contains(r"[\d@]").to_numpy(bool)
    recurs = pd.Index(cells[name][is_filled]).duplicated(keep=False)
    found = text.str.fullmatch(ERROR).to_numpy(bool)
    if (recurs & is_code & ~found).sum() <= 2 * Allowance().breaks(len(text), 0.02):
        found = found | (recurs & ~is_code)
    is_few = found.sum() <= Allowance().breaks(len(text), A_FIFTH)
    is_word[is_filled] = found & is_few & (is_code[~found].sum() > 0.9 * (~found).sum())
    return is_word


def learn_readable(cells: Cells, unchecked: list[str]) -> Iterator[Number]:
    """`unchecked` hears of dates in a form or a language that we do not know."""
    for name in cells.named(NUMBER, DATE):
        words = clean_text(cells.written[name][np.isinf(cells[name])])
        if cells.columns[name].kind == NUMBER:
            right = MEASURED + f"|{NUMBERED}" * (cells.columns[name].step == 1)
            yield Number(name, sorted(set(words[words.str.fullmatch(right)])))
            continue
        n_rows, n_foreign = (~np.isnan(cells[name])).sum(), words.str.match(OTHER_LANGUAGE).sum()
        if len(words) <= Allowance().breaks(n_rows, A_FIFTH) and n_foreign <= 2:
            yield Date(name)
        else:
            unchecked.append(
                f"{len(words):,} cells of {quoted(name)} cannot be read as dates. Write them as "
                "in 2024-01-31, or declare the column categorical."
            )
