"""Find a formula for one column: evolve its terms, weigh them, and drop what earns no place."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wrongcells.score.kernels.arithmetic import least_squares
from wrongcells.score.kernels.term_search import search_terms
from wrongcells.score.kernels.terms import SQUARE
from wrongcells.score.scoring.formula import Formula, Term, term_values
from wrongcells.score.scoring.scaling import Leaves, shorten

SAMPLE, MAX_ROWS, MIN_ROWS = 256, 4000, 8  # that evolution sees; that the weights see; at least
PENALTY = 1.5  # for a token, as in an information criterion
OUTLIER, MAX_OUTLIER_SHARE = 6, 0.05  # A miss of so many mean misses is left out of the fit.
EXACT = 1e-4  # in scales; a smaller miss is no better
LEAST_GAIN = 0.02  # the share of the miss that a term must remove
ROUNDING = 0.05  # the share of the miss that a short weight may add
TIGHT, RESTARTS = 0.15, 3  # With so little left over, search again so many times.
LOOSE, CIRCLE = 0.5, 0.3  # With so much left over, try the square; keep it if it leaves so much.


class Found(NamedTuple):
    formula: Formula
    left_over: float  # the share of the first term's spread
    inliers: np.ndarray  # the rows that it fits

    def loss(self) -> float:
        return self.left_over * (1 + LEAST_GAIN * sum(len(t) + 1 for t in self.formula.terms))


def complete_rows(
    cells: np.ndarray, column: int, inputs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rows with no gap, and the inputs that they are whole in. At least half of the rows stay."""
    known = np.isfinite(cells[inputs]) & (whole := np.isfinite(cells[column]))
    least, kept = whole.sum() / 2, np.zeros(len(inputs), bool)
    for k in np.argsort(-known.sum(axis=1), kind="stable"):
        if (whole & known[k]).sum() > least:
            whole, kept[k] = whole & known[k], True
    return np.flatnonzero(whole), inputs[kept]


def inliers_of(misses: np.ndarray, exact: float) -> np.ndarray:
    """All but the few rows whose miss is far larger than the others."""
    misses = np.abs(misses - np.median(misses))
    usual = np.sort(misses)[: math.ceil((1 - MAX_OUTLIER_SHARE) * len(misses))]
    return misses <= max(OUTLIER * usual.mean() + exact, usual[-1])


def residuals(values: np.ndarray, inliers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights, 1 for the first line, whose sum varies least on the inliers; and that sum."""
    centred = values - values[:, inliers].mean(axis=1, keepdims=True)
    inside = centred[:, inliers]
    weights = np.append(1.0, -least_squares((inside[:, None] * inside).sum(axis=2)))
    return weights, (weights[:, None] * centred).sum(axis=0)


def weigh(terms: Sequence[Term], leaves: Leaves, unit: float) -> Found:
    """Weigh the terms by least squares, without the rows that would spoil that."""
    values = np.array([term_values(term, leaves) for term in terms])
    sizes, deviations = np.abs(values).max(axis=1), values.std(axis=1)
    usable = (1e-12 * sizes < deviations) & (deviations < 1e100)
    kept, exact = [0, *np.flatnonzero(usable[1:]) + 1], EXACT * unit
    inliers = np.ones(values.shape[1], bool)
    for line in values[kept[1:]]:  # A term's pole would pull the fit to itself.
        inliers &= inliers_of(line / 4, 0.0) | (np.abs(line - np.median(line)) < 10 * line.std())
    for _ in range(3):
        inliers = inliers_of(residuals(values[kept], inliers)[1], exact)

    def miss(places: list[int]) -> float:
        return float(np.abs(residuals(values[places], inliers)[1][inliers]).mean()) + exact

    least = miss(kept)
    while kept[1:]:
        without, idle = min((miss([j for j in kept if j != k]), k) for k in kept[1:])
        if without > (1 + LEAST_GAIN + 1 / inliers.sum()) * least:
            break
        least = without
        kept.remove(idle)

    # Short weights are the model's own, so the printed formula gives the value shown.
    weights, tolerance = residuals(values[kept], inliers)[0], ROUNDING * least
    spreads = values[kept][:, inliers].std(axis=1) + 1e-300
    rounded = [1.0, *map(shortest, weights[1:], 2 * tolerance / spreads[1:])]
    total = (np.array(rounded)[:, None] * values[kept]).sum(axis=0)
    centre = shortest(float(total[inliers].mean()), 2 * tolerance)
    pairs = [(tuple(terms[k]), w) for k, w in zip(kept, rounded, strict=True) if w]
    formula = Formula(tuple(term for term, _ in pairs), tuple(w for _, w in pairs), centre)
    return Found(formula, least / miss([0]), inliers)


def shortest(value: float, tolerance: float) -> float:
    """The number with the fewest digits that lies within the tolerance."""
    tolerance = min(max(tolerance, 1e-290), 1e290)
    for coarseness in (1e4, 1e3, 100, 10):
        if abs((short := shorten(value, coarseness * tolerance)) - value) <= tolerance:
            return short
    return shorten(value, tolerance)


@np.errstate(all="ignore")
def find_formula(
    leaves: Leaves, column: int, inputs: np.ndarray, n_rounds: int, rng: np.random.Generator
) -> Formula | None:
    """A formula that predicts the column from the inputs, if any is worth its terms."""
    rows, inputs = complete_rows(leaves.amounts, column, inputs)
    if len(rows) < MIN_ROWS or not len(inputs):
        return None
    used = np.append(inputs, column)  # Work on these alone, and renumber at the end.
    cells = leaves.amounts[np.ix_(used, rng.permutation(rows)[:MAX_ROWS])]
    leaves, raw = Leaves(cells, cells, leaves.middles[used], leaves.scales[used]), 2 * len(inputs)
    lines = np.array([leaves.of(token) for token in range(raw + 2)])

    def evolve(lead: list[Term], target: np.ndarray, given: np.ndarray, unit: float) -> Found:
        """Half of the rounds come after the rows that spoil the fit are known, on other rows."""
        rows, terms = np.arange(len(target)), list[list[int]]()
        for rounds in (n_rounds - n_rounds // 2, n_rounds // 2)[: 1 + (n_rounds > 1)]:
            rows = rng.permutation(rows)[:SAMPLE]
            penalty = PENALTY * math.log(raw + 10) / len(rows)
            terms = search_terms(
                rng, lines[:raw, rows], target[rows], given[:, rows], terms, rounds, penalty
            )
            # A lone column reads best unscaled, and its weight makes up for that.
            terms = [[term[0] & ~1] if len(term) == 1 else term for term in terms]
            found = weigh([*lead, *terms], leaves, unit)
            rows = np.flatnonzero(found.inliers)
        return found

    z = lines[raw + 1]
    best = evolve([[raw]], z, lines[:0], leaves.scales[-1])
    for _ in range(RESTARTS):  # A tight sum of terms is often a detour round one exact term.
        if best.left_over < TIGHT and len(best.formula.terms) > 2:
            best = min(best, evolve([[raw]], z, lines[:0], leaves.scales[-1]), key=Found.loss)
    formula, left_over, _ = best
    if left_over > LOOSE:
        # No function of the others gives this column, but one may give its square, as on a circle.
        start: list[Term] = [[raw + 1, SQUARE], [raw]]
        square = evolve(start, z * z, z[None], 1.0)
        if square.left_over < CIRCLE * weigh(start, leaves, 1.0).left_over - 0.01:
            formula = square.formula
    terms = tuple(
        tuple(t if t < 0 else 2 * int(used[t // 2]) + t % 2 for t in term) for term in formula.terms
    )
    return Formula(terms, formula.weights, formula.centre) if len(formula.columns()) > 1 else None
