"""Terms for `FormulaDetector`: small postfix expressions, how they run and how they mutate.

A token from 0 up is a leaf: `2j` is column j, and `2j + 1` is that column centred and scaled.
A negative token is an operator.
"""

import numpy as np

from ocgp.compiling.draws import draw
from ocgp.compiling.jit import kernel

# Those from ADD to MAX take two arguments.
ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, ABS, SQUARE, SQRT, LOG, SIN = range(-1, -12, -1)
DRAWN = np.array([*range(SIN, 0), MULTIPLY, MULTIPLY, DIVIDE])  # Products come up most often.
MAX_TOKENS = 9


@kernel
def run_term(term: np.ndarray, leaves: np.ndarray, stack: np.ndarray) -> None:
    """Leave the term's value for each row in `stack[0]`."""
    top, n = -1, leaves.shape[1]
    for token in term:
        top += 1 if token >= 0 else -1 if token >= MAX else 0
        a, b = stack[top], leaves[token] if token >= 0 else stack[top + 1]
        if token >= 0:
            for i in range(n):
                a[i] = b[i]
        elif token == ADD:
            for i in range(n):
                a[i] += b[i]
        elif token == SUBTRACT:
            for i in range(n):
                a[i] -= b[i]
        elif token == MULTIPLY:
            for i in range(n):
                a[i] *= b[i]
        elif token == DIVIDE:
            for i in range(n):
                a[i] /= b[i]
        elif token == MIN:  # NaN stays NaN, as in NumPy.
            for i in range(n):
                a[i] = a[i] if (a[i] < b[i]) | np.isnan(a[i]) else b[i]
        elif token == MAX:
            for i in range(n):
                a[i] = a[i] if (a[i] > b[i]) | np.isnan(a[i]) else b[i]
        elif token == ABS:
            for i in range(n):
                a[i] = abs(a[i])
        elif token == SQUARE:
            for i in range(n):
                a[i] *= a[i]
        elif token == SQRT:
            for i in range(n):
                a[i] = np.sqrt(a[i])
        elif token == LOG:
            for i in range(n):
                a[i] = np.log(a[i])
        else:
            for i in range(n):
                a[i] = np.sin(a[i])


@kernel
def subtree_start(term: np.ndarray, end: int) -> int:
    start, missing = end + 1, 1
    while missing:
        start -= 1
        missing += -1 if term[start] >= 0 else 1 if term[start] >= MAX else 0
    return start


@kernel
def splice(term: np.ndarray, size: int, at: int, change: int) -> int:
    """Open `change` places at `at`, or close as many if it is negative. Return the new size."""
    if change > 0:
        for i in range(size - 1, at - 1, -1):
            term[i + change] = term[i]
    else:
        for i in range(at, size + change):
            term[i] = term[i - change]
    return size + change


@kernel
def mutate_term(
    rng: np.random.Generator, term: np.ndarray, size: int, leaf: int, grow: bool
) -> int:
    """Change, shrink or grow one subtree of `term[:size]`. Return the new size."""
    op, end = DRAWN[draw(rng, len(DRAWN))], draw(rng, size)
    start, choice = subtree_start(term, end), 1.0 if grow else rng.random()
    if choice < 0.3:  # another leaf, the same column in its other form, or another operator
        if term[end] >= 0:
            term[end] = leaf if choice < 0.2 else term[end] ^ 1
        elif (term[end] >= MAX) == (op >= MAX):
            term[end] = op
        return size
    if choice < 0.5:  # The subtree gives way to one of its own.
        last = start + draw(rng, end - start + 1)
        first = subtree_start(term, last)
        return splice(term, splice(term, size, last + 1, last - end), start, start - first)
    if size + (2 if op >= MAX else 1) > MAX_TOKENS:
        return size
    size = splice(term, size, end + 1, 1)  # The subtree becomes an argument of a new operator.
    term[end + 1] = op
    if op >= MAX:
        at = start if rng.random() < 0.5 else end + 1
        size = splice(term, size, at, 1)
        term[at] = leaf
    return size
