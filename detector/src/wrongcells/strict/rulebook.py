"""The strict rules of a table: learnt through its schema, listed, applied and saved."""

import warnings
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ocgp.cells.numbers import PLAIN, Marks
from ocgp.cells.text import listing
from wrongcells.strict import format3
from wrongcells.strict.cells import ALL_DIGITS, Cells, Column, evenly
from wrongcells.strict.checking import Check
from wrongcells.strict.entries import entry_of, rules_of
from wrongcells.strict.expression import parse
from wrongcells.strict.identities import Identity
from wrongcells.strict.learning import learn_rules, tied
from wrongcells.strict.rule import MIN_ROWS, Rule
from wrongcells.strict.words import Date, Number
from wrongcells.tables import dates
from wrongcells.tables.schema import CATEGORY, DATE, KEY, NUMBER, TEXT, Schema

MAX_COLUMNS, ARRAY_CELLS, MIN_ARRAY_ROWS = 300, 1_000_000, 1000
KINDS = (NUMBER, DATE, CATEGORY, KEY, TEXT)
OLD_MODEL = (
    "This model is from before strict rules, so only a word among numbers counts as wrong. "
    "Fit it again to learn them."
)


@dataclass
class Rulebook:
    schema: Schema
    columns: dict[str, Column]
    rules: list[Rule]
    unchecked: list[str] = field(default_factory=list)  # what has no rules, why, and the cure
    is_learnt: bool = True
    stored: dict[str, Any] | None = None  # the state of format 3, which is saved as it came
    is_declared: bool = False  # Then the rules say all, and nothing follows from the columns.

    @classmethod
    @np.errstate(all="ignore")
    def learn(cls, table: pd.DataFrame, schema: Schema) -> Self:
        names, unchecked = schema.names(*KINDS), beyond_limits(schema, len(table))
        columns = {name: Column(name, schema.columns[name].kind) for name in names[:MAX_COLUMNS]}
        cells = Cells.read(table, schema, columns)
        columns |= {name: column.learn(cells[name]) for name, column in columns.items()}
        rules = learn_rules(cells, unchecked)
        free_digits([rule for rule in rules if isinstance(rule, Identity)], cells)
        # A check counts the rows that keep each. Its own copies of the rules hold the table's ids.
        counts = Check(cls(schema, columns, rules).stated(), schema, columns, [table], cells).rules
        rules = [r.but(rows=c.rows, kept=c.kept) for r, c in zip(rules, counts, strict=True)]
        return cls(schema, columns, [rule for rule in rules if rule.rows], unchecked)

    def stated(self) -> list[Rule]:
        """The rules, each with what the columns showed when it was learnt, as a file has them."""
        if self.is_declared:
            return self.rules
        found = []
        for rule in self.rules:
            if isinstance(rule, Identity):
                rule = rule.as_learnt(self.columns)
            elif isinstance(rule, Date):
                rule = rule.but(day_first=dates.day_first(self.schema.columns[rule.column].format))
            found.append(rule)
        return found

    def quoted_columns(self) -> list[str]:
        """Those of which the rules hold values: texts first."""
        names = [name for rule in self.rules for name in rule.quotes]
        names += [name for rule in self.rules if rule.unless for name in parse(rule.unless).names]
        return sorted(dict.fromkeys(names), key=lambda name: not self.columns[name].is_text)

    def check(self, tables: Iterable[pd.DataFrame]) -> Check:
        """Of the table that comes in these chunks."""
        check = Check(self.stated(), self.schema, self.columns, tables)
        check.unchecked += self.unchecked
        return check

    def wrong_cells(self, table: pd.DataFrame) -> pd.DataFrame:
        """With the text of each `rule`, and the `place` of each row in the table."""
        check = self.check([table])
        if check.unchecked:
            warnings.warn(f"Not all was checked. {' '.join(check.unchecked)}", stacklevel=3)
        return check.wrong_cells(table)

    def explains(self, column: str, involved: set[str]) -> bool:
        """Whether a looser rule about the column, on these columns, only echoes the strict ones."""
        exact = [rule for rule in self.rules if rule.confirms]
        given, groups = {rule.column for rule in exact}, tied(rule.names for rule in exact)
        return column in given or (bool(involved & given) and any(involved <= g for g in groups))

    def listing(self) -> pd.DataFrame:
        first = next(iter(self.columns), "")
        lines = [
            (rule.column or first, rule.text(self.columns), rule.rows, rule.kept / rule.rows)
            for rule in self.rules
            if rule.rows and rule.is_telling
        ]
        table = pd.DataFrame(lines, columns=["column", "rule", "rows", "held"])
        return table.astype({"column": "str", "rule": "str", "rows": int, "held": float})

    def state(self) -> dict[str, Any]:
        return self.stored or {
            "columns": [asdict(column) for column in self.columns.values()],
            "entries": [[entry_of(rule), rule.rows, rule.kept] for rule in self.rules],
            "unchecked": self.unchecked,
        }

    @classmethod
    def restore(cls, state: dict[str, Any] | None, schema: Schema) -> Self:
        if state is None:
            columns = {name: Column(name, NUMBER) for name in schema.names(NUMBER)}
            return cls(schema, columns, list(map(Number, columns)), [OLD_MODEL], is_learnt=False)
        if "entries" in state:
            columns = {each["name"]: Column(**each) for each in state["columns"]}
            rules = [r.but(rows=n, kept=k) for e, n, k in state["entries"] for r in rules_of(e)]
            found = cls(schema, columns, rules, list(map(str, state["unchecked"])))
        else:
            columns, rules = format3.restore(state)
            n_rows = max((rule.rows for rule in rules), default=0)
            found = cls(schema, columns, rules, beyond_limits(schema, n_rows), stored=state)
        for rule in rules:
            try_out(rule, columns)
        found.listing()
        return found


def free_digits(identities: list[Identity], cells: Cells) -> None:
    """That no figure has over six digits is a limit only if an equation needs it to hold."""

    def n_breaks(columns: dict[str, Column], rules: list[Identity]) -> int:
        own = replace(cells, columns=columns)
        return sum(int(rule.as_learnt(columns).test(own)[1].sum()) for rule in rules)

    for name, column in cells.columns.items():
        rules = [rule for rule in identities if name in rule.names]
        if rules and column.step and column.digits < ALL_DIGITS:
            freed = cells.columns | {name: replace(column, digits=ALL_DIGITS)}
            if n_breaks(freed, rules) <= n_breaks(cells.columns, rules):
                column.digits = ALL_DIGITS


def beyond_limits(schema: Schema, n_rows: int) -> list[str]:
    """What gets no rules, and the cure."""
    found = []
    if n_rows < MIN_ROWS:
        found.append(
            f"Rules are learnt from {MIN_ROWS} rows or more, and there were only {n_rows}. "
            "Learn them from a longer table, or declare them in a rules file."
        )
    if rest := schema.names(*KINDS)[MAX_COLUMNS:]:
        found.append(
            f"Rules are learnt for {MAX_COLUMNS} columns at most, which leaves out "
            f"{listing(rest, 5)}. Drop some, or declare the rules in a rules file."
        )
    return found


@np.errstate(all="ignore")
def try_out(rule: Rule, columns: dict[str, Column], marks: Marks = PLAIN) -> None:
    """On one row, so that a setting that does not suit its column fails now."""
    names = rule.needs or list(columns)[:1]
    values, written = dict.fromkeys(names, np.ones(1)), dict.fromkeys(names, pd.Series(["1"]))
    row = Cells(columns, values, np.arange(1), written, values, marks=marks)
    rule.within(row).test(row)
    for text in rule.expressions_used:  # The row may be in none of the rule's groups.
        parse(text).truth(row)


class Unlearnt:
    """Many who fit want only scores, so the strict rules wait until they are asked for."""

    def __init__(self, table: pd.DataFrame, schema: Schema, is_array: bool) -> None:
        # pandas copies a DataFrame only when its owner changes it. An array must be copied now.
        rows = evenly(np.arange(len(table)), max(ARRAY_CELLS // table.shape[1], MIN_ARRAY_ROWS))
        table = table.iloc[rows].copy() if is_array else table.copy(deep=False)
        self.given: tuple[pd.DataFrame, Schema] | None = table, schema

    def learnt(self) -> Rulebook:
        if given := self.given:
            self.rulebook, self.given = Rulebook.learn(*given), None
        return self.rulebook

    def __getstate__(self) -> dict[str, Any]:
        return {"rulebook": self.learnt(), "given": None}  # A pickle holds no rows.
