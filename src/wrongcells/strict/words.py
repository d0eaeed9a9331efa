"""A word among numbers, or among dates."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from wrongcells.strict.cells import Cells, Column, text_digests
from wrongcells.strict.rule import Few, TextRule, counted
from wrongcells.tables.schema import DATE, NUMBER

MEANT, MIN_MEANT = 0.03, 10  # A word in so many rows is a mark, such as T for a trace of rain.


@dataclass
class Readable(TextRule):
    kind = "word"

    marks: list[float] = field(default_factory=list)  # digests of words that were meant

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        applies, is_word = ~np.isnan(cells[self.column]), np.isinf(cells[self.column])
        if self.marks:
            words = text_digests(cells.written[self.column][is_word].astype("str"))
            applies[is_word] = ~np.isin(words, self.marks)
        return applies, is_word

    def expected(self, columns: dict[str, Column]) -> str:
        return "a number" if columns[self.column].kind == NUMBER else "a date or a time"

    def claim(self, columns: dict[str, Column]) -> str:
        return f"{self.column} is {self.expected(columns)}"

    def objection(self, table: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        expected = self.expected(table.columns)
        return expected, f"should be {expected}"


def learn_readable(cells: Cells) -> Iterator[Readable]:
    for name in cells.named(NUMBER, DATE):
        words = cells.written[name][np.isinf(cells[name])].astype("str")
        words = words[~words.str.startswith("#")]  # A spreadsheet's error is never meant.
        marks, counts = np.unique(text_digests(words), return_counts=True)
        meant = marks[counts > MIN_MEANT + MEANT * len(cells)]
        rule = counted(Readable(name, meant.tolist()), cells)
        # Many dates that cannot be read are in a format or a language that we do not know.
        if cells.columns[name].kind == NUMBER or rule.rows - rule.kept <= Few().of(
            rule.rows, MEANT
        ):
            yield rule
