"""Apply strict rules to a table, whole or in chunks, and say what is wrong with each cell."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ocgp.cells.text import listing
from wrongcells.strict.blame import Fault, faults
from wrongcells.strict.cells import Cells, Column
from wrongcells.strict.expression import symbol
from wrongcells.strict.identities import Identity
from wrongcells.strict.rule import CellRule, Objection, Rule
from wrongcells.strict.unique import TWICE
from wrongcells.tables.schema import Schema
from wrongcells.tables.text import clipped, joined, with_unit

MAX_RIVALS, MAX_LENGTH = 3, 400
MANY, ONE_WAY = 20, 10  # So many breaks are one finding; so many on one side are no chance.
FIRST_ROWS, DIRTY_RULES, DIRTY_SHARE = 25_000, 2, 0.002


class Check:
    """Of one table. It sees all chunks once, to compare their rows, before it judges any."""

    @np.errstate(all="ignore")
    def __init__(
        self,
        rules: list[Rule],
        schema: Schema,
        columns: dict[str, Column],
        tables: Iterable[pd.DataFrame],
        cells: Cells | None = None,
    ) -> None:
        """`cells` are those of the only chunk, if they have been read."""
        self.schema, self.columns, self.n_done = schema, columns, 0
        self.rules: list[Rule] = []  # those whose columns the table has
        self.counts: dict[int, Counter[str]] = defaultdict(Counter)
        self.uncovered: dict[int, str] = {}  # why, for each rule that leaves rows unchecked
        self.last: tuple[pd.DataFrame, Cells] | None = None
        gathered: dict[int, list[dict[str, np.ndarray]]] = defaultdict(list)
        labels, filled = list[pd.Index](), set[str]()
        for table in tables:
            cells = self.cells(table) if labels or cells is None else cells
            filled |= {name for name, own in cells.values.items() if not np.isnan(own).all()}
            if not labels:
                self.rules = settled([r for r in rules if set(r.needs) <= set(cells.values)], cells)
            labels.append(table.index)
            for k, own in in_turn(self.rules, cells):
                self.cover(k, own)
                if values := self.rules[k].gather(own):
                    gathered[k].append(values)
                else:
                    self.count(k, own)
        self.labels = labels[0].append(labels[1:])
        while gathered:
            k, parts = gathered.popitem()
            values = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
            whole = Cells(columns, values, np.arange(len(self.labels)))
            self.rules[k] = self.rules[k].within(whole)
            self.count(k, whole)
        for k, rule in enumerate(self.rules):
            if not rule.rows:  # A declared rule has only this table to speak for it.
                n = self.counts[k]
                self.rules[k] = rule.but(rows=n["rows"], kept=n["rows"] - n["breaks"])
        self.unchecked = list(
            self.left_out(rules, set(cells.values if cells is not None else ()), filled)
        )
        self.texts = {id(rule): rule.text(columns) for rule in self.rules}
        self.causes = {self.texts[id(r)]: self.cause(k) for k, r in enumerate(self.rules)}

    def cells(self, table: pd.DataFrame) -> Cells:
        if not self.last or self.last[0] is not table:
            self.last = table, Cells.read(table, self.schema, self.columns)
        return self.last[1]

    def cover(self, k: int, cells: Cells) -> None:
        """Each row is checked by a rule, or counted as unchecked."""
        rule = self.rules[k]
        is_excepted = rule.excepted(cells)
        rows = np.flatnonzero(~(rule.covers(cells) | is_excepted))
        self.counts[k].update(uncovered=len(rows), excepted=int(is_excepted.sum()))
        if len(rows) and k not in self.uncovered:
            self.uncovered[k] = rule.why_uncovered(cells.take(rows, rule.needs))

    def count(self, k: int, cells: Cells) -> None:
        rule = self.rules[k]
        n_rows, n_breaks = rule.tally(cells)
        self.counts[k].update(rows=n_rows, breaks=n_breaks)
        if n_breaks and isinstance(rule, Identity):
            error = rule.miss(cells.take(np.flatnonzero(rule.test(cells)[1]), rule.names))[0]
            self.counts[k].update(above=int((error > 0).sum()))

    def broken(self) -> dict[int, int]:
        """How often, for the place of each rule that is."""
        return {k: n["breaks"] for k, n in self.counts.items() if n["breaks"]}

    def n_rules(self, broken: Collection[str]) -> int:
        """That were checked. One that is only implied counts if it is among the `broken`."""
        stated = [self.texts[id(rule)] for rule in self.rules if not rule.is_implied]
        return len(stated) + len({*broken} - {*stated})

    def as_one(self, broken: Mapping[str, int]) -> dict[str, str]:
        """From the wrong cells of each rule: the one finding about each that many rows break."""
        return {
            text: "; ".join(filter(None, [f"It is broken {n:,} times", self.causes.get(text)]))
            + "."
            for text, n in sorted(broken.items(), key=lambda pair: -pair[1])
            if n >= MANY or (n > 1 and self.causes.get(text))
        }

    def left_out(self, rules: list[Rule], present: set[str], filled: set[str]) -> Iterator[str]:
        if not rules:
            yield "There is no rule to check. Declare some in a rules file."
        if absent := dict.fromkeys(n for rule in rules for n in rule.needs if n not in present):
            n_idle = len(rules) - len(self.rules)
            yield (
                f"The table lacks {listing(absent)}, so {n_idle} of the rules cannot apply. "
                "Give each column its old name, or learn the rules again."
            )
        # Where a rule says how often a column may be blank, that decides.
        ruled = {rule.column for rule in self.rules if rule.kind == "blank"}
        idle = [
            rule
            for k, rule in enumerate(self.rules)
            if not (self.counts[k]["excepted"] or self.counts[k]["rows"])
            and (rule.is_telling or rule.kind in ("order", "value"))
        ]
        blank = dict.fromkeys(n for rule in idle for n in rule.names if n not in filled | ruled)
        if blank and len(self.labels):
            yield (
                f"Every cell of {listing(blank)} is blank, so its rules cannot apply. If that is "
                f"right, give them `unless: {symbol(next(iter(blank)))} is null` in a rules file."
            )
        for k, why in self.uncovered.items():
            n_rows = self.counts[k]["uncovered"]
            rows = "1 row was" if n_rows == 1 else f"{n_rows:,} rows were"
            yield f"{rows} not checked by this rule: {self.rules[k].text(self.columns)}. {why}"

    def cause(self, k: int) -> str:
        """What the breaks of a rule have in common."""
        rule, n = self.rules[k], self.counts[k]
        causes = []
        if n["breaks"] >= max(MANY, n["rows"] / 2) and not isinstance(rule, CellRule):
            causes += ["most rows break it, so the rule itself may have changed"]
        is_sum = isinstance(rule, Identity) and rule.is_sum and rule.column not in rule.inputs
        if is_sum and n["breaks"] >= ONE_WAY and n["above"] in (0, n["breaks"]):
            side = "high" if n["above"] else "low"
            causes += [
                f"{rule.column} is too {side} in all {n['breaks']:,} rows that break it, "
                "so a term may be missing"
            ]
        return "; ".join(causes)

    @np.errstate(all="ignore")
    def wrong_cells(self, table: pd.DataFrame) -> pd.DataFrame:
        """Of the next chunk. With the text of each `rule`, and the `place` of each row in it."""
        cells = self.cells(table)
        cells, self.n_done = (
            replace(cells, places=cells.places + self.n_done),
            self.n_done + len(cells),
        )
        found, between, rest = list[tuple[Rule, Objection]](), list[Rule](), cells
        for k, own in in_turn(self.rules, cells) if len(cells) else ():
            rule = self.rules[k]
            if not isinstance(rule, CellRule):
                between, rest = [*between, rule], own
            elif rows := np.flatnonzero(rule.test(own)[1]).tolist():
                for each in rule.objections(own, rows, self.labels):
                    each = self.filled(each, cells)
                    found.append((rule, each._replace(reason=clipped(each.reason, MAX_LENGTH))))
        excuses: dict[int, dict[int, str]] = {}
        for fault in faults(between, rest):
            rule = fault.repair.rule
            if id(rule) not in excuses:
                excuses[id(rule)] = self.excuses(rule, rest)
            for each in self.at_fault(fault, rest):
                reason = clipped(each.reason, MAX_LENGTH) + excuses[id(rule)].get(fault.row, "")
                found.append((rule, each._replace(reason=reason)))
        # One line for a cell, and one for a row that was entered twice.
        first = {(o.row, o.column * (o.kind != "duplicate")): (r, o) for r, o in reversed(found)}
        order = {name: k for k, name in enumerate(cells.values)}
        found = sorted(first.values(), key=lambda pair: (pair[1].row, order[pair[1].column]))
        places, lines = np.array([o.row for _, o in found], int), []
        for rule, (_, name, expected, reason, kind) in found:
            text = TWICE if kind == "duplicate" else self.texts[id(rule)]
            reason = "; ".join(filter(None, [reason, self.causes.get(text)]))
            lines.append((name, expected, kind or rule.kind, reason, text))
        wrong = pd.DataFrame(
            lines, columns=["column", "expected", "kind", "reason", "rule"], dtype="str"
        )
        values = np.empty(len(lines), object)
        for name, own in wrong.groupby("column").indices.items():
            values[own] = self.schema.select(table, [name]).iloc[places[own], 0].to_numpy(object)
        wrong.insert(1, "value", pd.Series(values, dtype=object))
        wrong.insert(0, "row", table.index[places].to_flat_index())
        return wrong.assign(place=places)

    def excuses(self, rule: Rule, cells: Cells) -> dict[int, str]:
        """For each row that a looser setting would let pass: the words that say so."""
        found: dict[int, str] = {}
        for setting, looser in rule.looser(self.columns).items():
            broken = np.flatnonzero(rule.test(cells)[1])
            rows = broken[~looser.test(cells.take(broken, rule.needs))[1]].tolist()
            found = dict.fromkeys(rows, f"; `{setting}` would excuse it") | found
        return found

    def filled(self, objection: Objection, cells: Cells) -> Objection:
        """With the value that an identity gives a blank cell."""
        row, name, _, reason, _ = objection
        for rule in self.rules if np.isnan(cells[name][row]) else ():
            if isinstance(rule, Identity) and rule.column == name:
                value = cells.columns[name].rounded(rule.result(cells.take([row], rule.names)))[0]
                if np.isfinite(value):
                    expected, clause = rule.objection(cells, row, name, value)
                    return objection._replace(expected=expected, reason=f"{reason}; {clause}")
        return objection

    def at_fault(self, fault: Fault, cells: Cells) -> Iterator[Objection]:
        row, (_, name, repair, rule, _, slip, swapped), rivals = fault
        shown = cells.show_cell(name, row)
        if swapped:
            other = cells.show(swapped, repair)
            reason = f"{name} is {shown} and {swapped} is {other}, likely swapped: "
            fits = rule.claim(cells.columns) if rule.confirms else "both would be in their range"
            reason += f"the other way round, {fits}{rule.support()}"
            yield from (Objection(row, name, other, reason), Objection(row, swapped, shown, reason))
            return
        expected, clause = rule.objection(cells, row, name, repair)
        shown = with_unit(shown, self.schema.columns[name].unit)
        reason = f"{name} is {shown}, but {clause}{rule.support()}" + f"; likely {slip}" * bool(
            slip
        )
        if rivals:
            named = [f"{n} ({its})" if its and its != slip else n for n, its in rivals.items()]
            named = named if len(named) <= MAX_RIVALS else ["another cell of the rule"]
            reason += f"; or else {joined(named)} is wrong"
        yield Objection(row, name, expected, reason)

    @np.errstate(all="ignore")
    def confirms(self, table: pd.DataFrame, blamed: np.ndarray) -> np.ndarray:
        """For a column of each row: whether its cell is ordinary, and an exact rule confirms it."""
        cells, found = self.cells(table), np.zeros(len(table), bool)
        for rule in filter(lambda rule: rule.confirms, self.rules):
            holds = np.not_equal(*rule.test(cells))
            for name in rule.names:
                found |= holds & (blamed == name) & self.columns[name].is_usual(cells[name])
        return found


def in_turn(rules: list[Rule], cells: Cells) -> Iterator[tuple[int, Cells]]:
    """The place of each rule, and the cells that it sees: a misspelt one is a gap to the later."""
    stages = [rule.hides if isinstance(rule, CellRule) else 2 for rule in rules]
    for k in np.argsort(stages, kind="stable").tolist():
        yield k, cells
        if stages[k] == 1:
            cells = cells.without(rules[k].column, rules[k].test(cells)[1])


def settled(rules: list[Rule], cells: Cells) -> list[Rule]:
    """With what the first rows decide: whether the table is dirty.

    In a table with other mistakes, what might be a rare name or code is likely one more.
    """
    if not any(getattr(rule, "lenient", False) for rule in rules):
        return rules
    head = cells.head(FIRST_ROWS)
    breaks = [rules[k].within(own).test(own)[1] for k, own in in_turn(rules, head)]
    # A row counts for the first rule that it breaks.
    firsts = np.argmax(breaks, axis=0)[np.any(breaks, axis=0)]
    counts = np.minimum(np.bincount(firsts), MANY / 4)
    if (counts > 0).sum() >= DIRTY_RULES and counts.sum() >= min(DIRTY_SHARE * len(head), MANY):
        return [rule.but(lenient=False) for rule in rules]
    return rules
