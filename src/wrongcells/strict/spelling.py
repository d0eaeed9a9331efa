"""A rare twin of a common value, such as `Mdarid` or `WIDGET `."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from wrongcells.strict.cells import Cells, Column, clipped, plain
from wrongcells.strict.rule import MIN_ROWS, Few, TextRule, counted
from wrongcells.tables.schema import CATEGORY, TEXT
from wrongcells.tables.text import key

RARER, MIN_COMMON, MAX_COMMON, MAX_RARE, LONGEST = 8, 5, 1000, 20_000, 80
# Slips of the hand count only in a column whose values are nearly all common, or twins of those.
OPEN, RIDDLED = 0.05, 10
STYLE, SLIPS, GARBLED = range(3)


@dataclass
class Spelling(TextRule):
    """A private column saves no words, so its twins are sought among the rows at hand."""

    kind = "spelling"

    reach: int = STYLE  # how unlike its twin a value may be
    common: dict[str, int] = field(default_factory=dict)
    rare: list[str] = field(default_factory=list)  # but right
    most: float = 0.0  # A value with more rows is no slip.

    def twins(self, cells: Cells) -> dict[str, str]:
        if self.column not in cells.twins:
            counts = counted_values(cells.written[self.column])
            common = self.common or common_values(counts)
            counts = counts[~counts.index.isin(self.rare)]
            counts = counts[~counts.index.isin(list(self.common))]
            # A value that the fitted rows lacked is suspect however often these rows have it.
            limits = (np.inf, 0) if self.common else (self.most, RARER)
            cells.twins[self.column] = find_twins(counts, common, self.reach, *limits)
        return cells.twins[self.column]

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        written = cells.written[self.column]
        return written.notna().to_numpy(), written.isin(list(self.twins(cells))).to_numpy()

    def claim(self, columns: dict[str, Column]) -> str:
        return f"each value of {self.column} has one spelling"

    def objection(self, table: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        twin = self.twins(table)[table.written[name].iloc[row]].strip()
        return twin, f'the usual spelling is "{clipped(twin)}"'


def counted_values(written: pd.Series) -> pd.Series:
    return written.value_counts().loc[lambda counts: counts.index.str.len() <= LONGEST]


def common_values(counts: pd.Series) -> dict[str, int]:
    return {str(text): int(n) for text, n in counts[counts >= MIN_COMMON][:MAX_COMMON].items()}


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def is_slip(word: str, twin: str, distance: int, reach: int, n_rows: int) -> bool:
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
    counts: pd.Series, common: dict[str, int], reach: int, most: float, rarer: int = RARER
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
        if not distance or (reach and is_slip(*pair, distance, reach, rare.iloc[k])):
            found[word] = twin
    return found


def are_close(common: dict[str, int]) -> bool:
    """Whether many right values are one letter apart, as codes are."""
    distances = cdist(list(common), list(common), scorer=OSA.distance, score_cutoff=1)
    return bool((distances == 1).any(axis=1).mean() > 0.5)


def learn_spellings(cells: Cells, few: Few) -> Iterator[Spelling]:
    for name in cells.named(CATEGORY, TEXT):
        counts = counted_values(cells.written[name])
        n_rows, common = counts.sum(), common_values(counts)
        if n_rows < MIN_ROWS or not common:
            continue
        most, reach = few.of(n_rows, 0.02), SLIPS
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
        if counts[list(twins)].sum() > few.of(n_rows, 0.05):
            continue
        rule, is_right = Spelling(name, reach, most=most), ~counts.index.isin(list(twins))
        if not cells.columns[name].is_private:
            rule.common = common_values(counts[is_right])
            rule.rare = [text for text in counts.index[is_right] if text not in rule.common]
        yield counted(rule, cells)
