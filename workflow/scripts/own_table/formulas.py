"""A program as a short formula: like terms are collected, and what cancels is left out.

It equals the program in exact arithmetic, with `/` as the engine's protected division. No bracket
is multiplied out, since that would lengthen it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from math import isnan
from typing import NamedTuple

from ocgp.engine.program import ADD, MULTIPLY, SUBTRACT, decode
from ocgp.infix import ATOM, PRODUCT, SUM, Expression, apply


class Factor(NamedTuple):
    """A feature, a quotient, or a sum that is multiplied as a whole."""

    expression: Expression
    features: tuple[int, ...]  # each as often as it is written


Product = frozenset[tuple[Factor, int]]  # each factor with its power
Sum = dict[Product, int]  # each product with its coefficient, which is never 0
ONE: Product = frozenset()


def alone(factor: Factor) -> Sum:
    return {frozenset({(factor, 1)}): 1}


def features(value: Sum) -> tuple[int, ...]:
    used = (factor.features for product in value for factor, _ in product)
    return tuple(sorted(chain.from_iterable(used)))


def add(left: Sum, right: Sum, sign: int) -> Sum:
    total = Counter(left)
    total.update({product: sign * coefficient for product, coefficient in right.items()})
    return {product: coefficient for product, coefficient in total.items() if coefficient}


def multiply(left: Sum, right: Sum) -> Sum:
    if not left or not right:
        return {}
    powers: Counter[Factor] = Counter()
    coefficient = 1
    for value in (left, right):
        if len(value) > 1:
            value = alone(Factor(written(value), features(value)))
        [(product, own)] = value.items()
        powers.update(dict(product))
        coefficient *= own
    return {frozenset(powers.items()): coefficient}


def divide(left: Sum, right: Sum, by_zero: float) -> Sum:
    """`by_zero` is what a division by 0 gives. With NaN, it gives the numerator."""
    if not right and isnan(by_zero):
        return left
    if not right and by_zero == 1:
        return {ONE: 1}
    if not right or (not left and by_zero != 1):
        return {}
    # Nothing cancels here: where a is 0, a / a need not be 1.
    quotient = apply("/", written(left), written(right))
    return alone(Factor(quotient, features(left) + features(right)))


def simplify(code: Sequence[int], n_registers: int, names: Sequence[str], by_zero: float) -> Sum:
    """What the program leaves in its first register."""
    held: defaultdict[int, Sum] = defaultdict(dict)
    for op, dest, source in map(decode, code):
        operand = held[source]
        if source >= n_registers:
            feature = source - n_registers
            operand = alone(Factor(Expression(names[feature]), (feature,)))
        if op == ADD:
            held[dest] = add(held[dest], operand, 1)
        elif op == SUBTRACT:
            held[dest] = add(held[dest], operand, -1)
        elif op == MULTIPLY:
            held[dest] = multiply(held[dest], operand)
        else:
            held[dest] = divide(held[dest], operand, by_zero)
    return held[0]


def term(product: Product, size: int) -> Expression:
    parts = []
    if size != 1 or not product:
        parts.append(Expression(str(size)))
    for factor, power in sorted(product, key=lambda pair: pair[0].expression.text):
        if power == 1:
            parts.append(factor.expression)
        else:
            parts.append(Expression(f"{factor.expression.bracketed()}**{power}", ATOM))
    if len(parts) == 1:
        return parts[0]
    # A quotient keeps its brackets: by zero, a * (b / c) and a * b / c can differ.
    return Expression(" * ".join(part.bracketed() for part in parts), PRODUCT)


def written(value: Sum) -> Expression:
    """With the terms that are added before those that are taken away."""
    added = [term(product, n) for product, n in value.items() if n > 0]
    taken = [term(product, -n) for product, n in value.items() if n < 0]
    if not value:
        return Expression("0")
    if len(added) == 1 and not taken:
        return added[0]
    if not added:
        first = taken.pop(0).bracketed(PRODUCT)
        if " / " in first:  # By zero, -a / b and -(a / b) can differ too.
            first = f"({first})"
        added = [Expression(f"-{first}")]
    text = " + ".join(part.text for part in added)
    text += "".join(f" - {part.bracketed(PRODUCT)}" for part in taken)
    return Expression(text, SUM)
