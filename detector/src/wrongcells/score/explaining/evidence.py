"""Ask a model's rules, columns and centres what they have against a cell."""

import math
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ocgp.base import symbol
from wrongcells.score.explaining.findings import Cell, Finding, Line, Where, usual_ends
from wrongcells.score.explaining.wording import conditions, names, value_text
from wrongcells.score.kernels.distances import neighbours
from wrongcells.score.scoring.columns import Numbers
from wrongcells.score.scoring.formula import Formula, leaf_text
from wrongcells.score.scoring.model import Model
from wrongcells.score.scoring.rules import ClassRule, RangeRule, Rule, baseline
from wrongcells.score.scoring.scaling import shorten

BRIEF = 80  # A longer account of conditions or of a formula gives way to their columns' names.
AGAINST = 2  # the odds that a rule must give against a cell, to be heard
SELDOM, UNUSUAL = 0.05, 0.1  # shares of a class: for a plain finding, and for a weak one
USUAL = 2  # spreads on each side, for a weak finding
# In scales on each side. A formula with a wider band gives "about" a value, or only a range.
TIGHT, LOOSE = 0.3, 1.0
BEYOND = 0.5  # scales outside a column's range, from which that alone is the reason
NEIGHBOURS = 12  # centres that count as the most similar rows
SIMILAR = "in the most similar normal rows it is"


class Applied(NamedTuple):
    """Of one rule, on each row."""

    nodes: np.ndarray
    odds: np.ndarray
    baseline: np.ndarray


class Evidence:
    def __init__(self, model: Model, cells: np.ndarray) -> None:
        self.model, self.cells, self.leaves = model, cells, model.leaves(cells)
        self.leaf = leaf_text([symbol(column.name) for column in model.columns], *model.units)
        # Many rows ask the same.
        self.applied, self.where, self.texts = (
            cache(self.apply),
            cache(self.locate),
            cache(self.word),
        )
        self.seldom = cache(lambda cell, r, node: cell.seldom(r.counts[node], self.where(r, node)))
        self.classes = [c.classes(x).tolist() for c, x in zip(model.columns, cells, strict=True)]
        self.emptiness, self.excess = model.emptiness(cells), model.excess(cells)

    @cached_property
    def similar(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row: its columns, the furthest from the nearest centres first; and in each
        column, the least, the mean and the greatest cell of those centres."""
        assert self.model.density
        Z, centres = self.model.coordinates(self.cells), self.model.density.centres
        found = neighbours(Z, centres, min(NEIGHBOURS, 1 + len(centres) // 20))
        away = np.add.reduceat(np.square(Z - found[1]), self.model.starts[:-1], axis=1)
        parts = zip(self.model.columns, pairwise(self.model.starts), strict=True)
        cells = [[column.cells_at(each[:, a:b].T) for each in found] for column, (a, b) in parts]
        return np.argsort(-away, axis=1, kind="stable"), np.array(cells).transpose(2, 0, 1)

    def cell(self, row: int, j: int) -> Cell:
        return Cell(self.model.columns[j], float(self.cells[j, row]), self.classes[j][row])

    @np.errstate(all="ignore")
    def apply(self, rule: Rule) -> Applied:
        nodes, odds = rule.tree.nodes(self.leaves.cells), np.exp(rule.judge(self.leaves).log_odds)
        return Applied(nodes, odds, baseline(rule.formula, self.leaves))

    def locate(self, rule: Rule, node: int) -> Where:
        found = conditions(self.model.columns, rule.tree, node)
        text, places = f"where {' and '.join(found.values())}", list(found)
        if rule.formula:
            places = sorted({*places, *rule.formula.columns()} - {rule.place})
        if rule.formula or len(text) > BRIEF:
            text = f"for its {names(self.model.columns, places)}"
        return Where(text, places)

    def word(self, formula: Formula) -> tuple[str, str]:
        return formula.prediction_text(self.leaf), formula.text(self.leaf)

    def findings(self, row: int, j: int, written: object) -> Iterator[Finding | None]:
        """The plainest first. None stands for a source that has nothing to say."""
        cell = self.cell(row, j)
        column = cell.column
        yield cell.unknown(written) if math.isinf(cell.value) else self.by_gaps(row, cell)
        rules = [rule for rule in self.model.rules_of[j] if self.applied(rule).odds[row] >= AGAINST]
        rules.sort(key=lambda rule: -self.applied(rule).odds[row])
        ranges = [rule for rule in rules if isinstance(rule, RangeRule)]
        yield from (self.by_formula(row, rule, rule.formula) for rule in ranges if rule.formula)
        if isinstance(column, Numbers) and self.excess[j, row] > BEYOND:
            yield cell.outside(usual_ends(column.knots), "its usual range is")
        # Of many numbers, a range says more than a list.
        is_many = isinstance(column, Numbers) and not column.is_few and len(column.values) > 2
        for rule in sorted(rules, key=lambda rule: is_many and isinstance(rule, ClassRule)):
            if isinstance(rule, RangeRule):
                yield self.by_range(row, rule, is_weak=False)
            elif not (is_many and ranges):
                yield self.by_classes(row, rule, SELDOM)
        if cell.own_class == column.other:  # A spread says little of a value that often recurs.
            yield from (self.by_range(row, rule, is_weak=True) for rule in ranges)
        yield from (self.by_classes(row, r, UNUSUAL) for r in rules if isinstance(r, ClassRule))
        if column.class_odds[cell.own_class] + column.base_odds[cell.own_class] >= 1 / SELDOM:
            yield cell.seldom(column.counts)

    def by_gaps(self, row: int, cell: Cell) -> Finding | None:
        if not math.isnan(cell.value):
            return None
        n_gaps, most = np.isnan(self.cells[:, row]).sum(), self.model.most_gaps
        if self.emptiness[row] >= AGAINST and n_gaps > 1:
            usual = f"at most {most}" if most else "none"
            return cell.missing(f"one of {n_gaps} gaps in its row; normal rows have {usual}")
        is_new = not cell.column.counts[cell.column.gap]
        return cell.missing("but normal rows always have it") if is_new else None

    def by_formula(self, row: int, rule: RangeRule, formula: Formula) -> Finding | None:
        """If the formula alone shows it, is short, and gives a value that the column can have."""
        column, given, (text, whole) = (
            rule.column,
            self.applied(rule).baseline[row],
            self.texts(formula),
        )
        low, high, cell = rule.bands.low[0], rule.bands.high[0], self.cells[rule.place, row]
        width = (high - low) / 2 / column.scale
        if formula.is_square or len(text) > BRIEF or width > LOOSE or low <= cell - given <= high:
            return None
        shown = round(shorten(given, rule.bands.spread[0] / 4), column.decimals)
        expected = float(column.feasible(np.array(shown)))
        if not low <= expected - given <= high or cell in (shown, expected):
            return None
        return Finding(
            value_text(column, expected),
            f"but {text} gives {'about ' * bool(width > TIGHT)}{value_text(column, shown)}",
            Line(whole, *(formula.centre + np.array([cell - given, low, high]))),
            formula.inputs,
        )

    def by_range(self, row: int, rule: RangeRule, is_weak: bool) -> Finding | None:
        """Under the fewest conditions that show it."""
        applied, bands, cell = self.applied(rule), rule.bands, self.cell(row, rule.place)
        given, verb = applied.baseline[row], "it is usually" if is_weak else "it is"
        for node in rule.tree.path(applied.nodes[row])[0 if rule.formula else 1 :]:
            ends, spread = [bands.low[node], bands.high[node]], bands.spread[node]
            if is_weak:
                ends = np.clip(
                    bands.centre[node] + np.array([-USUAL, USUAL]) * spread, *ends
                ).tolist()
            if ends[0] <= cell.value - given <= ends[1]:
                continue
            if rule.formula or is_weak:
                ends = [shorten(given + end, spread / 20) for end in ends]
            if found := cell.outside(ends, verb, self.where(rule, node)):
                return found
        return None

    def by_classes(self, row: int, rule: ClassRule, share: float) -> Finding | None:
        """Under the fewest conditions that leave the cell's class at most this share."""
        cell = self.cell(row, rule.place)
        own = cell.own_class
        for node in rule.tree.path(self.applied(rule).nodes[row])[1:]:
            counts = rule.counts[node]
            if counts[own] <= share * counts.sum() and np.exp(rule.log_odds[node, own]) >= AGAINST:
                return self.seldom(cell, rule, node)
        return None

    def by_distance(self, row: int) -> tuple[int, Finding] | None:
        """The column in which the row lies furthest from the mean of the nearest centres."""
        order, similar = self.similar
        verb = SIMILAR if self.model.has_rows else f"{SIMILAR} usually"  # Means lie closer.
        for j in order[row].tolist():
            cell, (low, middle, high) = self.cell(row, j), similar[row, j].tolist()
            column = cell.column
            if isinstance(column, Numbers) and (column.ahead or cell.value in column.apart):
                continue
            if isinstance(column, Numbers) and math.isfinite(cell.value + low + high):
                ends = [shorten(end, column.scale / 100) for end in (low, high)]
                if found := cell.outside(ends, verb):
                    return j, found
            is_same = middle == cell.value or (math.isnan(middle) and math.isnan(cell.value))
            if not math.isinf(cell.value) and not is_same:
                return j, cell.instead(middle)
        return None
