"""What the rules of a file do with a column decides what it is, even if few cells show that."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ocgp.cells.numbers import PLAIN
from ocgp.cells.text import quoted
from ocgp.errors import InputError
from wrongcells.strict.cells import NO_VALUE
from wrongcells.strict.dating import names_a_date
from wrongcells.strict.expression import parse
from wrongcells.strict.figures import EXACT_BELOW
from wrongcells.strict.identities import Identity
from wrongcells.strict.presence import AcceptedValues
from wrongcells.strict.ranges import Range
from wrongcells.strict.rule import Rule
from wrongcells.strict.shapes import Shape
from wrongcells.strict.spelling import Spelling
from wrongcells.strict.words import Date, Number
from wrongcells.tables import dates, kinds
from wrongcells.tables.notes import STRAY_SHARE, other_marks
from wrongcells.tables.numbers import CODE, read_numbers
from wrongcells.tables.schema import DATE, EMPTY, NUMBER, TEXT, ColumnType, Schema


def computed_with(rule: Rule, schema: Schema) -> set[str]:
    """The columns in which the rule itself needs numbers or dates."""
    found = set(rule.numeric)
    has_figures = any(schema.columns[name].kind in (NUMBER, DATE) for name in rule.names)
    if isinstance(rule, Identity) and has_figures:
        found |= {rule.column, *rule.inputs}
    return found


def compared_type(
    cells: pd.Series, schema: Schema, rules: list[Rule], known: Collection[str]
) -> ColumnType:
    """Of a column that these rules name, and do not compute with."""
    found = schema.columns[cells.name]
    rules = [rule for rule in rules if rule.column == cells.name]
    is_text = any(isinstance(rule, Shape | Spelling) for rule in rules)
    if found.kind == NUMBER:
        lists = [rule.values for rule in rules if isinstance(rule, AcceptedValues)]
        is_text |= any(has_codes(pd.Series(values, dtype="str")) for values in lists)
        is_text |= cells.name not in known and may_be_codes(schema.numbers(cells))
    if found.kind == EMPTY or (found.kind in (NUMBER, DATE) and is_text):
        return ColumnType(TEXT)
    return found


def has_codes(values: pd.Series) -> bool:
    """Such as free or 01234."""
    values = values[~values.isin(NO_VALUE)]
    return bool(np.isinf(read_numbers(values)).any() or values.str.match(CODE).any())


def may_be_codes(values: pd.Series) -> bool:
    """Such as 136 and 136X, or whole numbers that are too long for a float."""
    return bool((np.abs(values) >= EXACT_BELOW).any() and not (values % 1 > 0).any())


def computed_type(cells: pd.Series, schema: Schema, rules: list[Rule]) -> ColumnType:
    """Of a column that one of these rules computes with."""
    name = str(cells.name)
    marks = schema.marks or PLAIN
    found = schema.columns[name]
    stated = next((r for r in rules if isinstance(r, Number) and r.column == name), None)
    is_date = isinstance(stated, Date)
    if found.kind == DATE and found.is_numeric and not is_date:
        is_count = found.format in dates.SINCE_1970 and not is_used_as_date(name, schema, rules)
        return kinds.NUMBERS if stated or is_count else found
    if found.kind == DATE:
        return found
    if is_date and found.is_numeric and (unit := kinds.unit_since_1970(schema.numbers(cells))):
        return kinds.DATES._replace(is_numeric=True, format=unit)
    text = kinds.sample(cells)
    if is_date or found.kind != NUMBER:
        figures = text[text.str.contains(r"\d")]
        are_dates = figures.str.lower().str.match(rf"{dates.DATE_OR_TIME}|\d{{4}}-\d\d$")
        if is_date or are_dates.sum() > len(figures) / 2:
            return kinds.DATES._replace(format=dates.date_format(figures) if len(figures) else "")
        found = kinds.NUMBERS._replace(unit=kinds.usual_unit(figures, marks))
    values = Schema({name: found}, schema.marks).numbers(text)
    words = text[np.isinf(values)]
    if len(words) > STRAY_SHARE * values.count() and (fault := other_marks(words, marks)):
        raise InputError(f"{quoted(name)} {fault}")
    is_all_text = len(words) and not np.isfinite(values).any()
    if is_all_text and not stated and schema.columns[name].kind != NUMBER:
        raise InputError(
            f"{quoted(name)} holds text, such as {quoted(words.iloc[0])}, where the rule "
            "needs numbers or dates. A text in an expression goes in quotes."
        )
    return found


def is_used_as_date(name: str, schema: Schema, rules: list[Rule]) -> bool:
    """Of seconds since 1970. In `end - start <= 3600` they are the numbers that the owner sees."""
    if any(isinstance(rule, Range) for rule in rules):
        return True
    for text in (text for rule in rules for text in rule.expressions_used):
        columns = [schema.columns[other] for other in parse(text).names]
        has_dates = any(c.kind == DATE and c.format not in dates.SINCE_1970 for c in columns)
        if name in parse(text).names and (has_dates or names_a_date(text, name)):
            return True
    return False
