"""An id or a pair of values that is used twice, and a row that was entered twice."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ocgp.cells.spelling import clean
from ocgp.errors import InputError
from wrongcells.strict.cells import Cells, Column, digests, evenly, text_digests, together
from wrongcells.strict.exceptions import with_exceptions
from wrongcells.strict.rule import (
    A_FIFTH,
    MIN_ROWS,
    Allowance,
    CellRule,
    Objection,
    is_among,
)
from wrongcells.strict.words import words_among_ids
from wrongcells.tables.schema import KEY, NUMBER
from wrongcells.tables.text import joined

BY_CHANCE, MIN_PAIRS, SAMPLE_ROWS = 0.02, 20, 20_000  # Chance may give so many equal rows.
MANY_ROWS, MAX_PAIRED = 1000, 10
ROW, TWICE = "\0row", "no row is entered twice"  # the name under which rows' digests are gathered
SECOND, SECOND_KEY = (
    "\0second ",
    "a second digest.",
)  # Of millions of ids, two may share one digest.
BLANK = -1e300  # In a key of several columns, one blank equals another.
MIXED_CASE = r"^\S*[a-z]\S*[A-Z]\S*$"


@dataclass
class Unique(CellRule):
    """No two rows agree in all of these columns; `as_written`, in letter case and zeros too."""

    word, kind = "unique", "unique"
    has_other_columns = False  # The table has some that no rule names, and a copy repeats them too.

    columns: list[str]
    as_written: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        self.column = self.columns[-1]
        self.repeats = np.zeros((3, 0), int)  # their places; their first rows; 1 for a whole copy

    @property
    def names(self) -> list[str]:
        return self.columns

    def codes(self, cells: Cells) -> np.ndarray:
        """NaN if the whole key is blank, or a cell of it is wrong for another reason."""
        columns = np.array([self.values(cells, name) for name in self.columns])
        is_blank = np.isnan(columns)
        return together(list(np.where(is_blank & ~is_blank.all(axis=0), BLANK, columns)))

    def values(self, cells: Cells, name: str) -> np.ndarray:
        """A cell that an earlier rule has taken for a gap is no blank."""
        if name not in cells.chunk:
            return cells[name]
        is_hidden = np.isnan(cells[name]) & ~np.isnan(cells.of_chunk(cells.chunk[name]))
        return np.where(is_hidden, np.inf, cells[name])

    def gather(self, cells: Cells) -> dict[str, np.ndarray]:
        cleaning = str.strip if self.as_written else clean
        found = self.gathered(cells)
        if self.has_other_columns and cells.table is not None:
            found[ROW] = line_digests(cells.table)
        else:
            found[ROW] = row_digests(cells)
        for name in self.columns:
            found[name] = self.values(cells, name)
            if self.as_written or cells.columns[name].is_text:
                second = text_digests(cells.written[name], cleaning, hash_key=SECOND_KEY)
                found[SECOND + name] = np.where(np.isnan(cells[name]), 0, second)
            else:
                found[SECOND + name] = cells.rest_or_zero(name)
        return found

    def within(self, whole: Cells) -> Self:
        codes = np.where(self.excepted(whole), np.nan, self.codes(whole))
        rows = np.flatnonzero(pd.Index(codes).duplicated(keep=False) & np.isfinite(codes))
        names = [n for n in whole.values if n.removeprefix(SECOND) in self.columns]
        alike = np.column_stack([codes[rows], *(whole[name][rows] + 0.0 for name in names)])
        code = np.unique(np.nan_to_num(alike), axis=0, return_inverse=True)[1]
        groups = pd.DataFrame({"row": rows, "code": code, "all": row_digests(whole)[rows]})
        first = groups.groupby("code")["row"].transform("first")
        original = groups.groupby(["code", "all"])["row"].transform("first")
        is_copy = original < rows
        repeats = np.array([rows, original.where(is_copy, first), is_copy], int)
        return self.but(repeats=repeats[:, repeats[1] != rows])

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        return np.isfinite(self.codes(cells)), is_among(cells.places, self.repeats[0])

    def claim(self, columns: dict[str, Column]) -> str:
        verb = "are unique together" if self.names[1:] else "is unique"
        return f"{joined(self.names, 'and')} {verb}"

    def objections(self, cells: Cells, rows: list[int], labels: Any) -> Iterator[Objection]:
        name, start = self.column or next(iter(cells.values)), cells.places[0]
        for row in rows:
            _, other, is_copy = self.repeats[
                :, np.searchsorted(self.repeats[0], start + row)
            ].tolist()
            if is_copy:
                reason = f"the row repeats row {labels[other]} in every column{self.support()}"
                yield Objection(row, name, "no second entry", reason, "duplicate")
                continue
            if other >= start and is_in_step(cells, name, row) > is_in_step(
                cells, name, other - start
            ):
                row, other = other - start, start + row
            shown = joined((f"{n} is {cells.show_cell(n, row)}" for n in self.names), "and")
            should = "they should be unique together" if self.names[1:] else "it should be unique"
            reason = f"{shown}, as in row {labels[other]}, but {should}{self.support()}"
            yield Objection(row, name, "a value of its own", reason)


@dataclass
class UniqueRows(Unique):
    word = "unique_rows"

    columns: list[str] = field(init=False, default_factory=list)
    as_written: bool = field(init=False, default=False)
    wanted: bool

    def __post_init__(self) -> None:
        if not self.wanted:
            raise InputError("unique_rows can only be true. Delete the rule to allow repeats.")
        self.column, self.repeats = "", np.zeros((3, 0), int)

    @property
    def is_telling(self) -> bool:
        return self.kept < self.rows

    def codes(self, cells: Cells) -> np.ndarray:
        return row_digests(cells)

    def claim(self, columns: dict[str, Column]) -> str:
        return TWICE


def row_digests(cells: Cells) -> np.ndarray:
    """NaN for a row that is mostly gaps."""
    if ROW in cells.values:
        return cells[ROW]
    table = pd.DataFrame(cells.chunk, copy=False)
    found = pd.util.hash_pandas_object(table, index=False).to_numpy() >> np.uint64(11)
    n_gaps = sum(np.isnan(values) for values in cells.chunk.values())
    return np.where(n_gaps < table.shape[1] / 2, found.astype(float), np.nan)


def line_digests(table: pd.DataFrame) -> np.ndarray:
    """Of the rows as they are written, which spares reading each column."""
    texts = (pa.array(column.astype("str"), pa.large_string()) for _, column in table.items())
    separator = pa.scalar("\x1f", pa.large_string())
    lines = pc.binary_join_element_wise(*texts, separator, null_handling="replace")
    return digests(lines.to_numpy(zero_copy_only=False))


def rises(ids: pd.Series) -> np.ndarray:
    """Whether each id comes after the one before it. A longer id comes after a shorter one."""
    text = [(len(each), each) for each in ids.astype("str").fillna("")]
    return np.array([a < b for a, b in pairwise(text)], bool)


def is_in_step(cells: Cells, name: str, row: int) -> bool:
    """Whether an id and those of the rows around it count up."""
    return bool(rises(cells.written[name].iloc[max(row - 3, 0) : row + 4]).all())


def n_pairs(groups: np.ndarray) -> float:
    sizes = np.bincount(groups).astype(float)
    return float(sizes @ (sizes - 1) / 2)


def equal_by_chance(cells: Cells, rows: np.ndarray, names: list[str]) -> float:
    """How many pairs of rows would be equal, judged by those that agree in some columns."""
    rows = evenly(rows, SAMPLE_ROWS)
    codes = sorted((pd.factorize(cells[name][rows])[0] + 1 for name in names), key=n_pairs)
    groups, expected = np.zeros(len(rows), int), len(cells) ** 2 / 2
    for own in codes:
        finer = pd.factorize(groups * (own.max() + 1) + own)[0]
        # The equal rows are gone, so the last columns would seem to tell every pair apart.
        alone = 2 * n_pairs(own) / len(rows) ** 2
        expected *= max((n_pairs(finer) + 1) / (n_pairs(groups) + 1), alone)
        groups = finer if n_pairs(finer) >= MIN_PAIRS else groups
    return expected


def avoids_ties(values: np.ndarray) -> bool:
    """Whether whole numbers are an id: chance ties them half as often as it puts them 1 apart."""
    steps = np.diff(np.sort(values))
    return bool((steps == 1).sum() > MIN_PAIRS * (2 + (steps == 0).sum()))


def n_repeats(codes: np.ndarray) -> tuple[int, int]:
    """And how many are filled."""
    codes = codes[np.isfinite(codes)]
    return len(codes) - len(pd.unique(codes)), len(codes)


def learn_unique(cells: Cells, allowed: Allowance, derived: set[str]) -> Iterator[Unique]:
    """Copies of whole rows are set aside first, since a table may have many."""
    codes = row_digests(cells)
    rows = np.flatnonzero(~(pd.Index(codes).duplicated() & np.isfinite(codes)))
    n_copies, ids = len(cells) - len(rows), list[str]()
    is_too_many = n_copies > allowed.breaks(len(cells), A_FIFTH)
    whole = [n for n in cells.named(NUMBER) if cells.columns[n].step == 1 and n not in derived]
    first = [n for n in list(cells.values)[:1] if n in whole and avoids_ties(cells[n][rows])]
    for k, name in enumerate(first + cells.named(KEY)):
        is_word = words_among_ids(cells, name)
        own = rows[~is_word[rows]]
        n_twice, n_rows = n_repeats(cells[name][own])
        if n_rows >= MIN_ROWS and n_twice <= allowed.breaks(n_rows, 0.02) and not is_too_many:
            # A later key may be a customer who came twice, so it must count up or never repeat.
            is_plain = not k or (not n_twice and n_rows >= MANY_ROWS)
            if is_plain or rises(cells.written[name].iloc[own[:1000]]).mean() > 0.9:
                ids.append(name)
                # As in aZ3kQ, letter case may be all that tells two ids apart.
                mixed = (
                    cells.written[name].iloc[own[:MANY_ROWS]].astype("str").str.match(MIXED_CASE)
                )
                rule = Unique([name], as_written=bool(mixed.mean() > 0.4))
                yield with_exceptions(rule, cells, is_plain=True) if is_word.any() else rule
    if not ids and len(cells) >= MIN_ROWS and not is_too_many:
        free = [name for name in cells.values if name not in derived]
        # With the copies gone, a lone column no longer shows how often chance ties it.
        if free[1:] and equal_by_chance(cells, rows, free) <= BY_CHANCE * max(n_copies, 1):
            yield UniqueRows(True)
            ids.append("")
    labels = [n for n in cells.values if n in whole or cells.columns[n].kind != NUMBER]
    yield from learn_pair(cells, rows if ids else np.arange(len(cells)), labels[:MAX_PAIRED])


def learn_pair(cells: Cells, rows: np.ndarray, names: list[str]) -> Iterator[Unique]:
    """The first two columns that nearly never agree together, though chance would have them."""
    head = rows[:SAMPLE_ROWS]
    codes = {name: pd.factorize(cells[name][head])[0] + 1 for name in names}
    names = [n for n in names if codes[n].all() and codes[n].max() <= len(head) / 2]
    for a, b in combinations(names, 2):
        by_chance = n_pairs(codes[a]) * n_pairs(codes[b]) / (len(head) ** 2 / 2)
        n_equal = n_pairs(pd.factorize(codes[a] * (len(head) + 1) + codes[b])[0])
        if n_equal + 0.5 <= BY_CHANCE * by_chance:
            n_twice, n_rows = n_repeats(together([cells[a][rows], cells[b][rows]]))
            if n_twice <= Allowance().breaks(n_rows):
                yield Unique([a, b])
                return
