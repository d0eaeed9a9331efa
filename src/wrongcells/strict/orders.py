"""Orders: one column is never below another, or never below 0."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import spearmanr

from ocgp.base import symbol
from wrongcells.strict.cells import Cells, Column, evenly
from wrongcells.strict.rule import MIN_ROWS, Few, Rule, counted, without_chains
from wrongcells.tables.schema import DATE, NUMBER

SCREEN_ROWS, MIN_NUMBER_ROWS, EDGE = 400, 50, 0.05
BY_CHANCE, DATES_BY_CHANCE = 0.1, 0.02  # Rows paired at random must break it so often.
ALIKE = 0.8  # Without a wall, two columns must rise together, as a low and a high do.
WALL, MIN_MISSING = 10, 12  # A wall has so many times fewer rows beyond it than a tail would.


@dataclass
class Order(Rule):
    """`column` is at least `lower`, or at least 0. Only a miss beyond the margin is a break."""

    kind = "order"

    lower: str = ""
    margin: float = 0.0
    or_equal: bool = True

    @property
    def names(self) -> list[str]:
        return [self.column, *[self.lower] * bool(self.lower)]

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        lead = cells[self.column] - (cells[self.lower] if self.lower else 0)
        return np.isfinite(lead), lead < -self.margin if self.or_equal else lead <= 0

    def claim(self, columns: dict[str, Column]) -> str:
        lower = symbol(self.lower) if self.lower else 0
        return f"{symbol(self.column)} {'>=' if self.or_equal else '>'} {lower}"

    def repairs(self, cells: Cells, table: Cells) -> Iterator[tuple[str, np.ndarray]]:
        if not self.lower:
            yield self.column, -cells[self.column]
        for name in self.names:
            yield name, np.full(len(cells), np.nan)

    def objection(self, table: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        claim = self.claim(table.columns)
        if not self.lower:
            expected = "at least 0" if self.or_equal else "over 0"
            return table.show(name, repair) if np.isfinite(repair) else expected, claim
        other = self.lower if name == self.column else self.column
        bound = table.show(other, table[other][row])
        is_date = table.columns[name].kind == DATE
        ends = ("{} or later", "{} or earlier") if is_date else ("at least {}", "at most {}")
        return ends[name != self.column].format(bound), f"{claim}, and {other} is {bound}"


def margin(lead: np.ndarray, few: Few, is_plain: bool) -> float | None:
    """How far below 0 a lead must be to be wrong. None if low leads only thin out, as a tail does.

    `is_plain` says that a rule is likely beforehand, as between two dates.
    """
    above, below = np.sort(lead[lead >= 0]), lead[lead < 0]
    if len(below) > few.of(len(lead), 0.02 if is_plain else 0.01) or not above.any():
        return None
    width = max(above[int(EDGE * len(above))], above[above > 0][0])
    first, second = np.diff(np.searchsorted(above, np.array([-1, 1.001, 2.002]) * width))
    in_a_tail, near = first * min(first / (second + 1), 1), (below >= -width).sum()
    if in_a_tail >= max(MIN_MISSING, WALL * near) or (is_plain and near <= len(below) / 2):
        return 0.0
    return None if near > len(below) / 4 else float(width)


def learn_signs(cells: Cells, few: Few, derived: set[str]) -> Iterator[Order]:
    for name in cells.named(NUMBER):
        values = cells[name][np.isfinite(cells[name])]
        if name in derived or len(values) < MIN_NUMBER_ROWS or not np.ptp(values):
            continue
        distinct, counts = np.unique(values[values < 0], return_counts=True)
        if len(distinct) == 1 and counts[0] > few.repeats(len(values)):
            continue  # A code, such as -1.
        if (width := margin(values, few, False)) is not None:
            if not values.all():  # What can be 0 can often be a little less, as a height can.
                width = max(width, float(np.quantile(values, 0.25)))
            never_0 = cells.columns[name].step == 1 and values.all() and (values == 1).sum() >= 100
            yield counted(Order(name, "", width, not never_0), cells, [])


def learn_orders(cells: Cells, few: Few, tied: list[set[str]]) -> Iterator[Order]:
    """`tied` are sets of columns whose order follows from other rules."""
    for kind in (DATE, NUMBER):
        names = [
            name for name in cells.named(kind) if len(cells.columns[name].choices) not in (1, 2)
        ]
        rows, found = evenly(np.arange(len(cells)), SCREEN_ROWS), {}
        sample = np.array([cells[name][rows] for name in names])
        shuffled = np.random.default_rng(0).permutation(sample.T).T
        for name, own in zip(names, sample, strict=True):
            n_pairs = np.isfinite(own - sample).sum(axis=1)
            is_kept = (own < sample).sum(axis=1) <= few.of(SCREEN_ROWS, 0.04) * n_pairs / len(
                rows
            ) + 2
            chance = DATES_BY_CHANCE if kind == DATE else BY_CHANCE
            is_news = (own < shuffled).sum(axis=1) > chance * np.isfinite(own - shuffled).sum(
                axis=1
            )
            for k in np.flatnonzero(is_kept & is_news):
                is_tied = any({name, names[k]} <= group for group in tied)
                is_alike = kind == DATE or cells.columns[name].step == cells.columns[names[k]].step
                if is_alike and not is_tied and (rule := order(cells, name, names[k], few)):
                    found[name, names[k]] = rule
        yield from (counted(found[link], cells, []) for link in without_chains(list(found)))


def order(cells: Cells, name: str, lower: str, few: Few) -> Order | None:
    high, low = cells[name], cells[lower]
    is_date = cells.columns[name].kind == DATE
    given = np.isfinite(high - low) & (is_date | (low != 0))  # That 0 is less shows nothing.
    lead = (high - low)[given]
    if len(lead) < MIN_ROWS or (lead > 0).mean() < 0.1:
        return None
    if (width := margin(lead, few, is_date)) is None or is_date:
        return None if width is None else Order(name, lower, width)

    # Numbers are often in order for softer reasons, so ask for more.
    pairs = np.unique(evenly((high + 1j * low)[given]))
    n_slight = (
        (lead < 0) & (lead >= -max(np.median(lead) / 2, 3 * cells.columns[name].step))
    ).sum()
    if len(pairs) < MIN_NUMBER_ROWS or n_slight >= max(3, (lead < 0).sum() / 2):
        return None
    if width and not spearmanr(pairs.real, pairs.imag).statistic > ALIKE:
        return None
    has_ties = (lead == 0).mean() >= EDGE  # Amounts that are never equal may still cross.
    return Order(name, lower, width or float(np.quantile(lead, EDGE)) * (not has_ties))
