"""The strict rules of a model file of format 3, which held digests of ids, free text and dates."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd

from wrongcells.strict.cells import DAY, LAST_DAY, Cells, Column, Value, digests, text_digests
from wrongcells.strict.expression import literal, symbol
from wrongcells.strict.identities import ROUNDINGS
from wrongcells.strict.identity_fit import Candidate
from wrongcells.strict.keys import VARIANT, Key
from wrongcells.strict.orders import Comparison
from wrongcells.strict.ranges import Range
from wrongcells.strict.rule import Rule
from wrongcells.strict.shapes import Shape
from wrongcells.strict.spelling import REACHES, Spelling
from wrongcells.strict.unique import Unique, UniqueRows
from wrongcells.strict.words import Date, Number
from wrongcells.tables.schema import DATE

SIGNS = {"is": "=", "is at least": ">=", "is at most": "<="}


class NumberWithMarks(Number):
    marks: list[float]

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        applies, is_word = super().judge(cells)
        applies[is_word] = ~np.isin(text_digests(cells.written[self.column][is_word]), self.marks)
        return applies, is_word


class DateWithMarks(NumberWithMarks, Date):
    pass


class ShapeWithMarks(Shape):
    marks: list[float]

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        applies, breaks = super().judge(cells)
        return applies & ~np.isin(digests(cells[self.column]), self.marks), breaks


class KeyOfDigests(Key):
    def within(self, whole: Cells) -> Self:
        """A digest turns back into its date, if the table has that."""
        lines = np.array(self.lines)
        for line, name in zip(lines, self.names, strict=True):
            if whole.columns[name].kind == DATE:
                dates = np.unique(whole[name][np.isfinite(whole[name])])
                found = pd.Series(dates, digests(dates)).reindex(line).to_numpy()
                line[:] = np.where(np.isnan(found), line, found)
        return self.but(lines=lines)

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        for name, values in super().repairs(cells):
            is_digest = (cells.columns[name].kind == DATE) & (values > LAST_DAY)
            yield name, np.where(is_digest, np.nan, values)


def restore(state: dict[str, Any]) -> tuple[dict[str, Column], list[Rule]]:
    columns = {}
    for each in state["columns"]:
        gone = ("is_text", "is_private", "unit", "labels")
        columns[each["name"]] = Column(**{k: v for k, v in each.items() if k not in gone})
        columns[each["name"]].encode(each.get("labels", [])[::-1])  # The commonest comes first.

    def value(name: str, number: float) -> Value:
        if columns[name].kind == DATE:
            return str(np.datetime64(round(number * DAY * 1e6), "us"))
        return columns[name].labels[number] if columns[name].is_text else number

    def rule(kind: str, column: str, **old: Any) -> Rule:
        marks, is_date = old.get("marks", []), columns[column].kind == DATE
        match kind:
            case "identity":
                found = Candidate(column, old["terms"], old["weights"], old.get("by", ""))
                found.groups, found.slack = old.get("groups"), old.get("slack", found.slack)
                return found.but(rounding=ROUNDINGS[old.get("rounding", 0)]).written(value)
            case "key" if columns[column].is_private or columns[old["key"]].is_private:
                lines = np.array([old["values"], old["keys"]], float)
                return KeyOfDigests([old["key"]], column, variants=VARIANT).but(lines=lines)
            case "key":
                pairs = zip(old["keys"], old["values"], strict=True)
                return Key(
                    [old["key"]],
                    column,
                    [[value(old["key"], k), value(column, v)] for k, v in pairs],
                )
            case "order":
                sign, lower = ">=" if old.get("or_equal", True) else ">", old.get("lower")
                text = f"{symbol(column)} {sign} {symbol(lower) if lower else 0}"
                return Comparison(text, old.get("margin", 0.0) * (sign == ">="))
            case "unique":
                return UniqueRows(True) if old.get("whole_rows") else Unique([column])
            case "word":
                return (DateWithMarks if is_date else NumberWithMarks)(column).but(marks=marks)
            case "spelling":
                words = list(old.get("common", {})), old.get("rare", [])
                return Spelling(column, REACHES[old.get("reach", 0)], *words, old.get("most", 0))
            case "shape":
                return ShapeWithMarks(column, old["shapes"]).but(marks=marks)
            case "far":
                per, by = old.get("per", ""), old.get("by", "")
                usual, limits, codes = (
                    [number if per else value(column, number) for number in old.get(name, [])]
                    for name in ("usual", "limits", "codes")
                )
                middle = [] if is_date or min(old["middle"]) <= 0 else old["middle"]
                group = value(by, old.get("group", 0.0)) if by else ""
                far = Range(column, usual, limits, middle, codes, per, by, group)
                return far if is_date else far.across_zero()
        raise ValueError(f"unknown kind of rule {kind!r}")

    def unless(conditions: list[dict[str, Any]]) -> str:
        return " or ".join(
            " ".join(
                [symbol(c["column"]), SIGNS[c["relation"]], literal(value(c["column"], c["value"]))]
            )
            for c in conditions
        )

    return columns, [
        rule(**r).but(
            rows=r.get("rows", 0), kept=r.get("kept", 0), unless=unless(r.get("unless", []))
        )
        for r in state["rules"]
    ]
