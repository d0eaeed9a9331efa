"""A formula: a weighted sum of terms that is about constant on normal rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ocgp import infix
from ocgp.storage import index, numbers
from wrongcells.score.kernels import arithmetic
from wrongcells.score.kernels import terms as op
from wrongcells.score.scoring.scaling import Leaves

Term = Sequence[int]
# For each operator: its name in files, its function, and its symbol or name in a printed formula.
OPERATORS: dict[int, tuple[str, Any, str]] = {
    op.ADD: ("+", np.add, "+"),
    op.SUBTRACT: ("-", np.subtract, "-"),
    op.MULTIPLY: ("*", np.multiply, "*"),
    op.DIVIDE: ("/", np.divide, "/"),
    op.MIN: ("min", np.minimum, "minimum"),
    op.MAX: ("max", np.maximum, "maximum"),
    op.ABS: ("abs", np.abs, "abs"),
    op.SQUARE: ("square", np.square, "square"),
    op.SQRT: ("sqrt", np.sqrt, "sqrt"),
    op.LOG: ("log", arithmetic.log, "log"),
    op.SIN: ("sin", arithmetic.sin, "sin"),
}
TOKENS = {name: token for token, (name, *_) in OPERATORS.items()}


def fold(term: Term, leaf: Callable[[int], Any], apply: Callable[..., Any]) -> Any:
    """Evaluate postfix tokens. A malformed term raises IndexError or ValueError."""
    stack: list[Any] = []
    for token in term:
        if token >= 0:
            stack.append(leaf(token))
        else:
            arguments = [stack.pop() for _ in range(2 if token >= op.MAX else 1)]
            stack.append(apply(token, *reversed(arguments)))
    [result] = stack
    return result


def term_values(term: Term, leaves: Leaves) -> np.ndarray:
    return fold(term, leaves.of, lambda token, *values: OPERATORS[token][1](*values))


def term_text(term: Term, leaf: Callable[[int], str], bracketed: bool = True) -> str:
    """The term, in brackets unless it is a leaf or a call."""
    expression = fold(
        term,
        lambda token: infix.Expression(leaf(token)),
        lambda token, *operands: infix.apply(OPERATORS[token][2], *operands),
    )
    return expression.bracketed() if bracketed else expression.text


def leaf_text(
    names: Sequence[str], middles: np.ndarray, scales: np.ndarray
) -> Callable[[int], str]:
    """How leaves read in the user's units."""

    def text(token: int) -> str:
        j, is_scaled = divmod(token, 2)
        middle, scale = float(middles[j]), float(scales[j])
        shifted = f"({names[j]} {'+' if middle < 0 else '-'} {short(abs(middle))})"
        return f"({shifted if middle else names[j]} / {short(scale)})" if is_scaled else names[j]

    return text


def short(number: float) -> str:
    """Every digit of the number, but no idle `.0`."""
    return repr(float(number)).removesuffix(".0")


def sum_text(parts: Sequence[tuple[float, str]]) -> str:
    """A weighted sum. An empty text stands for 1."""
    text = ""
    for weight, term in parts:
        factors = [short(abs(weight))] * (abs(weight) != 1 or not term) + [term] * bool(term)
        text += f" {'-' if weight < 0 else '+'} {' * '.join(factors)}"
    return text.removeprefix(" + ") if text[1] == "+" else "-" + text.removeprefix(" - ")


@dataclass(frozen=True)
class Formula:
    """The first term is the predicted column, or the square of that column scaled."""

    terms: tuple[Term, ...]
    weights: tuple[float, ...]
    centre: float  # its usual value

    @property
    def column(self) -> int:
        return self.terms[0][0] // 2

    @property
    def is_square(self) -> bool:
        return len(self.terms[0]) > 1

    def columns(self) -> frozenset[int]:
        return frozenset(token // 2 for term in self.terms for token in term if token >= 0)

    @cached_property
    def inputs(self) -> list[int]:
        return sorted(self.columns() - {self.column})

    def values(self, leaves: Leaves, first: int = 0) -> np.ndarray:
        """The sum, from term `first` on."""
        total = np.zeros(leaves.cells.shape[1])
        for weight, term in zip(self.weights[first:], self.terms[first:], strict=True):
            total += weight * term_values(term, leaves)
        return total

    def predict(self, leaves: Leaves) -> np.ndarray:
        """The value of its column that gives the centre; of two, the one nearer to the cell."""
        j = self.column
        if not self.is_square:
            return self.centre - self.values(leaves, first=1)
        slope, first = self.slope, 2 if self.slope else 1
        middle, scale = leaves.middles[j], leaves.scales[j]
        vertex = -slope * scale / 2
        radius = self.centre - self.values(leaves, first) - slope * middle + vertex * vertex
        side = np.where(leaves.of(2 * j + 1) < vertex, -1, 1)
        return middle + scale * (vertex + side * np.sqrt(np.maximum(radius, 0)))

    @property
    def slope(self) -> float:
        """The weight of the column itself, beside its square."""
        return self.weights[1] if self.terms[1:2] == ((2 * self.column,),) else 0.0

    def text(self, leaf: Callable[[int], str]) -> str:
        pairs = zip(self.weights, self.terms, strict=True)
        return sum_text([(weight, term_text(term, leaf)) for weight, term in pairs])

    def prediction_text(self, leaf: Callable[[int], str]) -> str:
        """What `predict` computes, unless the formula is a square."""
        pairs = zip(self.weights[1:], self.terms[1:], strict=True)
        parts = [(-weight, term_text(term, leaf)) for weight, term in pairs]
        parts += [(self.centre, "")] * (self.centre != 0 or not parts)
        if [weight for weight, _ in parts] == [1] and len(self.terms) == 2:
            return term_text(self.terms[1], leaf, bracketed=False)
        return sum_text(sorted(parts, key=lambda part: part[0] < 0))

    def state(self) -> dict[str, Any]:
        terms = [[t if t >= 0 else OPERATORS[t][0] for t in term] for term in self.terms]
        return {"terms": terms, "weights": self.weights, "centre": self.centre}

    @classmethod
    def restore(cls, state: dict[str, Any], n_columns: int) -> Self:
        terms = tuple(
            tuple(TOKENS[t] if isinstance(t, str) else index(t, 2 * n_columns) for t in term)
            for term in state["terms"]
        )
        for term in terms:
            term_text(term, str)
        weights = tuple(numbers(state["weights"], len(terms)).tolist())
        lead = terms[0][0]
        if terms[0] != ((lead, op.SQUARE) if lead % 2 else (lead,)) or weights[0] != 1:
            raise ValueError("a formula must start with its column")
        return cls(terms, weights, float(numbers(state["centre"])))
