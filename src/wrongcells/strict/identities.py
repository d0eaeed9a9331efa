"""Identities: a column is a sum of products of others, to the rounding of the figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ocgp.base import symbol
from wrongcells.strict.cells import Cells, Column
from wrongcells.strict.rule import Rule
from wrongcells.strict.terms import Term, evaluate, sum_text

# What was rounded: only the result; also the inputs that have decimals; also whole numbers.
RESULT, DECIMALS, ALL = range(3)
BREAK = 1.999  # A row breaks an identity by so many times what rounding can explain.
SHOWN = 6


@dataclass
class Identity(Rule):
    """With `by`, each of its `groups` has a line of `weights`. Without, there is one line."""

    kind, vouches = "identity", True

    terms: list[Term]
    weights: list[list[float]]
    rounding: int = RESULT
    by: str = ""
    groups: list[float] | None = None
    slack: float = BREAK

    @property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.terms for name in term))

    @property
    def names(self) -> list[str]:
        return [self.column, *self.inputs, *[self.by] * bool(self.by)]

    def weights_in(self, cells: Cells) -> np.ndarray:
        """NaN in the rows of any other group."""
        lines = pd.Index(self.groups).get_indexer(cells[self.by]) if self.by else [0]
        return np.array([*self.weights, [np.nan] * len(self.terms)])[lines]

    @np.errstate(all="ignore")
    def parts(self, cells: Cells) -> np.ndarray:
        return evaluate(self.terms, cells) * self.weights_in(cells)

    @np.errstate(all="ignore")
    def slope(self, cells: Cells, parts: np.ndarray, name: str) -> np.ndarray:
        step = 1e-6 * np.abs(cells[name]) + 1e-9
        return (self.parts(cells.changed({name: cells[name] + step})) - parts).sum(axis=1) / step

    @np.errstate(all="ignore")
    def errors(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        """How far each row is off, and the most that rounding can explain."""
        parts, column = self.parts(cells), cells.columns[self.column]
        result, is_loose = parts.sum(axis=1), self.rounding != RESULT
        bound = column.steps(result, is_loose) * (1 if is_loose else 0.5)
        for name in self.inputs if is_loose else ():
            source = cells.columns[name]
            if self.rounding == ALL or (source.step < 1 and not source.choices):
                step = source.steps(cells[name], self.rounding == ALL)
                bound += np.abs(self.slope(cells, parts, name)) * step / 2
        return cells[self.column] - result, bound + 1e-13 * np.abs(parts).sum(axis=1) + 1e-300

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        error, bound = self.errors(cells)
        return np.isfinite(error), np.abs(error) > self.slack * bound

    @np.errstate(all="ignore")
    def repairs(self, cells: Cells, table: Cells) -> Iterator[tuple[str, np.ndarray]]:
        target = cells[self.column]
        solved = {self.column: self.parts(cells).sum(axis=1)}
        for name in self.inputs:
            # Newton's method, on the power that the column has: one step, unless it has several.
            power = max((term.get(name, 0) for term in self.terms), key=abs)
            value = np.where(cells[name] == 0, 1.0, cells[name])
            for _ in range(4):
                parts = self.parts(trial := cells.changed({name: value}))
                change = (target - parts.sum(axis=1)) / self.slope(trial, parts, name)
                value = value * (1 + power * change / value) ** (1 / power)
                value = np.where(value == 0, 1e-12, value)
            solved[name] = value
        for name, value in solved.items():
            # Rounding blurs the solution, so try the cell with its point or sign moved too.
            ratio = value / cells[name]
            moved = cells[name] * np.sign(ratio) * 10 ** np.round(np.log10(np.abs(ratio)))
            for repair in (moved, value):
                repair = cells.columns[name].rounded(repair)
                yield name, np.where(np.isfinite(repair), repair, cells[name])
        for group in self.groups or ():
            yield self.by, np.full(len(cells), group)

    @cached_property
    def formulas(self) -> list[str]:
        return [f"{symbol(self.column)} = {sum_text(line, self.terms)}" for line in self.weights]

    def claim(self, columns: dict[str, Column]) -> str:
        if not self.by:
            return self.formulas[0]
        # Weights that rise and fall together from group to group share one rate.
        weights, rates, terms = np.array(self.weights).T, list[np.ndarray](), []
        factors = []
        for line, term in zip(weights, self.terms, strict=True):
            top = np.abs(line).argmax()
            if np.ptp(line) == 0:
                factors.append(line[0])
                terms.append(term)
                continue
            same = (k for k, r in enumerate(rates) if np.allclose(line * r[top], r * line[top]))
            if (k := next(same, len(rates))) == len(rates):
                rates.append(line * np.sign(line[top]))
            factors.append(line[top] / rates[k][top])
            terms.append({f"\0{k}": 1} | term)
        word = "rate" if all(len(term) > 1 for term in terms if "\0" in "".join(term)) else "value"
        formula, values = sum_text(factors, terms), []
        for k in range(len(rates)):
            formula = formula.replace(f"`\0{k}`", word + f"_{k + 1}" * (len(rates) > 1))
        for k, group in enumerate((self.groups or [])[:SHOWN]):
            own = " and ".join(f"{rate[k] + 0.0:.7g}" for rate in rates)
            values.append(f"{columns[self.by].show(group)} {own}")
        listed = ", ".join(values) + ", …" * (len(self.weights) > SHOWN)
        how_many = f"a {word}" if len(rates) == 1 else f"{word}s"
        return f"{symbol(self.column)} = {formula}, with {how_many} for each {self.by} ({listed})"

    def objection(self, table: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        expected = table.show(name, repair)
        group = repair if name == self.by else table[self.by][row] if self.by else None
        formula = self.formulas[0 if group is None else (self.groups or []).index(group)]
        if name == self.by:
            return expected, f"the row has {formula}, as where it is {expected}"
        where = f"where {self.by} is {table.show(self.by, group)}, " if group is not None else ""
        verb = ("gives" if name == self.column else "needs") + " about" * (self.rounding == ALL)
        return expected, f"{where}{formula} {verb} {expected}"
