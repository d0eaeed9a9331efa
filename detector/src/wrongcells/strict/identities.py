"""Identities: two sides are equal, to the rounding of the figures."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from ocgp.errors import InputError
from wrongcells.strict.cells import Cells, Column, evenly, is_multiple
from wrongcells.strict.expression import NOISE, parse
from wrongcells.strict.rule import Rule
from wrongcells.tables.schema import NUMBER

# What was rounded: only the result; also the inputs that have decimals; the same, and perhaps
# coarsely or twice; also whole numbers.
Rounding: TypeAlias = Literal["result", "inputs", "decimals", "all"]
INPUTS: Rounding = "inputs"
ROUNDINGS: tuple[Rounding, ...] = ("result", "decimals", "all")
RESULT, DECIMALS, ALL = ROUNDINGS
BREAK = 1.999  # A row breaks an identity by so many times what rounding can explain.
SHOWN, CENT = 3, 0.01


def is_identity(text: str) -> bool:
    """Whether it is one equation that computes something, or equates two columns."""
    left, sign, right = parse(text).sides or (None, None, None)
    computes = isinstance(left, ast.BinOp) or isinstance(right, ast.BinOp)
    return sign is ast.Eq and (computes or len(parse(text).names) == 2)


def is_in_cents(cells: Cells, name: str) -> bool:
    """Only two decimals count, since a database may pad any figure, as in 9.5000."""
    column, written = cells.columns[name], cells.written[name]
    if column.kind != NUMBER or column.step <= CENT or written.dtype != "str":
        return False
    sample = written.iloc[evenly(np.flatnonzero(np.isfinite(cells[name])))]
    return bool(sample.str.contains(r"[.,]\d0\D*$").mean() > 0.9)


@dataclass
class Identity(Rule):
    """If a column stands alone on one side, the other side gives it."""

    word, kind, confirms = "expression", "identity", True
    in_cents = frozenset[str]()  # the columns that are written as 9.50, though 9.5 would do

    expression: str
    rounding: Rounding | None = field(default=None, kw_only=True)  # or as the figures show
    rounded_to: float = field(default=0.0, kw_only=True)  # the result; or as its figures show
    slack: float = field(default=BREAK, kw_only=True)

    def __post_init__(self) -> None:
        self.by, self.inputs, self.column = "", list(parse(self.expression).names), ""
        self.left, _, self.right = parse(self.expression).sides  # type: ignore[misc]
        name = parse(self.expression).name
        leaves = [*map(name, ast.walk(parse(self.expression).tree))]
        for left, right in ((self.right, self.left), (self.left, self.right)):
            if name(left) and leaves.count(name(left)) == 1:
                self.column, self.left, self.right = name(left), left, right
        self.inputs = [other for other in self.inputs if other != self.column]
        self.column = self.column or self.inputs[0]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.column, *self.inputs, *[self.by] * bool(self.by)]))

    @property
    def numeric(self) -> set[str]:
        return set(parse(self.expression).numeric)

    @property
    def is_sum(self) -> bool:
        return isinstance(getattr(self.right, "op", None), ast.Add | ast.Sub)

    def result(self, cells: Cells) -> np.ndarray:
        """What the column should hold; or, if it does not stand alone, that less the error."""
        value = parse(self.expression).value
        if self.column in self.inputs:
            return cells[self.column] - value(self.left, cells) + value(self.right, cells)
        return value(self.right, cells)

    def slope(self, cells: Cells, name: str) -> np.ndarray:
        """How the error falls as this column rises."""
        step = 1e-6 * (np.abs(cells[name]) + (cells[name] == 0))
        moved = cells.changed({name: cells[name] + step})
        return (self.result(moved) - self.result(cells)) / step - (name == self.column)

    def figures(self, cells: Cells, name: str) -> Column:
        """A column, with the last place to which this rule takes it to be rounded."""
        step = (name == self.column and self.rounded_to) or CENT * (name in self.in_cents)
        return replace(cells.columns[name], step=step) if step else cells.columns[name]

    def errors(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        """How far each row is off, and the most that rounding can explain."""
        result, column = self.result(cells), self.figures(cells, self.column)
        if column.is_text:
            return cells[self.column] - result, np.zeros(len(cells))
        is_loose = self.rounding in (DECIMALS, ALL)
        bound = column.steps(result, is_loose)
        if self.column in self.inputs:
            bound = np.min([self.figures(cells, n).steps(cells[n]) for n in self.inputs], axis=0)
        elif not is_loose and column.kind == NUMBER and column.step > CENT:
            # Among whole numbers, 96.90 was not rounded to one.
            is_finer = ~is_multiple(cells[self.column], column.step)
            bound[is_finer] /= np.where(is_multiple(cells[self.column][is_finer], 0.1), 10, 100)
        bound *= 1 if is_loose else 0.5
        blur = np.zeros(len(cells))
        for name in self.inputs if is_loose or self.rounding == INPUTS else ():
            source = self.figures(cells, name)
            if self.rounding == ALL or (source.step < 1 and not source.choices):
                step = source.steps(cells[name], self.rounding == ALL)
                blur += np.abs(self.slope(cells, name)) * step / 2
        bound = bound + blur if is_loose else np.maximum(bound, 1.001 * (bound + blur) / self.slack)
        size = np.abs(result) + max(map(abs, column.usual), default=0)
        return cells[self.column] - result, bound + NOISE * size + 1e-300

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        error, bound = self.errors(cells)
        return np.isfinite(error), np.abs(error) > self.slack * bound

    def with_rounding(self, cells: Cells) -> Self:
        """The inputs count as rounded, unless more rows are exact than that would leave."""
        in_cents = frozenset(name for name in self.numeric if is_in_cents(cells, name))
        exact, rounded = (self.but(rounding=r, in_cents=in_cents) for r in (RESULT, INPUTS))
        keeps = np.not_equal(*rounded.test(cells))
        chances = np.minimum(1.3 * exact.errors(cells)[1] / rounded.errors(cells)[1], 1)[keeps]
        most = chances.sum() + 3 * np.sqrt(chances @ (1 - chances))
        return exact if np.not_equal(*exact.test(cells)).sum() > most else rounded

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        solved = {self.column: self.result(cells)}
        for name in self.inputs:
            # Newton's method, on the power that the column has: one step, unless it has several.
            value = np.where(cells[name] == 0, 1.0, cells[name])
            one, twice = (self.slope(cells.changed({name: k * value}), name) for k in (1, 2))
            power = np.nan_to_num(np.round(1 + np.log2(twice / one)), posinf=1, neginf=1)
            power[power == 0] = 1
            for step in range(4):
                trial = cells.changed({name: value})
                change = (trial[self.column] - self.result(trial)) / self.slope(trial, name)
                better = value * (1 + power * change / value) ** (1 / power)
                value = np.where(np.isfinite(better) | (not step), better, value)  # as at 0
            solved[name] = value
        for name, value in solved.items():
            if cells.columns[name].is_text:
                yield name, cells[next(other for other in solved if other != name)]
                continue
            # Rounding blurs the solution, so try the cell with its point or sign moved too.
            ratio = value / cells[name]
            moved = cells[name] * np.sign(ratio) * 10 ** np.round(np.log10(np.abs(ratio)))
            for repair in (moved, value):
                repair = cells.columns[name].rounded(repair)
                yield name, np.where(np.isfinite(repair), repair, cells[name])

    def claim(self, columns: dict[str, Column]) -> str:
        return self.expression

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        if np.isnan(repair):
            return "another value", f"the row should keep {self.expression}"
        shown = (cells.show(other, repair) for other in (name, *self.names))
        expected = next(filter(None, shown), "another value")
        verb = ("needs" if name in self.inputs else "gives") + " about" * (self.rounding == ALL)
        return expected, f"{self.expression} {verb} {expected}"


@dataclass
class IdentityByGroup(Identity):
    """For each value of the column `by`, its own equation."""

    word = "expressions"

    expression: str = field(init=False, default="")
    expressions: dict[str, str]
    by: str

    def __post_init__(self) -> None:
        if not all(parse(text).sides and "=" in text for text in self.expressions.values()):
            raise InputError("each of the expressions must be one equation.")
        self.groups = {
            group: Identity(text, rounding=self.rounding)
            for group, text in self.expressions.items()
        }
        given = {"" if r.column in r.inputs else r.column for r in self.groups.values()}
        if len(given) != 1 or "" in given:
            raise InputError("the expressions must all give the same column.")
        self.column = given.pop()
        self.inputs = list(dict.fromkeys(n for r in self.groups.values() for n in r.inputs))

    @property
    def numeric(self) -> set[str]:
        return {self.column, *self.inputs}

    @property
    def is_sum(self) -> bool:
        return False

    def codes(self, cells: Cells) -> dict[float, Identity]:
        codes = cells.columns[self.by].encode(list(self.groups)).tolist()
        return dict(zip(codes, self.groups.values(), strict=True))

    def result(self, cells: Cells) -> np.ndarray:
        found = np.full(len(cells), np.nan)
        for code, rule in self.codes(cells).items():
            rows = np.flatnonzero(cells[self.by] == code)
            found[rows] = rule.result(cells.take(rows, rule.inputs or [self.by]))
        return found

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        yield from super().repairs(cells)
        for code in self.codes(cells):
            yield self.by, np.full(len(cells), code)

    def claim(self, columns: dict[str, Column]) -> str:
        each = [f"{text} where {self.by} is {group}" for group, text in self.expressions.items()]
        return "; ".join(each[:SHOWN]) + f"; and {len(each) - SHOWN} more" * (len(each) > SHOWN)

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        code = repair if name == self.by else cells[self.by][row]
        rule, group = self.codes(cells)[code], cells.show(self.by, code)
        if name == self.by:
            return group, f"the row has {rule.expression}, as where it is {group}"
        expected, clause = rule.objection(cells, row, name, repair)
        return expected, f"where {self.by} is {group}, {clause}"
