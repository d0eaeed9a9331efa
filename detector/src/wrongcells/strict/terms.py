"""The terms of an identity, each a product of columns, and how a person would write their sum."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from wrongcells.strict.cells import Cells
from wrongcells.strict.expression import symbol

Term: TypeAlias = dict[str, int]  # the power of each column; a constant has none


def evaluate(terms: Sequence[Term], cells: Cells) -> np.ndarray:
    """A row for each row, and a column for each term."""
    found = np.ones((len(terms), len(cells)))
    for line, term in zip(found, terms, strict=True):
        for name, power in term.items():
            line *= cells[name] ** power
    return found.T


def times(term: Term, name: str, power: int) -> Term:
    return {n: p for n, p in (term | {name: term.get(name, 0) + power}).items() if p}


def n_digits(number: float) -> int:
    return len(f"{abs(number):.9e}"[:11].replace(".", "").rstrip("0"))


def is_divisor(weight: float) -> bool:
    """Whether it reads better as a division, as by 12 or by 100."""
    return n_digits(1 / weight) + 2 < n_digits(weight) or abs(weight) in (0.01, 0.001, 1e-6)


def product_text(weight: float, term: Term, bracket: str = "") -> str:
    """Without the weight's sign."""
    weight = float(f"{abs(weight):.16g}")
    above = [symbol(n) + f"**{p}" * (p > 1) for n, p in term.items() if p > 0]
    below = [symbol(n) + f"**{-p}" * (p < -1) for n, p in term.items() if p < 0]
    above += [f"({bracket})"] * bool(bracket)
    if above and is_divisor(weight):
        below.append(f"{1 / weight:.15g}")
    elif weight != 1 or not above:
        above.insert(0, f"{weight:.15g}")
    return " / ".join([" * ".join(above), *below])


def sum_text(weights: Sequence[float], terms: Sequence[Term]) -> str:
    """With shared factors taken out: `qty * price * (1 - discount)`."""
    pairs, parts = [(w, t) for w, t in zip(weights, terms, strict=True) if w], []
    if len(pairs) > 1 and len({abs(w) for w, _ in pairs}) == 1 and (size := abs(pairs[0][0])) != 1:
        shared = common([term for _, term in pairs])
        inner = sum_text([w / size for w, _ in pairs], [over(t, shared) for _, t in pairs])
        return product_text(size, shared, inner)
    while pairs:
        counts = Counter((name, power > 0) for _, term in pairs for name, power in term.items())
        (name, is_above), count = counts.most_common(1)[0] if counts else (("", True), 0)
        if count < 2:
            parts += [(not term, w < 0, product_text(w, term)) for w, term in pairs]
            break
        group = [(w, t) for w, t in pairs if t.get(name) and (t[name] > 0) == is_above]
        pairs = [pair for pair in pairs if pair not in group]
        shared, sign = common([t for _, t in group]), -1 if all(w < 0 for w, _ in group) else 1
        size = abs(group[0][0]) if len({abs(w) for w, _ in group}) == 1 else 1
        inside = [(sign * w / size, over(t, shared)) for w, t in group]
        parts.append(
            (False, sign < 0, product_text(size, shared, sum_text(*zip(*inside, strict=True))))
        )
    # What is added comes first. A constant comes last, but for the 1 of `1 + rate`.
    parts.sort(key=lambda part: (part[1], part[0] * (-1 if part[2] == "1" else 1)))
    text = " ".join(f"{'-' if is_minus else '+'} {text}" for _, is_minus, text in parts)
    return text[2:] if text.startswith("+") else "-" + text[2:] if text else "0"


def common(terms: Sequence[Term]) -> Term:
    return {
        name: min((term[name] for term in terms), key=abs)
        for name, power in terms[0].items()
        if all(term.get(name, 0) * power > 0 for term in terms)
    }


def over(term: Term, divisor: Term) -> Term:
    return {n: p - divisor.get(n, 0) for n, p in term.items() if p != divisor.get(n, 0)}
