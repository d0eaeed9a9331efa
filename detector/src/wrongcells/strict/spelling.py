"""A rare twin of a common value, such as `Mdarid` or `WIDGET `."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from ocgp.cells.spelling import plain
from ocgp.cells.text import key
from wrongcells.strict.cells import Cells, Column
from wrongcells.strict.rule import MIN_ROWS, Allowance, ColumnRule
from wrongcells.tables.schema import CATEGORY, TEXT
from wrongcells.tables.text import clipped

RARER, MIN_COMMON, MAX_COMMON, MAX_RARE, LONGEST = 8, 5, 1000, 20_000, 80
# Slips of the hand count only in a column whose values are nearly all common, or twins of those.
OPEN, RIDDLED = 0.05, 10
# How unlike its twin a value may be: in case and spaces, by a letter or so, or by many.
Reach: TypeAlias = Literal["style", "slips", "garbled"]
REACHES: tuple[Reach, ...] = ("style", "slips", "garbled")
STYLE, SLIPS, GARBLED = REACHES


@dataclass
class Spelling(ColumnRule):
    """Without `values`, as for free text, the right spellings are the common ones of the table."""

    word, kind, hides = "spelling", "spelling", True

    reach: Reach = SLIPS
    values: list[str] = field(default_factory=list)
    rare: list[str] = field(default_factory=list)  # like one of the values, but right
    most: float = math.inf  # A value with more rows is no slip.
    lenient: bool = False  # In an otherwise clean table, let pass what may be a rare name.

    @property
    def quotes(self) -> list[str]:
        return [self.column] if self.values else []

    def twins(self, cells: Cells) -> dict[str, str]:
        if (label := (self.word, self.column, self.lenient, *self.values)) not in cells.found:
            counts = counted_values(cells.written[self.column])
            common = dict.fromkeys(self.values, MIN_COMMON) or common_values(counts)
            counts = counts[~counts.index.isin([*self.rare, *self.values])]
            # A value that is not listed is suspect, however often these rows have it.
            limits = (np.inf, 0) if self.values else (self.most, RARER)
            twins = find_twins(counts, common, self.reach, *limits)
            if self.lenient and sum(counts[word] <= 2 for word in twins) < RIDDLED:
                twins = {word: twin for word, twin in twins.items() if is_no_word(word, twin)}
            cells.found[label] = twins
        return cells.found[label]

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        is_twin = cells.written[self.column].isin(list(self.twins(cells))).to_numpy()
        return ~np.isnan(cells[self.column]), is_twin

    def claim(self, columns: dict[str, Column]) -> str:
        return f"each value of {self.column} has one spelling"

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        twin = self.twins(cells)[cells.written[name].iloc[row]].strip()
        return twin, f'the usual spelling is "{clipped(twin)}"'


def is_no_word(word: str, twin: str) -> bool:
    """Another letter often makes another name: Iceland. Two exchanged or a stray sign seldom do."""
    own, other = (re.sub(r"[^a-z\d]", "", key(text)) for text in (word, twin))
    return (
        (own == other != "")
        or key(word) == key(twin)
        or (len(other) >= 5 and sorted(own) == sorted(other))
    )


def counted_values(written: pd.Series) -> pd.Series:
    return (
        written.astype("str").value_counts().loc[lambda counts: counts.index.str.len() <= LONGEST]
    )


def common_values(counts: pd.Series) -> dict[str, int]:
    return {str(text): int(n) for text, n in counts[counts >= MIN_COMMON][:MAX_COMMON].items()}


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def is_slip(word: str, twin: str, distance: int, reach: Reach, n_rows: int) -> bool:
    """Of two texts in lower case. `Grade A` and `Grade B`, or `Iran` and `Iraq`, are no twins."""
    if reach == GARBLED:
        is_as_long = len(word) == len(twin) and n_rows <= 2 and distance <= 0.7 * len(twin)
        return is_as_long or distance <= max(len(twin) / 8, 1) or sorted(word) == sorted(twin)
    if re.findall(r"\d+|[-+<>=]$|^[-+<>=]+", word) != re.findall(r"\d+|[-+<>=]$|^[-+<>=]+", twin):
        return False
    words, twins = re.findall(r"[^\W_]+", word), re.findall(r"[^\W_]+", twin)
    if "".join(words) == "".join(twins):
        return len(twin) > 3
    own, other = (" ".join(w for w in a if w not in b) for a, b in ((words, twins), (twins, words)))
    if not own or not other or own[2:] == other or other[2:] == own:
        return False  # A word less, or a prefix: `unpaid` and `paid`.
    if sorted(own) == sorted(other):
        return len(other) >= 3 and distance == 1
    if distance == 1 and len(other) >= 3 and re.sub(r"[^ -~]|(.)(?=\1)", "", own) == other:
        return True  # A letter twice, or a stray sign.
    # Such changes often make a word, which recurs: `Holly` and `Dolly`, `Julia` and `Julian`.
    is_ending = own.startswith(other) or other.startswith(own)
    if (len(own) == len(other) or is_ending) and (n_rows > 2 or own[0] != other[0]):
        return False
    shortest = 5 if len(own) == len(other) else 4
    return len(other) >= shortest and (distance == 1 or (distance == 2 and len(other) >= 10))


def find_twins(
    counts: pd.Series, common: dict[str, int], reach: Reach, most: float, rarer: int = RARER
) -> dict[str, str]:
    """For each rare value that has one, the common value that was meant."""
    rare, found = counts[counts <= most][-MAX_RARE:], dict[str, str]()
    if not len(rare) or not common:
        return found
    words, twins, sizes = list(rare.index), list(common), np.array(list(common.values()))
    lower, lower_twins = ([key(composed(text)) for text in texts] for texts in (words, twins))
    distances = cdist(lower, lower_twins, scorer=OSA.distance, dtype=np.uint8)
    distances[sizes < np.maximum(rarer * rare.to_numpy(), MIN_COMMON)[:, None]] = 255
    turned = {text[::-1]: k for k, text in enumerate(lower_twins) if reach == GARBLED}
    for k, word in enumerate(words):
        nearest = turned.get(lower[k], distances[k].argmin())
        distance, twin = int(distances[k, nearest]), twins[nearest]
        if distance == 255 or plain(composed(word)) == plain(composed(twin)):
            continue
        pair = lower[k], lower_twins[nearest]
        if not distance or (reach != STYLE and is_slip(*pair, distance, reach, rare.iloc[k])):
            found[word] = twin
    return found


def are_close(common: dict[str, int]) -> bool:
    """Whether many right values are one letter apart, as codes are."""
    distances = cdist(list(common), list(common), scorer=OSA.distance, score_cutoff=1)
    return bool((distances == 1).any(axis=1).mean() > 0.5)


def learn_spellings(cells: Cells) -> Iterator[Spelling]:
    for name in cells.named(CATEGORY, TEXT):
        counts = counted_values(cells.written[name])
        n_rows, common = counts.sum(), common_values(counts)
        if n_rows < MIN_ROWS or not common:
            continue
        most, reach = Allowance().breaks(n_rows, 0.02), SLIPS
        twins = find_twins(counts, common, reach, most)
        loners = counts[(counts <= 2) & ~counts.index.isin(list(twins))]
        n_slips = sum(key(word) != key(twin) for word, twin in twins.items())
        garbled = find_twins(counts, common, GARBLED, most) if n_slips >= RIDDLED else {}
        unexplained = loners[~loners.index.isin(list(garbled))].sum()
        if garbled and unexplained <= min(OPEN * n_rows, 3 * n_slips):
            reach, twins = GARBLED, garbled
        elif (
            are_close(common)
            or loners.sum() > OPEN * n_rows
            or len(loners) > 3 * n_slips + len(common) / 4 + 2
        ):
            reach, twins = STYLE, find_twins(counts, common, STYLE, most)
        # A column may be written now in one way and now in another, and so have no one spelling.
        others = counts.index[~counts.index.isin(list(twins))].to_series().map(composed).unique()
        n_restyled = len({twin for word, twin in twins.items() if key(word) == key(twin)})
        is_loose = len(others) - len(set(map(key, others))) > max(n_restyled / 3, 1)
        if is_loose and reach != GARBLED:
            continue
        if counts[list(twins)].sum() > Allowance().breaks(n_rows, 0.05):
            continue
        rule, right = Spelling(name, reach, lenient=reach == SLIPS), counts.drop(list(twins))
        if cells.columns[name].is_private:
            rule.most = float(int(most))
        else:
            rule.values = list(common := common_values(right))
            rule.rare = list(find_twins(right.drop(rule.values), common, reach, np.inf, 0))
        yield rule
