"""What a rule needs that has its own expression for each value of a column."""

from collections.abc import Iterator, Mapping

import numpy as np

from ocgp.cells.spelling import clean
from ocgp.cells.text import listing, quoted
from ocgp.errors import InputError
from wrongcells.strict.cells import Cells, Column
from wrongcells.strict.rule import Rule

SHOWN = 3


class ByGroup(Rule):
    word = "expressions"

    expressions: dict[str, str]
    by: str
    groups: Mapping[str, Rule]

    def check_groups(self) -> None:
        if len(set(map(clean, self.expressions))) < len(self.expressions):
            raise InputError("two groups differ only in letter case or spaces.")

    @property
    def expressions_used(self) -> list[str]:
        return [*self.expressions.values(), *filter(None, [self.unless])]

    @property
    def quotes(self) -> list[str]:
        return [self.by]

    def parts(self, cells: Cells) -> Iterator[tuple[np.ndarray, Cells, Rule]]:
        """The rows of each group that has any, their cells, and its rule."""
        places = cells.holds(self.by, list(self.groups))
        for k, rule in enumerate(self.groups.values()):
            if len(rows := np.flatnonzero(places == k)):
                yield rows, cells.take(rows, self.names), rule

    def covers(self, cells: Cells) -> np.ndarray:
        found = ~np.isfinite(cells[self.by])
        for rows, own, rule in self.parts(cells):
            found[rows] = rule.covers(own)
        return found

    def why_uncovered(self, cells: Cells) -> str:
        unlisted = cells[self.by][cells.holds(self.by, list(self.groups)) < 0]
        if not len(unlisted):
            return super().why_uncovered(cells)
        groups = listing((cells.show(self.by, v) for v in dict.fromkeys(unlisted.tolist())), 5)
        return (
            f"It has no expression where {quoted(self.by)} is {groups}. In a rules file, add one "
            "under `expressions`, or give the rule an `unless`."
        )

    def claim(self, columns: dict[str, Column]) -> str:
        each = [f"{text} where {self.by} is {group}" for group, text in self.expressions.items()]
        if len(each) > SHOWN:
            each[SHOWN:] = [f"and {len(each) - SHOWN} more"]
        return "; ".join(each)

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        own = cells.take([row], self.names)
        if name == self.by:
            own = own.changed({name: np.array([repair])})
        place = own.holds(self.by, list(self.groups))[0]
        group, rule = list(self.groups.items())[place]
        if name == self.by:
            return group, f"the row has {rule.claim(cells.columns)}, as where it is {group}"
        expected, clause = rule.objection(cells, row, name, repair)
        clause = f"it {clause}" if clause.startswith("should") else clause
        return expected, f"where {self.by} is {group}, {clause}"
