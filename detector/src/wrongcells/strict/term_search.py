"""Find the terms that give a column, by stepwise regression on a few dozen rows.

In so few rows, an exact formula stands out at once, and wrong cells are rare and easy to drop.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wrongcells.strict.terms import Term, times

MAX_TERMS, MAX_PRODUCT_TERMS, MAX_FACTORS, N_PARTNERS = 40, 9, 5, 12
PATIENCE = 6  # steps of a sum that may gain nothing, as a difference of close columns needs
NEEDED, EXACT = 2, 1e-22  # Without a needed term, the squared errors are so many times larger.
LEFT = 0.02  # the share of the target's variance that rounding may be
TRIMMED = 1 / 3  # of the rows, in a search for a formula that many break
OUTLIER, MAX_OUTLIERS = 8, 0.15  # in upper quartiles of the errors; the share of rows


class Sample(NamedTuple):
    names: list[str]
    inputs: np.ndarray  # a column for each name
    steps: Callable[[str], np.ndarray]  # how finely a column's cells are written; 0 if exactly
    target: np.ndarray
    target_steps: np.ndarray


class Regression:
    """Of the target on a growing list of terms, with each row in units of its own size."""

    def __init__(self, sample: Sample, start: list[Term]) -> None:
        self.sample, self.places = sample, {name: k for k, name in enumerate(sample.names)}
        size = np.abs(sample.target)
        self.weight = self.full_weight = 1 / (size + size.mean() / 100 + np.median(size))
        self.squares = np.square(sample.inputs)
        self.terms, self.values = list[Term](), np.empty((len(size), 0))
        for term in [Term(), *filter(None, start)]:
            self.add(term)

    def add(self, term: Term) -> None:
        value = np.ones(len(self.weight))
        for name, power in term.items():
            value = value * self.sample.inputs[:, self.places[name]] ** power
        self.terms, self.values = [*self.terms, term], np.column_stack([self.values, value])
        self.solve()

    def solve(self) -> None:
        self.basis, self.triangle = np.linalg.qr(self.values * self.weight[:, None])
        target = self.sample.target * self.weight
        self.along = self.basis.T @ target
        self.errors = target - self.basis @ self.along
        self.error = float(self.errors @ self.errors)

    def drop_outliers(self) -> None:
        while (self.weight == 0).mean() < MAX_OUTLIERS:
            # As if the row had been left out, since a wrong cell pulls the fit to itself.
            size = np.abs(self.errors) / np.sqrt(1.001 - np.square(self.basis).sum(axis=1))
            usual = np.sort(size)[len(size) * 3 // 4]
            size[self.weight == 0] = 0
            floor = 2 * self.sample.target_steps * self.weight
            if not (size > np.maximum(OUTLIER * usual, floor)).any():
                return
            self.weight[size.argmax()] = 0
            self.solve()

    def trim(self) -> None:
        """Fit the rows that fit best, and choose those again, until they stay the same."""
        for _ in range(5):
            weights = np.linalg.lstsq(self.triangle, self.along)[0]
            size = np.abs(self.sample.target - self.values @ weights) * self.full_weight
            size /= 1.001 - np.square(self.basis).sum(axis=1)
            weight = self.full_weight.copy()
            weight[np.argsort(-size, kind="stable")[: int(TRIMMED * len(size))]] = 0
            if (weight == self.weight).all():
                return
            self.weight = weight
            self.solve()

    def rounding(self) -> float:
        """The sum of squared errors that rounding can explain."""
        weights = np.linalg.lstsq(self.triangle, self.along)[0]
        noise = np.square(self.sample.target_steps)
        for term, part in zip(self.terms, (self.values * weights).T, strict=True):
            for name, power in term.items():
                size = np.abs(self.sample.inputs[:, self.places[name]])
                relative = self.sample.steps(name) / (size + 1e-300)
                noise = noise + np.square(part * power * np.minimum(relative, 1))
        return float(noise @ np.square(self.weight)) / 3 + EXACT

    def best_term(self, products: bool) -> tuple[Term, float, int]:
        """The term that leaves the least error; the share that it removes; how many were tried."""
        names, right = self.sample.names, self.sample.inputs
        gains = self.gains(np.ones((len(right), 1)), right, self.squares)
        lefts: list[Term] = [{}]
        divisors = np.zeros(0, int)
        if products:
            # A new product is one of the best columns or of the terms so far, times any column.
            partners = np.argsort(-gains[0], kind="stable")[:N_PARTNERS]
            short = [k for k, t in enumerate(self.terms) if sum(map(abs, t.values())) < MAX_FACTORS]
            lefts = [*(self.terms[k] for k in short), *({names[k]: 1} for k in partners)]
            left = np.hstack([self.values[:, short], right[:, partners]])
            divisors, factors, squares = self.factors
            gains = self.gains(left, factors, squares)
            gains[0, : len(names)] *= 1.001  # In a tie, the plain column.
        i, k = np.unravel_index(gains.argmax(), gains.shape)
        factor = (names[k], 1) if k < len(names) else (names[divisors[k - len(names)]], -1)
        return times(lefts[i], *factor), float(gains[i, k]), gains.size

    @cached_property
    def factors(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The columns that can divide; all columns and then 1 over those; and their squares."""
        inputs = self.sample.inputs
        divisors = np.flatnonzero((inputs != 0).all(axis=0))
        factors = np.hstack([inputs, 1 / inputs[:, divisors]])
        return divisors, factors, np.square(factors)

    def gains(self, left: np.ndarray, right: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """For the product of each column of `left` with each of `right`, given its squares."""
        left = left * self.weight[:, None]
        whole = np.square(left).T @ squares
        directions = np.column_stack([self.errors, self.basis]).T
        along = np.square((directions[:, None, :] * left.T) @ right)
        new = whole - along[1:].sum(axis=0)
        gains = along[0] / new / self.error
        return np.where((new > 1e-12 * whole) & np.isfinite(gains), gains, 0)

    def prune(self) -> None:
        """Drop the terms that the fit can do without, the longest first."""
        for term in sorted(self.terms, key=lambda t: -sum(map(abs, t.values())) or -99):
            terms, values, before = self.terms, self.values, self.error
            if len(terms) > 1:
                k = terms.index(term)
                self.terms, self.values = terms[:k] + terms[k + 1 :], np.delete(values, k, 1)
                self.solve()
                if self.error > NEEDED * before + EXACT:
                    self.terms, self.values = terms, values
                    self.solve()


def find_terms(sample: Sample, products: bool, start: list[Term], trim: bool) -> list[Term]:
    """None, unless they give the target to the rounding of the figures."""
    n_rows, fit = len(sample.target), Regression(sample, start)
    if trim:
        fit.trim()
        n_rows = (fit.weight > 0).sum()
    first_error = fit.error
    patience, is_close = 2 if products else PATIENCE, False
    for _ in range(min(MAX_PRODUCT_TERMS if products else MAX_TERMS, n_rows // 2 - 2)):
        term, gain, n_tried = fit.best_term(products)
        is_chance = gain < min(2 * np.log(2 * n_tried) / (n_rows - len(fit.terms)), 0.5)
        patience -= is_chance
        # A term as small as the rounding may still be missing, so go on while there is a gain.
        if gain <= 0 or patience < 0 or (is_close and is_chance):
            break
        fit.add(term)
        if not np.isfinite(fit.errors).all():
            return []
        fit.trim() if trim else fit.drop_outliers()
        is_small = fit.error <= first_error * LEFT
        is_close = fit.error < EXACT or (is_small and fit.error <= fit.rounding())
        if fit.error < EXACT:
            break
    if is_close:
        fit.prune()
    return fit.terms if is_close and any(fit.terms) else []
