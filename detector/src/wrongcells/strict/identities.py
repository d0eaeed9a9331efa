"""Identities: two sides are equal, to the rounding of the figures."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from ocgp.errors import InputError
from wrongcells.strict.arithmetic import LEAST_MISS, NOISE, or_zero
from wrongcells.strict.cells import ALL_DIGITS, Cells, Column, is_multiple, steps
from wrongcells.strict.expression import computes, parse
from wrongcells.strict.figures import CENT
from wrongcells.strict.groups import ByGroup
from wrongcells.strict.rule import Rule
from wrongcells.tables.schema import NUMBER

# What was rounded: only the result; also the inputs that have decimals; the same, and perhaps
# coarsely or twice; also whole numbers.
Rounding: TypeAlias = Literal["result", "inputs", "decimals", "all"]
INPUTS: Rounding = "inputs"
ROUNDINGS: tuple[Rounding, ...] = ("result", "decimals", "all")
RESULT, DECIMALS, ALL = ROUNDINGS
BREAK = 1.999  # A row breaks an identity by so many times what rounding can explain.
FLOAT32_STEPS = 4  # A result that was computed in float32 may be off by so many roundings.


def is_identity(text: str) -> bool:
    """Whether it is one equation that computes something, or equates two columns."""
    expression = parse(text)
    is_equation = expression.sides is not None and expression.sides[1] is ast.Eq
    return is_equation and (computes(expression.tree) or len(expression.names) == 2)


@dataclass
class Identity(Rule):
    """If a column stands alone on one side, the other side gives it.

    A row is judged by the settings and its own figures. Other rows matter only if `rounded_to` is
    not given: then the result's last place is the finest in its column.
    """

    word, kind, confirms = "expression", "identity", True

    expression: str
    rounding: Rounding | None = field(default=None, kw_only=True)  # None is as "result".
    rounded_to: float | None = field(default=None, kw_only=True)  # the result; 0 if it is exact
    # The same for inputs. One that is not listed is rounded to the last place of its own figure.
    inputs_rounded_to: dict[str, float] | None = field(default=None, kw_only=True)
    digits: dict[str, int] | None = field(default=None, kw_only=True)  # significant, if limited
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

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "digits" not in state:  # In a pickle of 0.3.0, 0 stood for a place that was not given.
            self.rounded_to = self.rounded_to or None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.column, *self.inputs, *[self.by] * bool(self.by)]))

    @property
    def numeric(self) -> set[str]:
        return set(parse(self.expression).numeric)

    @property
    def expressions_used(self) -> list[str]:
        return [self.expression, *super().expressions_used]

    @property
    def is_sum(self) -> bool:
        return isinstance(getattr(self.right, "op", None), ast.Add | ast.Sub)

    @property
    def results(self) -> list[str]:
        """The columns that may have been computed: all, if none stands alone."""
        return self.inputs if self.column in self.inputs else [self.column]

    def as_learnt(self, columns: dict[str, Column]) -> Self:
        """With the rounding that these columns showed when the rule was learnt."""
        is_loose = self.rounding in (DECIMALS, ALL)
        step, digits = columns[self.column].precision(coarse=is_loose)
        places = dict[str, float]()
        limits = {self.column: digits}
        for name in self.inputs if is_loose else ():
            source = columns[name]
            if self.rounding == ALL or (source.step < 1 and not source.choices):
                places[name], limits[name] = source.precision(coarse=self.rounding == ALL)
            else:
                places[name] = 0.0
        limited = {name: n for name, n in limits.items() if n and n < ALL_DIGITS}
        return self.but(rounded_to=step, inputs_rounded_to=places or None, digits=limited or None)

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

    def last_place(self, columns: dict[str, Column]) -> float:
        if self.rounded_to is not None:
            return self.rounded_to
        return min(columns[name].last_place for name in self.results)

    def result_steps(self, cells: Cells, result: np.ndarray) -> np.ndarray:
        """How finely each result counts as rounded, in the units of the equation."""
        step = self.last_place(cells.columns)
        own = cells[self.column]
        found = steps(result, step, (self.digits or {}).get(self.column))
        if self.column in self.inputs:  # In `tax / net = 0.2`, a cent of tax is far less than 0.01.
            places = {name: cells.columns[name].last_place for name in self.inputs}
            finest = [name for name in places if places[name] == min(places.values())]
            found *= np.fmin(np.max([np.abs(self.slope(cells, n)) for n in finest], axis=0), 1)
        elif self.rounding not in (DECIMALS, ALL) and cells.columns[self.column].kind == NUMBER:
            # Among whole numbers, 96.90 was not rounded to one.
            is_finer = ~is_multiple(own, step) if step > CENT else np.zeros(len(own), bool)
            found[is_finer] /= np.where(is_multiple(own[is_finer], 0.1), 10, 100)
        return found

    def input_steps(self, cells: Cells, name: str) -> np.ndarray:
        step: float | np.ndarray | None = (self.inputs_rounded_to or {}).get(name)
        if step is None:
            own = cells.last_places(name)
            step = np.where((own < 1) | (self.rounding == ALL), own, 0)
        return steps(cells[name], step, (self.digits or {}).get(name))

    def bound(self, cells: Cells, result: np.ndarray) -> np.ndarray:
        """The most that rounding can explain."""
        bound = self.result_steps(cells, result)
        rounded = self.inputs
        if self.rounding in (None, RESULT):
            rounded = list(self.inputs_rounded_to or ())
        if not rounded and self.rounding not in (DECIMALS, ALL):
            return bound / 2
        blur = np.zeros(len(cells))
        for name in rounded:
            if (step := self.input_steps(cells, name)).any():
                blur += or_zero(np.abs(self.slope(cells, name)) * step / 2)
        if self.rounding in (DECIMALS, ALL):
            return bound + blur
        return np.maximum(bound / 2, 1.001 * (bound / 2 + blur) / BREAK)

    def miss(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        """How far each row is off, and how much of that may come from computing in floats."""
        expression = parse(self.expression)
        lead = expression.lead(cells, self.left, self.right)
        is_unrounded = self.last_place(cells.columns) < LEAST_MISS
        noise = NOISE * or_zero(lead.size) if is_unrounded else lead.noise
        noise += FLOAT32_STEPS * expression.float32_noise(cells, self.left, self.right)
        return lead.total, noise

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        error, noise = self.miss(cells)
        if cells.columns[self.column].is_text:
            return np.isfinite(error), error != 0
        bound = self.bound(cells, cells[self.column] - error)
        # Noise neither hides a whole unit of the last place, nor accuses half of one.
        most = np.maximum(self.slack * bound - noise, min(self.slack, 1) * bound + noise)
        return np.isfinite(error), np.abs(error) > most

    def covers(self, cells: Cells) -> np.ndarray:
        expression = parse(self.expression)
        lead = expression.lead(cells, self.left, self.right)
        return np.isfinite(lead.total) | expression.is_excused(cells)

    def looser(self, columns: dict[str, Column]) -> dict[str, Self]:
        found = {}
        if self.rounded_to is None and self.last_place(columns) < CENT:
            found[f"rounded_to: {CENT}"] = self.but(rounded_to=CENT)
        if self.rounding is None:
            found[f"rounding: {INPUTS}"] = self.but(rounding=INPUTS)
        return {} if columns[self.column].is_text else found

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
            column = cells.columns[name]
            if name in self.results:
                column = replace(column, step=min(column.step, self.last_place(cells.columns)))
            for repair in (moved, value):
                repair = column.rounded(repair)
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
class IdentityByGroup(ByGroup, Identity):
    """An equation for each value of the column `by`. All give one column."""

    expression: str = field(init=False, default="")
    expressions: dict[str, str]
    by: str

    def __post_init__(self) -> None:
        self.check_groups()
        rules = [Identity(text, rounding=self.rounding) for text in self.expressions.values()]
        given = {"" if rule.column in rule.inputs else rule.column for rule in rules}
        if len(given) != 1 or "" in given:
            raise InputError("the equations must all give the same column.")
        self.groups = dict(zip(self.expressions, rules, strict=True))
        self.column = given.pop()
        self.inputs = list(dict.fromkeys(name for rule in rules for name in rule.inputs))

    @property
    def numeric(self) -> set[str]:
        return {self.column, *self.inputs}

    @property
    def is_sum(self) -> bool:
        return False

    def equations(self, cells: Cells) -> Iterator[tuple[np.ndarray, Cells, Identity]]:
        for rows, own, rule in self.parts(cells):
            assert isinstance(rule, Identity)
            yield rows, own, rule.but(rounded_to=self.rounded_to)

    def result(self, cells: Cells) -> np.ndarray:
        found = np.full(len(cells), np.nan)
        for rows, own, rule in self.equations(cells):
            found[rows] = rule.result(own)
        return found

    def miss(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        error = np.full(len(cells), np.nan)
        noise = np.zeros(len(cells))
        for rows, own, rule in self.equations(cells):
            error[rows], noise[rows] = rule.miss(own)
        return error, noise

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        yield from super().repairs(cells)
        for code in cells.encode(self.by, list(self.groups)):
            yield self.by, np.full(len(cells), code)
