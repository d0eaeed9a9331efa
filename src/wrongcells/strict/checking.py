"""Apply strict rules to rows, whole or in chunks, and say what is wrong with each cell."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from wrongcells.strict.blame import Fault, faults
from wrongcells.strict.cells import Cells, clipped
from wrongcells.strict.ranges import Range
from wrongcells.strict.rule import Rule, TextRule, joined
from wrongcells.strict.unique import Seen, Unique, rises, row_digests
from wrongcells.tables.schema import DATE
from wrongcells.tables.text import with_unit

MAX_RIVALS, MAX_LENGTH = 3, 400


class WrongCell(NamedTuple):
    row: int  # its place among the rows that were checked
    column: str
    expected: str
    kind: str
    reason: str
    rule: str


class Check:
    """Of one table. It remembers the ids of earlier chunks."""

    def __init__(self, rules: list[Rule], labels: pd.Index | None = None) -> None:
        self.rules, self.labels = rules, labels
        self.seen = {id(rule): Seen() for rule in rules if isinstance(rule, Unique)}
        self.texts: dict[int, str] = {}

    def wrong_cells(self, cells: Cells, numbers: np.ndarray) -> list[WrongCell]:
        """`numbers` are what a reason calls the rows, or their places among `labels`."""
        rules = [rule for rule in self.rules if set(rule.needs) <= set(cells.values)]
        found = [c for r in rules if isinstance(r, Unique) for c in self.repeats(r, cells, numbers)]
        for rule in rules:
            if isinstance(rule, TextRule):
                breaks = rule.test(cells)[1] & ~np.isnan(cells[rule.column])
                found += (
                    self.misspelt(rule, cells, row) for row in np.flatnonzero(breaks).tolist()
                )
                cells = cells.without(rule.column, breaks)
        between = [
            r for r in rules if not isinstance(r, TextRule | Unique) and is_current(r, cells)
        ]
        found += (cell for fault in faults(between, cells) for cell in self.at_fault(fault, cells))
        # One line for a cell, and one for a row that was entered twice.
        first = {(c.row, c.column if c.kind != "duplicate" else ""): c for c in reversed(found)}
        places = {name: k for k, name in enumerate(cells.values)}
        return sorted(first.values(), key=lambda cell: (cell.row, places[cell.column]))

    def cell(
        self, rule: Rule, cells: Cells, row: int, name: str, expected: str, why: str
    ) -> WrongCell:
        if id(rule) not in self.texts:
            self.texts[id(rule)] = rule.text(cells.columns)
        return WrongCell(
            row, name, expected, rule.kind, clipped(why, MAX_LENGTH), self.texts[id(rule)]
        )

    def misspelt(self, rule: TextRule, cells: Cells, row: int) -> WrongCell:
        name = rule.column
        expected, clause = rule.objection(cells, row, name, np.nan)
        written = clipped(str(cells.written[name].iloc[row]))
        reason = f'{name} is "{written}", but {clause}{rule.support()}'
        return self.cell(rule, cells, row, name, expected, reason)

    def at_fault(self, fault: Fault, cells: Cells) -> Iterator[WrongCell]:
        row, (_, name, repair, rule, _, slip, swapped), rivals = fault
        shown = cells.show(name, cells[name][row])
        if swapped:
            other = cells.show(swapped, repair)
            reason = f"{name} is {shown} and {swapped} is {other}, likely swapped: "
            fits = rule.claim(cells.columns) if rule.vouches else "both would be in their range"
            reason += f"the other way round, {fits}{rule.support()}"
            yield self.cell(rule, cells, row, name, other, reason)
            yield self.cell(rule, cells, row, swapped, shown, reason)
            return
        expected, clause = rule.objection(cells, row, name, repair)
        shown = with_unit(shown, cells.columns[name].unit)
        reason = f"{name} is {shown}, but {clause}{rule.support()}"
        reason += f"; likely {slip}" * bool(slip)
        if rivals:
            named = [
                f"{rival} ({its})" if its and its != slip else rival
                for rival, its in rivals.items()
            ]
            named = named if len(named) <= MAX_RIVALS else ["another cell of the rule"]
            reason += f"; or else {joined(named)} is wrong"
        yield self.cell(rule, cells, row, name, expected, reason)

    def repeats(self, rule: Unique, cells: Cells, numbers: np.ndarray) -> Iterator[WrongCell]:
        name, codes = rule.column, rule.codes(cells)
        rows = np.flatnonzero(np.isfinite(codes))
        lines = np.array([codes, numbers, row_digests(cells)])[:, rows]
        _, firsts, digests = self.seen[id(rule)].add(lines)
        places = pd.Index(numbers).get_indexer(firsts.astype(int))
        for k in np.flatnonzero(firsts != lines[1]).tolist():
            row, other = int(rows[k]), int(firsts[k])
            if digests[k] == lines[2, k]:
                reason = f"the row repeats row {self.called(other)} in every column{rule.support()}"
                found = self.cell(rule, cells, row, name, "no second entry", reason)
                yield found._replace(kind="duplicate", rule="no row is entered twice")
                continue
            if places[k] >= 0 and is_in_step(cells, name, row) > is_in_step(cells, name, places[k]):
                row, other = int(places[k]), int(numbers[row])
            shown = cells.show(name, codes[row])
            reason = f"{name} is {shown}, as in row {self.called(other)}, but it should be unique"
            yield self.cell(rule, cells, row, name, "a value of its own", reason + rule.support())

    def called(self, number: int) -> object:
        return number if self.labels is None else self.labels[number]


def is_in_step(cells: Cells, name: str, row: int) -> bool:
    """Whether an id and those of the rows around it count up."""
    return bool(rises(cells.written[name].iloc[max(row - 3, 0) : row + 4]).all())


def is_current(rule: Rule, cells: Cells) -> bool:
    """Dates move on, so their range counts only while most rows lie in it."""
    if isinstance(rule, Range) and not rule.per and cells.columns[rule.column].kind == DATE:
        applies, breaks = rule.test(cells)
        return bool(breaks.sum() < applies.sum() / 2)
    return True
