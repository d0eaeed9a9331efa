"""A finished program, and its text: as a formula to read, and as NumPy source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ocgp.engine.program import ADD, DIVIDE, SUBTRACT, decode
from ocgp.infix import ATOM, Expression, apply, negate

SYMBOLS = "+-*/"
MAX_INLINE = 60  # characters; a longer part of a formula gets a name of its own


def float32(value: float) -> str:
    """Digits that NumPy reads back as the same float32 when it compares them with an array."""
    short = str(np.float32(value))
    if np.float32(float(short)) == np.float32(value):
        return short
    return repr(float(value))


def divide(a: Expression, b: Expression, quotient: float) -> Expression:
    """The engine's protected division, spelt out so that the text needs no definitions."""
    is_zero = Expression(f"({b.text} == 0)")
    text = apply("/", a, apply("+", b, is_zero))
    if not np.isnan(quotient):
        text = apply("*", text, Expression(f"({b.text} != 0)"))
    if quotient == 1:
        text = apply("+", text, is_zero)
    return text


def render(
    code: Sequence[int],
    n_registers: int,
    names: Sequence[str],
    source: bool,
    quotient: float = np.nan,
) -> list[str]:
    """The program as assignments and a last expression. A value used twice is written once."""
    # A value is known by the number of the instruction that made it.
    made_by: dict[int, int] = {}
    uses: Counter[int | None] = Counter()
    for i, (op, dest, operand) in enumerate(map(decode, code)):
        uses[made_by.get(dest)] += 1
        uses[made_by.get(operand)] += 2 if op == DIVIDE else 1
        made_by[dest] = i

    zero = Expression("zero" if source else "0")
    lines: list[str] = []
    held = {n_registers + feature: Expression(name) for feature, name in enumerate(names)}
    for i, (op, dest, operand) in enumerate(map(decode, code)):
        left = held.get(dest, zero)
        right = held.get(operand, zero)
        if op == ADD and left is zero:
            value = right
        elif op == SUBTRACT and left is zero:
            value = negate(right)
        elif op == DIVIDE:
            value = divide(left, right, quotient)
        else:
            value = apply(SYMBOLS[op], left, right)
        if value.binding < ATOM and uses[i] and (uses[i] > 1 or len(value.text) > MAX_INLINE):
            name = f"t{len(lines) + 1}"
            while name in names:
                name += "_"
            lines.append(f"{name} = {value.text}")
            value = Expression(name)
        held[dest] = value
    return [*lines, held.get(0, zero).text]


def formula(code: Sequence[int], n_registers: int, names: Sequence[str], quotient: float) -> str:
    return "; ".join(render(code, n_registers, names, False, quotient))


@dataclass(frozen=True)
class Program:
    """An evolved program with its Gaussian, and the band of outputs for which it votes."""

    formula: str
    mean: float
    deviation: float
    low: float
    high: float
    dr: float  # on the training targets
    fpr: float  # on the artificial outliers
    code: tuple[int, ...] = field(repr=False)  # the effective instructions
    written: int = field(default=0, repr=False, compare=False)  # the same for equal written code

    def __str__(self) -> str:
        return f"{self.formula} in [{float32(self.low)}, {float32(self.high)}]"
