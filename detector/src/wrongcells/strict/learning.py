"""Learn every kind of strict rule from one table, which may have wrong cells."""

from collections.abc import Iterable

import numpy as np

from wrongcells.strict.cells import Cells
from wrongcells.strict.identity_search import learn_identities
from wrongcells.strict.keys import learn_keys
from wrongcells.strict.orders import learn_orders, learn_signs
from wrongcells.strict.presence import learn_presence
from wrongcells.strict.ranges import learn_ranges
from wrongcells.strict.rule import Allowance, Rule
from wrongcells.strict.shapes import learn_shapes
from wrongcells.strict.spelling import learn_spellings
from wrongcells.strict.totals import learn_totals
from wrongcells.strict.unique import learn_unique, row_digests
from wrongcells.strict.words import learn_readable


def learn_rules(table: Cells, unchecked: list[str]) -> list[Rule]:
    """The most telling first. Those on text are learnt first, and the rest from what they leave."""
    readable, spellings = list(learn_readable(table, unchecked)), list(learn_spellings(table))
    tests = [rule.but(lenient=False).test(table) for rule in (*readable, *spellings)]
    shares = [breaks.sum() / applies.sum() for applies, breaks in tests if applies.any()]
    # The median, so that one bad column does not lower the bar for the others.
    allowed = Allowance(float(np.median(shares)) if len(shares) > 4 else 0.0)
    cells = without_breaks(table, [*readable, *spellings])
    cells = without_breaks(cells, shapes := list(learn_shapes(cells, allowed)))

    identities = learn_identities(cells, allowed)
    amounts = [[rule.column, *rule.inputs] for rule in identities]
    computed = {rule.column for rule in identities}
    # In the copies of a row, every column would seem to give every other.
    originals = np.unique(row_digests(table), return_index=True, equal_nan=False)[1]
    is_free = len(originals) < 0.7 * len(cells)  # Then equal rows are no copies.
    distinct = cells if is_free else cells.take(np.sort(originals))
    keys = learn_keys(distinct, allowed, set().union(*amounts))
    derived = computed | {rule.column for rule in keys}
    given = computed | {rule.column for rule in keys if not derived & set(rule.key)}
    unique = list(learn_unique(table, allowed, given))
    ids = {rule.column for rule in unique if len(rule.columns) == 1}
    return [
        *identities,
        *keys,
        *unique,
        *learn_totals(cells, allowed),
        *learn_orders(cells, allowed, tied(amounts)),
        *learn_signs(cells, allowed, derived),
        *readable,
        *spellings,
        *shapes,
        *learn_presence(table, allowed, ids, identities),
        *learn_ranges(cells, allowed, computed | ids),
    ]


def without_breaks(cells: Cells, rules: Iterable[Rule]) -> Cells:
    for rule in rules:
        cells = cells.without(rule.column, rule.but(lenient=False).test(cells)[1])
    return cells


def tied(columns: Iterable[list[str]]) -> list[set[str]]:
    """The sets that are linked by rules on these columns."""
    groups: list[set[str]] = []
    for names in map(set, columns):
        merged = names.union(*(group for group in groups if group & names))
        groups = [*(group for group in groups if not group & names), merged]
    return groups
