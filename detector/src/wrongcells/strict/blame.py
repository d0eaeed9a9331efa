"""Which cells of a row are at fault: those whose repair mends most rules and breaks fewest."""

import math
from collections.abc import Iterator
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np

from wrongcells.strict.cells import Cells
from wrongcells.strict.rule import Rule
from wrongcells.strict.slips import slip
from wrongcells.tables.schema import DATE, NUMBER

# A repair gains 1 for each rule that it mends. It loses 1 for a rule that gave the cell its value,
# but less for a rule that only used it: what follows from a wrong cell is often recomputed.
USED, UNUSUAL, UNKNOWN, SWAP = 0.4, 0.3, 0.05, 0.3
SLIP, DIGIT_SLIP = 0.25, 0.05  # Any error of 9 or 0.09 can look like two digits exchanged.
AS_LIKELY = 0.12
PLAIN = ("identity", "key", "order", "far")  # The first of these tells a repair best.


class Repair(NamedTuple):
    gain: float
    column: str
    value: float  # NaN if no rule can tell it
    rule: Rule
    mended: frozenset[int]
    slip: str = ""
    swapped: str = ""  # the column that has the value


class Fault(NamedTuple):
    row: int
    repair: Repair
    rivals: dict[str, str]  # with their slips: other cells that are as likely to be the wrong one


class Trial:
    """Of repairs to some rows, against all rules."""

    def __init__(self, rules: list[Rule], cells: Cells) -> None:
        self.rules, self.cells = rules, cells
        tests = [rule.test(cells) for rule in rules]
        self.applies, self.breaks = (np.array(part) for part in zip(*tests, strict=True))
        self.about: dict[str, list[int]] = {name: [] for name in cells.values}
        for k, rule in enumerate(rules):
            for name in rule.names:
                self.about[name].append(k)

    def gains(
        self, rows: np.ndarray, change: dict[str, np.ndarray]
    ) -> tuple[np.ndarray, list[frozenset[int]]]:
        """For each of these rows, and the rules that the change mends there."""
        related = sorted({k for name in change for k in self.about[name]})
        needed = {name for k in related for name in self.rules[k].needs} | set(change)
        after = self.cells.take(rows, list(needed)).changed(change)
        gains, mends = np.zeros(len(rows)), np.zeros((len(rows), len(related)), bool)
        for place, k in enumerate(related):
            rule, (applies, breaks) = self.rules[k], self.rules[k].test(after)
            held = self.applies[k, rows] & ~self.breaks[k, rows]
            mends[:, place] = self.breaks[k, rows] & ~breaks
            upsets = held & (breaks | (~applies & rule.confirms))
            gains += mends[:, place] - upsets * (1 if rule.column in change else USED)
        for name, values in change.items():
            is_usual = self.cells.columns[name].is_usual(values)
            gains -= np.where(np.isnan(values), UNKNOWN, UNUSUAL * ~is_usual)
        return gains, [frozenset(compress(related, line)) for line in mends.tolist()]

    def repairs(self, k: int) -> Iterator[tuple[int, Repair]]:
        rule, rows = self.rules[k], np.flatnonzero(self.breaks[k])
        cells, is_left = self.cells.take(rows, rule.needs), np.ones(len(rows), bool)
        for name, values in rule.repairs(cells):
            mends = ~rule.test(cells.changed({name: values}))[1]
            is_left &= ~mends
            gains, mended = self.gains(rows[mends], {name: values[mends]})
            parts = (
                part.tolist() for part in (rows[mends], cells[name][mends], values[mends], gains)
            )
            for row, written, value, gain, own in zip(*parts, mended, strict=True):
                likely = slip(cells.columns[name], written, value)
                gain += DIGIT_SLIP if "digit" in likely else SLIP * bool(likely)
                yield row, Repair(gain, name, value, rule, own, likely)
        for row in rows[is_left]:  # No break goes untold.
            yield row, Repair(0, rule.column, np.nan, rule, frozenset([k]))

    def swaps(self, k: int) -> Iterator[tuple[int, Repair]]:
        """That two cells changed places. An order alone cannot show it, as any swap mends one."""
        rule, rows, columns = self.rules[k], np.flatnonzero(self.breaks[k]), self.cells.columns
        for kind in (NUMBER, DATE) if rule.kind != "order" else ():
            names = self.cells.named(kind)
            own = [name for name in names if name in rule.names]
            others = [(a, b) for a in own for b in names if b not in own]
            for a, b in [*combinations(own, 2), *others]:
                one, other = self.cells[a][rows], self.cells[b][rows]
                fits = np.isfinite(one + other) & (one != other)
                if not rule.confirms:  # Then both cells must be out of place, and fit once swapped.
                    fits &= columns[a].is_usual(other) & columns[b].is_usual(one)
                    fits &= ~columns[a].is_usual(one) & ~columns[b].is_usual(other)
                change = {a: other, b: one}
                applies, breaks = rule.test(self.cells.take(rows, rule.needs).changed(change))
                if (fits := fits & applies & ~breaks).any():
                    gains, mended = self.gains(rows[fits], {n: v[fits] for n, v in change.items()})
                    for row, value, gain, its in zip(
                        rows[fits], other[fits], gains, mended, strict=True
                    ):
                        if b in own or not rule.confirms or len(its) > 1:
                            yield row, Repair(gain + SWAP, a, float(value), rule, its, swapped=b)


def faults(rules: list[Rule], table: Cells) -> Iterator[Fault]:
    """In each row the best repair is made, and then the next, until no rule is broken."""
    rows = np.flatnonzero(np.any([rule.test(table)[1] for rule in rules], axis=0))
    if not len(rows):
        return
    trial, offers = Trial(rules, table.take(rows)), [list[Repair]() for _ in rows]
    for k in np.flatnonzero(trial.breaks.any(axis=1)).tolist():
        for row, repair in (*trial.repairs(k), *trial.swaps(k)):
            offers[row].append(repair)
    for row, repairs in zip(rows.tolist(), offers, strict=True):
        while repairs:
            top = max(repairs, key=lambda repair: repair.gain)
            near = [r for r in repairs if r.gain >= top.gain - AS_LIKELY and r.mended & top.mended]
            best = max(near or [top], key=preference)
            blamed = (best.column, best.swapped)
            rivals = {r.column: r.slip for r in near if r.column not in blamed}
            yield Fault(row, best, {n: s for n, s in rivals.items() if s or not best.slip})
            repairs = [
                r._replace(gain=r.gain - len(r.mended & best.mended), mended=r.mended - best.mended)
                for r in repairs
                if r.column not in blamed
                and any(rules[k] is r.rule for k in r.mended - best.mended)
            ]


def preference(repair: Repair) -> tuple[bool, bool, int, bool, float]:
    """Among repairs that do as well: that of a cell which a rule gives, in the plainest words."""
    rule, is_given = repair.rule, repair.column == repair.rule.column
    is_known = math.isfinite(repair.value)
    return is_given and rule.confirms, is_known, -PLAIN.index(rule.kind), is_given, repair.gain
