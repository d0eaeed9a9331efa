"""Refuse an expression that compares a date with a number or with a time of day."""

import ast
import re
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from ocgp.cells.text import quoted
from ocgp.errors import InputError
from wrongcells.strict.cells import DAY, TIME, YEAR, Cells, as_number, is_number
from wrongcells.strict.expression import Expression, choices, parse, unquoted
from wrongcells.tables.schema import DATE

# How many dates and how many times of day a term has. `end - start` has none, so it is a number.
NUMBERS = (0.0, 0.0)
DATES = (1.0, 0.0)
TIMES = (0.0, 1.0)
NAMES: dict[tuple[float, ...], str] = {NUMBERS: "a number", DATES: "a date", TIMES: "a time of day"}
FORMS = (
    'Write a date as 2024-01-31, a month as "2024-01", a moment as "2024-01-31 07:00", and a time '
    'of day as "07:00". Days are counted as in end - start. A column of day counts, such as 45717, '
    "needs a date format before it is saved."
)
Counts = tuple[float, ...]


def kind_of(cells: Cells, name: str) -> Counts | None:
    """None for texts, and for a column that holds nothing to tell by."""
    values = cells[name][np.isfinite(cells[name])]
    if cells.columns[name].is_text or not len(values):
        return None
    if cells.columns[name].kind != DATE:
        return NUMBERS
    since_midnight = (values - as_number("00:00")) * DAY
    return TIMES if ((since_midnight >= 0) & (since_midnight <= DAY)).all() else DATES


def check_dates(text: str, cells: Cells, kinds: Mapping[str, Counts | None]) -> None:
    expression = parse(text)
    for left, right in compared(expression):
        names = expression.names_in(left, right)
        if any(kinds.get(name) is None for name in names):
            continue
        if any(is_gap(expression, side, cells) for side in (left, right)):
            continue
        one = counts(expression, left, cells, kinds)
        other = counts(expression, right, cells, kinds)
        has_year = DATES in (one, other) and is_year_of_a_column(expression, left, right)
        if not (np.allclose(one, other) or has_year):
            raise InputError(
                f"{ast.unparse(left)} is {NAMES.get(one, 'a sum of dates')}, and cannot be "
                f"compared with {ast.unparse(right)}, which is "
                f"{NAMES.get(other, 'a sum of dates')}. {FORMS}"
            )
        for span, limit in ((left, right), (right, left)):
            if is_between_times(expression, span, kinds) and is_a_day_or_more(expression, limit):
                raise InputError(
                    f"{ast.unparse(span)} is in days, and so never reaches {ast.unparse(limit)}. "
                    f"For hours, write 24 * ({ast.unparse(span)})."
                )


def is_between_times(
    expression: Expression, node: ast.expr, kinds: Mapping[str, Counts | None]
) -> bool:
    match node:
        case ast.BinOp(end, ast.Sub(), start):
            return all(kinds.get(expression.name(part)) == TIMES for part in (end, start))
        case ast.Call(_, [part]):
            return is_between_times(expression, part, kinds)
    return False


def is_a_day_or_more(expression: Expression, node: ast.expr) -> bool:
    text = expression.literal(node) or ""
    return is_number(text) and abs(as_number(text)) >= 1


def compared(expression: Expression) -> list[tuple[ast.expr, ast.expr]]:
    found: list[tuple[ast.expr, ast.expr]] = []
    for node in ast.walk(expression.tree):
        match node:
            case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
                found += [(left, choice) for choice in choices(right)]
            case ast.Compare(left, [op, *_], rest) if not isinstance(op, ast.Is | ast.IsNot):
                found += pairwise([left, *rest])
    return found


def is_gap(expression: Expression, node: ast.expr, cells: Cells) -> bool:
    text = expression.literal(node)
    return text is not None and cells.is_gap_word(text) and not is_number(text)


def is_year_of_a_column(expression: Expression, left: ast.expr, right: ast.expr) -> bool:
    """As in `day > 2023`."""
    pairs = ((left, right), (right, left))
    return any(
        expression.name(one) and re.fullmatch(YEAR, expression.literal(other) or "")
        for one, other in pairs
    )


def names_a_date(text: str, name: str) -> bool:
    """Whether the expression compares this column with a date that it spells out."""
    expression = parse(text)
    for left, right in compared(expression):
        if name not in expression.names_in(left, right):
            continue
        nodes = [*ast.walk(left), *ast.walk(right)]
        has_date = any(re.match(r"\d{4}-\d", expression.literal(node) or "") for node in nodes)
        if has_date or is_year_of_a_column(expression, left, right):
            return True
    return False


def counts(
    expression: Expression, node: ast.expr, cells: Cells, kinds: Mapping[str, Counts | None]
) -> Counts:
    def of(part: ast.expr) -> np.ndarray:
        return np.array(counts(expression, part, cells, kinds))

    def constant(part: ast.expr) -> float:
        return float(expression.value(part, cells.take([0]))[0])

    def is_constant(part: ast.expr) -> bool:
        return not expression.names_in(part) and not of(part).any()

    match node:
        case ast.Name() if expression.name(node):
            return kinds[expression.name(node)] or NUMBERS
        case ast.Name(token) if is_number(unquoted(token)):
            return NUMBERS
        case ast.Name(token):
            return TIMES if re.match(TIME, unquoted(token).strip()) else DATES
        case ast.BinOp(left, ast.Add(), right):
            return tuple(of(left) + of(right))
        case ast.BinOp(left, ast.Sub(), right):
            return tuple(of(left) - of(right))
        case ast.UnaryOp(op, part):
            return tuple(-of(part) if isinstance(op, ast.USub) else of(part))
        case ast.BinOp(left, ast.Mult(), right) if is_constant(left):
            return tuple(constant(left) * of(right))
        case ast.BinOp(left, ast.Mult(), right) if is_constant(right):
            return tuple(of(left) * constant(right))
        case ast.BinOp(left, ast.Div(), right) if is_constant(right) and constant(right):
            return tuple(of(left) / constant(right))
    parts = node.args if isinstance(node, ast.Call) else [node.left, node.right]  # type: ignore[attr-defined]
    if not all(np.allclose(of(part), 0) for part in parts):
        raise InputError(f"{quoted(ast.unparse(node))} computes with a date or a time. {FORMS}")
    return NUMBERS
