"""Comparisons, such as that one column is never below another."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from wrongcells.strict.cells import Cells, Column, evenly, period
from wrongcells.strict.exceptions import with_exceptions
from wrongcells.strict.expression import parse, symbol
from wrongcells.strict.groups import ByGroup
from wrongcells.strict.rule import MIN_ROWS, Allowance, Rule, without_chains
from wrongcells.tables.schema import DATE, NUMBER
from wrongcells.tables.text import joined

SCREEN_ROWS, MIN_NUMBER_ROWS, EDGE = 400, 50, 0.05
BY_CHANCE, DATES_BY_CHANCE = 0.1, 0.02  # Rows paired at random must break it so often.
ALIKE = 0.8  # Without a wall, two columns must rise together, as a low and a high do.
WALL, MIN_MISSING = 10, 12  # A wall has so many times fewer rows beyond it than a tail would.
NOISE = 1e-6  # of figures that were computed, and not rounded
# For each sign: how it reads for numbers and for dates, and the sign with its sides exchanged.
SIGNS: dict[type, tuple[str, str, type]] = {
    ast.GtE: ("at least {}", "{} or later", ast.LtE), ast.Gt: ("over {}", "after {}", ast.Lt),
    ast.LtE: ("at most {}", "{} or earlier", ast.GtE), ast.Lt: ("under {}", "before {}", ast.Gt),
    ast.Eq: ("{}", "{}", ast.Eq), ast.NotEq: ("other than {}", "other than {}", ast.NotEq),
}  # fmt: skip
unparse = lru_cache(ast.unparse)  # Many rows ask the same.


@dataclass
class Comparison(Rule):
    """Any expression that is no identity. Only a miss beyond the margin is a break."""

    word, kind = "expression", "order"

    expression: str
    margin: float = 0.0

    def __post_init__(self) -> None:
        self.column = self.names[0]
        self.is_sign = self.expression in (f"{symbol(self.column)} {s} 0" for s in (">=", ">"))

    @property
    def names(self) -> list[str]:
        return parse(self.expression).names

    @property
    def numeric(self) -> set[str]:
        return parse(self.expression).numeric

    @property
    def expressions_used(self) -> list[str]:
        return [self.expression, *super().expressions_used]

    @property
    def quotes(self) -> list[str]:
        return [self.column] if self.is_sign and self.margin else []  # A quantile is its margin.

    @property
    def is_telling(self) -> bool:
        return self.kept < self.rows or not self.is_sign

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        truth = parse(self.expression).truth(cells, margin=self.margin)
        return ~np.isnan(truth), truth == 0

    def covers(self, cells: Cells) -> np.ndarray:
        return self.judge(cells)[0] | parse(self.expression).is_excused(cells)

    def claim(self, columns: dict[str, Column]) -> str:
        return self.expression

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        if self.is_sign:
            yield self.column, -cells[self.column]
        yield from super().repairs(cells)

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        expression = parse(self.expression)
        if expression.sides:
            left, sign, right = expression.sides
            for own, op, other in ((left, sign, right), (right, SIGNS[sign][2], left)):
                if expression.name(own) == name:
                    column, text = cells.columns[name], unparse(other)
                    if expression.name(other):
                        bound = cells.show_cell(expression.name(other), row)
                    elif column.kind == DATE and period(expression.literal(other) or ""):
                        bound = str(expression.literal(other))
                    else:
                        value = expression.value(other, cells.take([row], self.names), name)
                        bound = cells.show(name, value[0])
                    should = (SIGNS[op][1] if column.kind == DATE else SIGNS[op][0]).format
                    which = f", which is {bound}" * (len(self.names) > 1)
                    expected = cells.show(name, repair) if np.isfinite(repair) else should(bound)
                    return expected, f"should be {should(text)}{which}"
        others = [f"{n} is {cells.show_cell(n, row)}" for n in self.names if n != name]
        beside = f", and {joined(others, 'and')}" if others else ""
        return "another value", f"the row should keep {self.expression}{beside}"


@dataclass
class ComparisonByGroup(ByGroup):
    """An expression for each value of the column `by`, of which some are no equations."""

    kind = "order"

    expressions: dict[str, str]
    by: str
    margin: float = 0.0

    def __post_init__(self) -> None:
        self.check_groups()
        self.groups = {group: Comparison(t, self.margin) for group, t in self.expressions.items()}
        self.column = self.names[0]

    @property
    def names(self) -> list[str]:
        used = [name for text in self.expressions.values() for name in parse(text).names]
        return list(dict.fromkeys([*used, self.by]))

    @property
    def numeric(self) -> set[str]:
        return {name for rule in self.groups.values() for name in rule.numeric}

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        applies = np.zeros(len(cells), bool)
        breaks = np.zeros(len(cells), bool)
        for rows, own, rule in self.parts(cells):
            applies[rows], breaks[rows] = rule.judge(own)
        return applies, breaks

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        for name, values in super().repairs(cells):
            if name != self.by:
                yield name, values


def rounded(width: float) -> float:
    return float(f"{width:.6g}")


def margin(lead: np.ndarray, allowed: Allowance, is_plain: bool) -> float | None:
    """How far below 0 a lead must be to be wrong. None if low leads only thin out, as a tail does.

    `is_plain` says that a rule is likely beforehand, as between two dates.
    """
    above, below = np.sort(lead[lead >= 0]), lead[lead < 0]
    if len(below) > allowed.breaks(len(lead), 0.02 if is_plain else 0.01) or not above.any():
        return None
    width = max(above[int(EDGE * len(above))], above[above > 0][0])
    first, second = np.diff(np.searchsorted(above, np.array([-1, 1.001, 2.002]) * width))
    in_a_tail, near = first * min(first / (second + 1), 1), (below >= -width).sum()
    if in_a_tail >= max(MIN_MISSING, WALL * near) or (is_plain and near <= len(below) / 2):
        return 0.0
    return None if near > len(below) / 4 else rounded(width)


def learn_signs(cells: Cells, allowed: Allowance, derived: set[str]) -> Iterator[Comparison]:
    for name in cells.named(NUMBER):
        values = cells[name][np.isfinite(cells[name])]
        if name in derived or len(values) < MIN_NUMBER_ROWS or not np.ptp(values):
            continue
        distinct, counts = np.unique(values[values < 0], return_counts=True)
        if len(distinct) == 1 and counts[0] > allowed.repeats(len(values)):
            continue  # A code, such as -1.
        if (width := margin(values, allowed, False)) is not None:
            # What can be 0, or a few units of its last place, can often be a little less.
            if not values.all() or np.abs(values).min() / 10 < cells.columns[name].step < 1:
                width = max(width, rounded(np.quantile(values, 0.25)))
            never_0 = cells.columns[name].step == 1 and values.all() and (values == 1).sum() >= 100
            rule = Comparison(f"{symbol(name)} {'>' if never_0 else '>='} 0", width * (not never_0))
            yield with_exceptions(rule, cells)


def learn_orders(cells: Cells, allowed: Allowance, tied: list[set[str]]) -> Iterator[Comparison]:
    """`tied` are sets of columns whose order follows from other rules."""
    for kind in (DATE, NUMBER):
        names = [n for n in cells.named(kind) if len(cells.columns[n].choices) not in (1, 2)]
        rows, found = evenly(np.arange(len(cells)), SCREEN_ROWS), {}
        sample = np.array([cells[name][rows] for name in names])
        shuffled = np.random.default_rng(0).permutation(sample.T).T
        share = allowed.breaks(SCREEN_ROWS, 0.04) / len(rows)
        chance = DATES_BY_CHANCE if kind == DATE else BY_CHANCE
        for name, own in zip(names, sample, strict=True):
            is_kept = (own < sample).sum(1) <= share * np.isfinite(own - sample).sum(1) + 2
            is_news = (own < shuffled).sum(1) > chance * np.isfinite(own - shuffled).sum(1)
            for k in np.flatnonzero(is_kept & is_news):
                is_tied = any({name, names[k]} <= group for group in tied)
                is_alike = kind == DATE or cells.columns[name].step == cells.columns[names[k]].step
                width = order(cells, name, names[k], allowed) if is_alike and not is_tied else None
                if width is not None:
                    found[name, names[k]] = f"{symbol(name)} >= {symbol(names[k])}", width
        for link in without_chains(list(found)):
            yield with_exceptions(Comparison(*found[link]), cells)


def order(cells: Cells, name: str, lower: str, allowed: Allowance) -> float | None:
    """The margin of the rule that one column is at least the other, if there is such a rule."""
    high, low = cells[name], cells[lower]
    is_date = cells.columns[name].kind == DATE
    given = np.isfinite(high - low) & (is_date | (low != 0))  # That 0 is less shows nothing.
    lead = (high - low)[given]
    if len(lead) < MIN_ROWS or (lead > 0).mean() < 0.1:
        return None
    if (width := margin(lead, allowed, is_date)) is None or is_date:
        return width

    # Numbers are often in order for softer reasons, so ask for more.
    pairs, step = np.unique(evenly((high + 1j * low)[given])), cells.columns[name].step
    slight = max(np.median(lead) / 2, 3 * step, np.quantile(lead[lead > 0], 0.25))
    n_slight = ((lead < 0) & (lead >= -slight)).sum()
    if len(pairs) < MIN_NUMBER_ROWS or n_slight >= max(3, (lead < 0).sum() / 2):
        return None
    has_ties = (lead == 0).mean() >= EDGE  # Amounts that are never equal may still cross.
    is_alike = pd.DataFrame([pairs.real, pairs.imag]).T.corr("spearman")[0][1] > ALIKE
    if (width or not has_ties) and not is_alike:
        return None
    noise = 0 if step else NOISE * np.abs(high[given]).max()
    return width or rounded(noise if has_ties else np.quantile(lead, EDGE))
