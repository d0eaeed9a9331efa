"""The strict rules of a table: learnt through its schema, listed, applied and saved."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np
import pandas as pd

from wrongcells.strict.cells import DAY, Cells, Column, evenly, text_digests
from wrongcells.strict.checking import Check, WrongCell
from wrongcells.strict.exceptions import Condition
from wrongcells.strict.identities import Identity
from wrongcells.strict.keys import Key
from wrongcells.strict.learning import learn_rules, tied, without_breaks
from wrongcells.strict.orders import Order
from wrongcells.strict.ranges import Range
from wrongcells.strict.rule import Rule
from wrongcells.strict.shapes import Shape
from wrongcells.strict.spelling import Spelling
from wrongcells.strict.unique import Unique
from wrongcells.strict.words import Readable
from wrongcells.tables.schema import CATEGORY, DATE, KEY, NUMBER, TEXT, Schema

MAX_COLUMNS, ARRAY_CELLS, MIN_ARRAY_ROWS = 300, 1_000_000, 1000
KINDS = {
    kind.kind: kind for kind in (Identity, Key, Order, Unique, Readable, Spelling, Shape, Range)
}


@dataclass
class Rulebook:
    schema: Schema
    columns: dict[str, Column]
    rules: list[Rule]
    is_learnt: bool = True

    @classmethod
    def learn(cls, table: pd.DataFrame, schema: Schema) -> Self:
        columns = {}
        for name in schema.names(NUMBER, DATE, CATEGORY, KEY, TEXT)[:MAX_COLUMNS]:
            kind, unit = schema.columns[name].kind, schema.columns[name].unit
            columns[name] = Column(
                name, kind, kind not in (NUMBER, DATE), kind not in (NUMBER, CATEGORY), unit
            )
        cells = cls(schema, columns, []).cells(table)
        cells.columns = {n: c.learn(cells[n], cells.written[n]) for n, c in columns.items()}
        with np.errstate(all="ignore"):
            return cls(schema, cells.columns, learn_rules(cells))

    def cells(self, table: pd.DataFrame) -> Cells:
        """Of those columns that the table has."""
        present = set(self.schema.present(table))
        names = [name for name in self.columns if name in present]
        raw, typed = self.schema.select(table, names), self.schema.apply(table, names)
        values, written = {}, {}
        for name in names:
            own, written[name] = typed[name], raw[name]
            if self.columns[name].kind == NUMBER:
                values[name] = own.to_numpy(float)
            elif self.columns[name].kind == DATE:
                values[name] = ((own - pd.Timestamp(0)).dt.total_seconds() / DAY).to_numpy(
                    copy=True
                )
                if (unread := np.flatnonzero(own.isna())).size:
                    is_gap = np.asarray(self.schema.gaps(raw[name].iloc[unread]))
                    values[name][unread[~is_gap]] = np.inf
            else:
                # Spaces around a text count as its spelling, and the schema trims them.
                is_text = raw[name].dtype == "str"
                written[name] = raw[name].where(own.notna().array) if is_text else own.astype("str")
                values[name] = text_digests(own)
        return Cells(self.columns, values, written)

    def wrong_cells(self, table: pd.DataFrame, check: Check | None = None) -> pd.DataFrame:
        """With the text of each `rule`, and the `place` of each row in the table.

        The chunks of one table share a `check`.
        """
        cells, index = self.cells(table), table.index
        is_counted = index.dtype.kind in "iu" and index.is_unique
        numbers = index.to_numpy(int) if is_counted else np.arange(len(table))
        check = check or Check(self.rules, None if is_counted else index)
        with np.errstate(all="ignore"):
            lines = check.wrong_cells(cells, numbers) if len(cells) else []
        found = pd.DataFrame(lines, columns=WrongCell._fields, dtype="str")
        places, values = np.array([line.row for line in lines], int), np.empty(len(lines), object)
        for name, own in found.groupby("column").indices.items():
            values[own] = self.schema.select(table, [name]).iloc[places[own], 0].to_numpy(object)
        found.insert(2, "value", pd.Series(values, dtype=object))
        return found.assign(row=index[places].to_flat_index(), place=places)

    @np.errstate(all="ignore")
    def vouches(self, table: pd.DataFrame, blamed: np.ndarray) -> np.ndarray:
        """For a column of each row: whether its cell is ordinary, and an exact rule confirms it."""
        cells, found = self.cells(table), np.zeros(len(table), bool)
        for rule in self.rules:
            if rule.vouches and set(rule.needs) <= set(cells.values):
                holds = np.not_equal(*rule.test(cells))
                for name in rule.names:
                    found |= holds & (blamed == name) & self.columns[name].is_usual(cells[name])
        return found

    def explains(self, column: str, involved: set[str]) -> bool:
        """Whether a looser rule about the column, on these columns, only echoes the strict ones."""
        exact = [rule for rule in self.rules if rule.vouches]
        given, groups = {rule.column for rule in exact}, tied(rule.names for rule in exact)
        return column in given or (bool(involved & given) and any(involved <= g for g in groups))

    def listing(self) -> pd.DataFrame:
        lines = [
            (rule.column, rule.text(self.columns), rule.rows, rule.kept / rule.rows)
            for rule in sorted(self.rules, key=lambda rule: len(rule.names) == 1)
            if rule.is_news
        ]
        table = pd.DataFrame(lines, columns=["column", "rule", "rows", "held"])
        return table.astype({"column": "str", "rule": "str", "rows": int, "held": float})

    def state(self) -> dict[str, Any]:
        return {
            "columns": [without_defaults(column) for column in self.columns.values()],
            "rules": [{"kind": rule.kind} | without_defaults(rule) for rule in self.rules],
        }

    @classmethod
    def restore(cls, state: dict[str, Any] | None, schema: Schema) -> Self:
        if state is None:  # An older model knows only that a word is no number.
            columns = {name: Column(name, NUMBER) for name in schema.names(NUMBER)}
            return cls(schema, columns, list(map(Readable, columns)), is_learnt=False)
        columns, rules = {each["name"]: Column(**each) for each in state["columns"]}, list[Rule]()
        for each in state["rules"]:
            given = each | {"unless": [Condition(**c) for c in each.get("unless", [])]}
            rules.append(KINDS[given.pop("kind")](**given))
        # A trial on one row, so that a field that makes no sense fails here.
        row = Cells(
            columns, dict.fromkeys(columns, np.ones(1)), dict.fromkeys(columns, pd.Series(["1"]))
        )
        with np.errstate(all="ignore"):
            without_breaks(row, rules)
        found = cls(schema, columns, rules)
        found.listing()
        return found


def without_defaults(part: Column | Rule) -> dict[str, Any]:
    defaults: dict[str, Any] = {
        f.name: [] if f.default_factory is list else f.default for f in fields(part)
    }
    return {name: value for name, value in asdict(part).items() if value != defaults[name]}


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
