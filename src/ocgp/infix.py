"""Expressions as text, with the fewest brackets that keep their order of evaluation."""

from typing import NamedTuple

# How tightly a text binds
SUM = 1
PRODUCT = 2
ATOM = 3
BINDINGS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT}


class Expression(NamedTuple):
    text: str
    binding: int = ATOM

    def bracketed(self, below: int = ATOM) -> str:
        """The text, in brackets if it binds less tightly than `below`."""
        return f"({self.text})" if self.binding < below else self.text


def apply(operator: str, *operands: Expression) -> Expression:
    """One of `+ - * /` between two operands, or a call of the function with that name."""
    if operator not in BINDINGS:
        return Expression(f"{operator}({', '.join(operand.text for operand in operands)})")
    binding = BINDINGS[operator]
    left, right = operands
    # Floating-point sums and products do not regroup, so the right operand keeps its brackets.
    text = f"{left.bracketed(binding)} {operator} {right.bracketed(binding + 1)}"
    return Expression(text, binding)


def negate(operand: Expression) -> Expression:
    return Expression(f"-{operand.bracketed(PRODUCT)}", PRODUCT)
