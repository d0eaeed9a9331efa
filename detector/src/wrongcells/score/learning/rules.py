"""Learn one rule: grow its tree, and describe the column at each node."""

from dataclasses import replace

import numpy as np

from wrongcells.score.learning.trees import Grower, Plan
from wrongcells.score.scoring.columns import Numbers
from wrongcells.score.scoring.formula import Formula
from wrongcells.score.scoring.rules import (
    LEAST_SPREAD,
    TAILS,
    Bands,
    ClassRule,
    RangeRule,
    baseline,
)
from wrongcells.score.scoring.scaling import Leaves, quantiles, shorten

SPREAD_PRIOR = 5  # A node leans on its parent's spread as on so many rows of its own.
ENDS = np.array([0.003, 0.5, 0.997])  # of a range, and its centre. Wrong rows must not widen it.
DEVIATION = 1.25  # of a normal distribution, in mean misses; a spread is measured so
BAND = 2.5  # A formula's band is at least so many spreads wide on each side.


def learn_classes(grower: Grower, place: int, plan: Plan) -> ClassRule:
    column, cells = grower.columns[place], grower.cells[place]
    classes, n_classes = column.classes(cells), len(column.counts)
    rows = np.flatnonzero(~np.isinf(cells))
    tree, members = grower.grow(classes, rows, plan, n_classes)
    counts = np.array([np.bincount(classes[own], minlength=n_classes) for own in members])
    return ClassRule(place, column, tree, counts, plan.view)


@np.errstate(all="ignore")
def learn_range(
    grower: Grower, leaves: Leaves, place: int, formula: Formula | None, plan: Plan
) -> RangeRule:
    column = grower.columns[place]
    assert isinstance(column, Numbers)
    misses = leaves.amounts[place] - baseline(formula, leaves)
    rows = np.flatnonzero(np.isfinite(misses))
    least = max(column.step / 3, LEAST_SPREAD * column.scale)
    low, centre, high = quantiles(np.sort(misses[rows]), ENDS)
    target = (np.clip(misses, low, high) - centre) / column.scale
    variance = (least / column.scale) * (least / column.scale)
    tree, members = grower.grow(target, rows, plan, least_variance=variance)
    bands: list[Bands] = []
    for node, own in enumerate(members):
        parent = bands[tree.parent(node)] if node else None
        bands.append(band(np.sort(misses[own]), parent, least, None if formula else column))
    rule = RangeRule(place, column, formula, tree, Bands(*np.array(bands).T), plan.view)

    # The rows that made the bands flatter them, the more so the more nodes there are.
    z = rule.deviations(misses[rows], tree.nodes(leaves.cells)[rows])
    z *= 1 + 3 * tree.size / len(rows)
    return replace(rule, tail=min(TAILS, key=lambda tail: tail.surprise(z).sum()))


def band(ordered: np.ndarray, parent: Bands | None, least: float, column: Numbers | None) -> Bands:
    """One node's band: from sorted values of the column, or else from a formula's misses."""
    low, centre, high = quantiles(ordered, ENDS).tolist()
    misses = np.abs(np.minimum(np.maximum(ordered, low), high) - centre)
    spread = DEVIATION * (float(misses.sum()) / len(ordered))
    if parent:
        spread += (parent.spread - spread) * SPREAD_PRIOR / (len(ordered) + 1)
    spread = max(spread, least)
    tolerance = spread / 50
    if column:
        low, high, slack = (
            round(low, column.decimals),
            round(high, column.decimals),
            column.unit / 2,
        )
    else:  # Misses have no natural ends.
        low, slack = shorten(min(low, centre - BAND * spread), tolerance), 0.0
        high = shorten(max(high, centre + BAND * spread), tolerance)
    held = ordered.searchsorted(high + slack, "right") - ordered.searchsorted(low - slack)
    centre, spread = shorten(centre, tolerance), shorten(spread, tolerance)
    return Bands(len(ordered), held, centre, spread, low, high)  # type: ignore[arg-type]
