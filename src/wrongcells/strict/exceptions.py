"""Breaks that have something in common are no mistakes: refunds, a cap, a new rate from March."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wrongcells.strict.cells import Cells, Column
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER

MIN_BREAKS, MIN_OWN_BREAKS, MAX_CONDITIONS, MAX_OTHER_ROWS = 3, 5, 4, 20_000
OFTEN, MOSTLY, EVIDENCE = 0.25, 0.75, 9.0


@dataclass
class Condition:
    column: str
    relation: str  # "is", "is at least" or "is at most"
    value: float

    def holds(self, cells: Cells) -> np.ndarray:
        compare = {"is": np.equal, "is at least": np.greater_equal, "is at most": np.less_equal}
        return compare[self.relation](cells[self.column], self.value)

    def text(self, columns: dict[str, Column]) -> str:
        return f"{self.column} {self.relation} {columns[self.column].show(self.value)}"


def explain(
    cells: Cells, applies: np.ndarray, breaks: np.ndarray, names: list[str], own: list[str]
) -> list[Condition]:
    """Conditions under which the rule on `names` often breaks, far beyond chance.

    Of the rule's columns, only `own` may have one.
    """
    found: list[Condition] = []
    others = [n for n in cells.named(NUMBER, DATE, CATEGORY) if n in own or n not in names]
    while breaks.sum() >= MIN_BREAKS and len(found) < MAX_CONDITIONS:
        keeps = np.flatnonzero(applies & ~breaks)
        weight = len(keeps) // MAX_OTHER_ROWS + 1  # Each row of a sample stands for so many.
        rows = np.append(np.flatnonzero(breaks), keeps[::weight])
        weights, rate = np.where(breaks[rows], 1, weight), breaks.sum() / applies.sum()
        offers = [
            offer
            for name in others
            for offer in conditions(
                cells.columns[name], cells[name][rows], breaks[rows], weights, rate, name in own
            )
        ]
        if not offers:
            break
        best = max(offers, key=lambda offer: offer[0])[1]
        found.append(best)
        applies, breaks = applies & ~best.holds(cells), breaks & ~best.holds(cells)
    return found


def conditions(
    column: Column,
    values: np.ndarray,
    breaks: np.ndarray,
    weights: np.ndarray,
    rate: float,
    is_own: bool,
) -> Iterator[tuple[float, Condition]]:
    """The best value of the column and the best cut at each end, with their evidence in nats."""
    given = np.isfinite(values)
    distinct, group = np.unique(values[given], return_inverse=True)
    n_rows, n_breaks = np.bincount(group, weights[given]), np.bincount(group, breaks[given])
    if len(distinct) < 2 or (column.is_text and column.is_private):
        return
    tallies = {"is": (n_rows, n_breaks)}
    if not column.is_text:
        tallies["is at most"] = n_rows.cumsum(), n_breaks.cumsum()
        tallies["is at least"] = n_rows[::-1].cumsum()[::-1], n_breaks[::-1].cumsum()[::-1]
    for relation, (n, k) in tallies.items():
        least = (MIN_OWN_BREAKS, MOSTLY) if is_own else (MIN_BREAKS, OFTEN)
        enough = (k >= least[0]) & (k >= least[1] * n)
        if is_own and relation != "is":
            # A slip moves its own cell to the end of the column, but then past a void.
            jumps = np.abs(np.diff(distinct)) > 0.05 * np.abs(distinct[1:] + distinct[:-1])
            way = slice(None, None, 1 if "most" in relation else -1)
            is_void = np.append(jumps[way], True)
            beyond = np.maximum.accumulate(k[way] * is_void)
            enough &= (k[way] - beyond >= MIN_OWN_BREAKS)[way]
        if enough.any():
            share = np.clip(k / n, 1e-9, 1 - 1e-9)
            evidence = k * np.log(share / rate) + (n - k) * np.log((1 - share) / (1.000001 - rate))
            evidence = np.where(enough & (share > rate), evidence - np.log(len(distinct)), 0)
            if evidence[best := evidence.argmax()] >= EVIDENCE:
                yield evidence[best], Condition(column.name, relation, float(distinct[best]))
