"""Learn every kind of strict rule from one table, which may have wrong cells."""

from collections.abc import Iterable

import numpy as np

from wrongcells.strict.cells import Cells
from wrongcells.strict.identity_search import learn_identities
from wrongcells.strict.keys import learn_keys
from wrongcells.strict.orders import learn_orders, learn_signs
from wrongcells.strict.ranges import learn_ranges
from wrongcells.strict.rule import Few, Rule
from wrongcells.strict.shapes import learn_shapes
from wrongcells.strict.spelling import learn_spellings
from wrongcells.strict.unique import learn_unique
from wrongcells.strict.words import learn_readable


def learn_rules(table: Cells) -> list[Rule]:
    """First those on the text of single cells, so that the others learn from what is left."""
    on_text: list[Rule] = [*learn_readable(table), *learn_spellings(table, Few())]
    # The median, so that one bad column does not lower the bar for the others.
    shares = [1 - rule.kept / rule.rows for rule in on_text if rule.rows]
    few = Few(float(np.median(shares)) if len(shares) > 4 else 0.0)
    shapes = list(learn_shapes(cells := without_breaks(table, on_text), few))
    cells = without_breaks(cells, shapes)

    identities = learn_identities(cells, few)
    amounts = [[rule.column, *rule.inputs] for rule in identities]
    keys = learn_keys(cells, few, set().union(*amounts))
    derived = {rule.column for rule in (*identities, *keys)}
    computed = {rule.column for rule in identities}
    between = [
        *identities,
        *keys,
        *learn_orders(cells, few, tied(amounts)),
        *learn_signs(cells, few, derived),
        *learn_unique(table, few, computed | {r.column for r in keys if r.key not in derived}),
    ]
    return [*between, *on_text, *shapes, *learn_ranges(cells, few, computed)]


def without_breaks(cells: Cells, rules: Iterable[Rule]) -> Cells:
    for rule in rules:
        cells = cells.without(rule.column, rule.test(cells)[1])
    return cells


def tied(columns: Iterable[list[str]]) -> list[set[str]]:
    """The sets that are linked by rules on these columns."""
    groups: list[set[str]] = []
    for names in map(set, columns):
        merged = names.union(*(group for group in groups if group & names))
        groups = [*(group for group in groups if not group & names), merged]
    return groups
