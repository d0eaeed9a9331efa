"""Arithmetic on floats that keeps long figures exact, and knows how far it may err."""

from typing import NamedTuple

import numpy as np

from wrongcells.strict.figures import EPSILON, EXACT_BELOW, LONG_AMOUNT

NOISE = 1e-13  # as a share: what a spreadsheet's 15 digits and a chain of sums may lose
SPLITTER = 2.0**27 + 1
LEAST_MISS = 1e-5  # A larger miss is no such noise, unless a float cannot even hold it.


class Figure(NamedTuple):
    """A value for each row."""

    value: np.ndarray
    rest: np.ndarray  # what the float lacks
    size: np.ndarray  # Its error is a small share of this. It stays large where terms cancel.

    @classmethod
    def of(cls, value: np.ndarray, rest: np.ndarray | None = None) -> "Figure":
        """`rest` is NaN, but for long figures."""
        is_exact = (value == np.round(value)) & (np.abs(value) < EXACT_BELOW)
        size = np.where(is_exact, 0, np.abs(value))
        if rest is None:
            return cls(value, np.zeros(len(value)), size)
        is_long = (np.abs(value) >= LONG_AMOUNT) & ~np.isnan(rest)
        has_decimals = (value % 1 != 0) | (rest % 1 != 0)  # Only they are inexact then.
        return cls(value, or_zero(rest), np.where(is_long, has_decimals, size))

    @classmethod
    def rounded(cls, value: np.ndarray, size: np.ndarray) -> "Figure":
        return cls(value, np.zeros(len(value)), or_zero(size + np.abs(value)))

    @property
    def total(self) -> np.ndarray:
        return self.value + self.rest

    @property
    def noise(self) -> np.ndarray:
        size = or_zero(self.size)
        return np.clip(LEAST_MISS, EPSILON * size, NOISE * size)


def or_zero(values: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(values), values, 0)


def add(a: Figure, b: Figure) -> Figure:
    """With Knuth's two-sum, which finds what the addition rounded away."""
    value = a.value + b.value
    from_b = value - a.value
    lost = (a.value - (value - from_b)) + (b.value - from_b)
    return Figure(value, a.rest + b.rest + or_zero(lost), a.size + b.size)


def negative(a: Figure) -> Figure:
    return Figure(-a.value, -a.rest, a.size)


def positive(a: Figure) -> Figure:
    return a


def subtract(a: Figure, b: Figure) -> Figure:
    return add(a, negative(b))


def absolute(a: Figure) -> Figure:
    sign = np.where(a.total < 0, -1, 1)
    return Figure(sign * a.value, sign * a.rest, a.size)


def multiply(a: Figure, b: Figure) -> Figure:
    size = np.abs(a.total) * b.size + np.abs(b.total) * a.size
    product = Figure.rounded(a.total * b.total, size)
    is_long = np.abs(product.value) >= LONG_AMOUNT
    if not is_long.any():
        return product
    value = a.value * b.value
    rest = lost_in_product(a.value, b.value) + a.value * b.rest + a.rest * b.total
    exact = Figure(value, or_zero(rest), or_zero(size + EPSILON * np.abs(value)))
    return Figure(*np.where(is_long, exact, product))


def lost_in_product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Dekker's two-product: halves of floats multiply without rounding."""
    a_high = SPLITTER * a - (SPLITTER * a - a)
    b_high = SPLITTER * b - (SPLITTER * b - b)
    a_low = a - a_high
    b_low = b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


def divide(a: Figure, b: Figure) -> Figure:
    value = a.total / b.total
    return Figure.rounded(value, (a.size + np.abs(value) * b.size) / np.abs(b.total))


def power(a: Figure, b: Figure) -> Figure:
    value = a.total**b.total
    return Figure.rounded(value, or_zero(np.abs(value * b.total / a.total) * a.size))
