"""The table of `rules`: the most telling things that a model has learnt, each said once."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ocgp.base import symbol
from wrongcells.score.explaining.findings import commonest
from wrongcells.score.explaining.wording import classes_text, conditions, one_line, range_text
from wrongcells.score.scoring.formula import leaf_text, short
from wrongcells.score.scoring.model import Model
from wrongcells.score.scoring.rules import ClassRule, RangeRule, Rule

MAX_CONDITIONS, PER_RULE, MIN_ROWS = 3, 4, 10
HOLDS, NEWS = 0.95, 0.7  # A statement holds so often, and would at most so often by chance.
LEAST_WORTH, LEAST_EVIDENCE = 0.05, 12  # in nats: for each row of the table; in all
WORDINESS = 0.005  # the share of its worth that each character costs
WIDTH = 5.5  # in scales: a formula's band, had it nothing to tell of a normal distribution
ALIKE = 0.6  # Of formulas on the same columns with so much of the best's worth, list the shortest.


class Statement(NamedTuple):
    column: int
    text: str
    rows: int
    held: float
    worth: float  # what it tells of the column, in nats for each row of the table
    involved: frozenset[int]


def of_formula(model: Model, rule: RangeRule) -> Statement:
    assert rule.formula
    formula, column, bands = rule.formula, rule.column, rule.bands
    leaf = leaf_text([symbol(each.name) for each in model.columns], *model.units)
    reach = max(-bands.low[0], bands.high[0])
    reach = float(f"{reach + 10 ** math.floor(math.log10(reach) - 1) / 2:.2g}")  # rounded up
    if formula.is_square:
        text = f"{formula.text(leaf)} = {short(formula.centre)}, with {symbol(column.name)} "
        text += f"off by at most {short(reach)}"
    else:
        text = f"{symbol(column.name)} = {formula.prediction_text(leaf)} ± {short(reach)}"
    low, high = np.interp([0.01, 0.99], column.levels, column.knots)
    narrowing = min(high - low, WIDTH * column.scale) / (bands.high[0] - bands.low[0])
    worth = bands.rows[0] / column.counts.sum() * math.log(narrowing + 1e-9)
    held = bands.held[0] / bands.rows[0]
    return Statement(rule.place, text, int(bands.rows[0]), held, worth, formula.columns())


def claim(rule: Rule, node: int) -> tuple[str, int, int, float]:
    """What the column is at the node; of how many rows; of how many truly; and its chance."""
    column = rule.column
    if isinstance(rule, ClassRule):
        counts = rule.counts[node]
        usual = commonest(counts, share=HOLDS)
        if column.other in usual and len(column.values) > 1:  # "Another number" says nothing.
            return "", 0, 0, 1.0
        return (
            classes_text(column, usual),
            counts.sum(),
            counts[usual].sum(),
            column.shares[usual].sum(),
        )
    rows, held, _, _, low, high = (line[node] for line in rule.bands)
    half = rule.column.step / 2
    below, up_to = rule.column.share_below(np.array([low - half, high + half]))
    chance = 1.0 if rule.column.is_few else up_to - below  # Its classes say it better.
    return range_text(column, low, high), int(rows), int(held), chance


def of_conditions(model: Model, rule: Rule) -> Iterator[Statement]:
    """The most telling nodes, of which none lies under another."""
    found, n_rows = [], rule.column.counts.sum()
    for node in range(1, rule.tree.size):
        what, rows, held, chance = claim(rule, node)
        where = conditions(model.columns, rule.tree, node)
        evidence = -held * math.log(max(chance, 1 / n_rows))
        is_news = chance <= NEWS and evidence >= LEAST_EVIDENCE and held >= HOLDS * rows
        if is_news and rows >= MIN_ROWS and len(where) <= MAX_CONDITIONS:
            text = f"where {' and '.join(where.values())}, {one_line(rule.column.name)} is {what}"
            involved = frozenset({rule.place, *where})
            found.append(
                (node, Statement(rule.place, text, rows, held / rows, evidence / n_rows, involved))
            )
    taken: list[int] = []
    for node, statement in sorted(found, key=lambda pair: -merit(pair[1])):
        is_nested = any(k in rule.tree.path(node) or node in rule.tree.path(k) for k in taken)
        if not is_nested and len(taken) < PER_RULE:
            taken.append(node)
            yield statement


def merit(statement: Statement) -> float:
    return statement.worth / (1 + WORDINESS * len(statement.text))


def formulas(model: Model) -> list[Statement]:
    """One for each relation, in its shortest form."""
    rules = [rule for rule in model.rules if isinstance(rule, RangeRule) and rule.formula]
    found = [each for rule in rules if (each := of_formula(model, rule)).worth >= LEAST_WORTH]
    listed: list[Statement] = []
    for best in sorted(found, key=merit, reverse=True):
        if not any(repeats(best, earlier) for earlier in listed):
            forms = [
                f for f in found if f.involved == best.involved and f.worth >= ALIKE * best.worth
            ]
            listed.append(min(forms, key=lambda form: len(form.text))._replace(worth=best.worth))
    return listed


def repeats(formula: Statement, earlier: Statement) -> bool:
    """Whether it is on much the same columns: a part of that one, that one and more, or a rival."""
    shared = formula.involved & earlier.involved
    is_nested = shared in (formula.involved, earlier.involved) and len(shared) > 2
    is_rival = formula.column == earlier.column and len(shared) > 1
    return formula.involved == earlier.involved or is_nested or is_rival


def rule_table(model: Model, is_known: Callable[[str, set[str]], bool]) -> pd.DataFrame:
    """`is_known` takes the column that a rule is about, and all that are in it."""
    listed = formulas(model)
    tight = [each.involved for each in listed if each.worth > 1]
    plain = [rule for rule in model.rules if not rule.formula]
    found = [(each, rule) for rule in plain for each in of_conditions(model, rule)]
    # The first tree to speak of some columns keeps them. Others would repeat it, or turn it round.
    owners: dict[frozenset[int], Rule] = {}
    for each, rule in sorted(found, key=lambda pair: -merit(pair[0])):
        is_repeat = any(each.involved <= involved for involved in tight)
        if not is_repeat and owners.setdefault(each.involved, rule) is rule:
            listed.append(each)
    lines = [
        (model.columns[each.column].name, each.text, each.rows, each.held)
        for each in sorted(listed, key=merit, reverse=True)
        if not is_known(model.names[each.column], {model.names[j] for j in each.involved})
    ]
    table = pd.DataFrame(lines, columns=["column", "rule", "rows", "held"])
    return table.astype({"column": "str", "rule": "str", "rows": int, "held": float})
