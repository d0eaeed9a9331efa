"""Breaks that have something in common are no mistakes: all refunds, or all of one tariff."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from wrongcells.strict.cells import Cells
from wrongcells.strict.expression import literal, parse, symbol
from wrongcells.strict.rule import Rule
from wrongcells.tables.schema import CATEGORY, NUMBER

MIN_BREAKS, MIN_OWN_BREAKS, MAX_CONDITIONS, MAX_OTHER_ROWS = 3, 5, 4, 20_000
OFTEN, MOSTLY, ALWAYS, EVIDENCE = 0.25, 0.75, 0.95, 9.0
R = TypeVar("R", bound=Rule)


def with_exceptions(rule: R, cells: Cells, own: Sequence[str] = (), is_plain: bool = False) -> R:
    """With the conditions under which it often breaks, far beyond chance.

    Of the rule's columns, only `own` may have one. Where a break `is_plain`, a run of them is a
    spoilt stretch of the file, unless it is all of one category.
    """
    applies, breaks = rule.within(cells).test(cells)
    found = [rule.unless] if rule.unless else []
    others = [n for n in cells.named(NUMBER, CATEGORY) if n in own or n not in rule.names]
    while breaks.sum() >= MIN_BREAKS and len(found) < MAX_CONDITIONS:
        keeps, places = np.flatnonzero(applies & ~breaks), cells.places[breaks]
        between = (cells.places[keeps] > places.min()) & (cells.places[keeps] < places.max())
        is_run = is_plain and between.sum() < len(places) / 2
        weight = len(keeps) // MAX_OTHER_ROWS + 1  # Each row of a sample stands for so many.
        rows = np.append(np.flatnonzero(breaks), keeps[::weight])
        weights, rate = np.where(breaks[rows], 1, weight), breaks.sum() / applies.sum()
        offers = [
            (evidence, name, sign, value)
            for name in others
            for evidence, sign, value in conditions(
                cells[name][rows], breaks[rows], weights, rate, cells.columns[name].is_text,
                name in own, ALWAYS if is_run else MOSTLY if name in own else OFTEN,
            )
            if cells.columns[name].is_text or not is_run
        ]  # fmt: skip
        if not offers:
            break
        _, name, sign, value = max(offers, key=lambda offer: offer[0])
        found.append(f"{symbol(name)} {sign} {literal(cells.literal(name, value))}")
        holds = parse(found[-1]).truth(cells) == 1
        applies, breaks = applies & ~holds, breaks & ~holds
    return rule.but(unless=" or ".join(found))


def conditions(
    values: np.ndarray,
    breaks: np.ndarray,
    weights: np.ndarray,
    rate: float,
    is_text: bool,
    is_own: bool,
    least_share: float,
) -> Iterator[tuple[float, str, float]]:
    """The best value of a column and the best cut at each end, with their evidence in nats."""
    given = np.isfinite(values)
    distinct, group = np.unique(values[given], return_inverse=True)
    n_rows, n_breaks = np.bincount(group, weights[given]), np.bincount(group, breaks[given])
    if len(distinct) < 2:
        return
    tallies = {"=": (n_rows, n_breaks)}
    if not is_text:
        tallies["<="] = n_rows.cumsum(), n_breaks.cumsum()
        tallies[">="] = n_rows[::-1].cumsum()[::-1], n_breaks[::-1].cumsum()[::-1]
    for sign, (n, k) in tallies.items():
        enough = (k >= (MIN_OWN_BREAKS if is_own else MIN_BREAKS)) & (k >= least_share * n)
        if is_own and sign != "=":
            # A slip moves its own cell to the end of the column, but then past a jump.
            jumps = np.abs(np.diff(distinct)) > 0.05 * np.abs(distinct[1:] + distinct[:-1])
            inwards = slice(None, None, 1 if sign == "<=" else -1)
            beyond = np.maximum.accumulate(k[inwards] * np.append(jumps[inwards], True))
            enough &= (k[inwards] - beyond >= MIN_OWN_BREAKS)[inwards]
        if enough.any():
            share = np.clip(k / n, 1e-9, 1 - 1e-9)
            evidence = k * np.log(share / rate) + (n - k) * np.log((1 - share) / (1.000001 - rate))
            evidence = np.where(enough & (share > rate), evidence - np.log(len(distinct)), 0)
            if evidence[best := evidence.argmax()] >= EVIDENCE:
                yield evidence[best], sign, float(distinct[best])
