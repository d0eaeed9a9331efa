"""Give some terms round weights, and test on all rows whether that makes an identity."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np
import pandas as pd

from wrongcells.strict.arithmetic import NOISE
from wrongcells.strict.cells import Cells, Value, evenly
from wrongcells.strict.exceptions import conditions
from wrongcells.strict.expression import symbol
from wrongcells.strict.identities import (
    ALL,
    BREAK,
    DECIMALS,
    RESULT,
    ROUNDINGS,
    Identity,
    IdentityByGroup,
)
from wrongcells.strict.rule import A_FIFTH, MIN_ROWS, Allowance
from wrongcells.strict.terms import Term, evaluate, n_digits, sum_text
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER

FIT_ROWS, SPARE_ROWS, ROUNDS = 1000, 4, 12
MOST = 0.75  # of the rows must be in groups with weights, and keep the identity
# Many misses within so many bounds are rounding, or a loose fit.
NEAR, NEAR_SHARE = 3, {RESULT: 0.01, DECIMALS: 0.003, ALL: 0.003}
MISSES = 0.25  # Rounded inputs make at least this share of the rows miss in the last digit.
LOOSEST = 0.1  # in standard deviations: a group with larger errors gets no weights
TAIL = 6  # in bounds
MAX_WEIGHTS = 3  # besides 1, in a formula that is not exact
SHARP = 5  # A column spreads over so many bounds, or else a formula can be near it by chance.
FEW_VALUES, ROUND_DIGITS = 8, 3


@dataclass
class Candidate(Identity):
    """As the search holds it. With `by`, each of its `groups` has a line of `weights`."""

    expression: str = field(init=False, default="")
    column: str
    terms: list[Term]
    weights: list[list[float]]
    by: str = ""
    groups: list[float] | None = None

    def __post_init__(self) -> None:
        self.inputs = list(dict.fromkeys(name for term in self.terms for name in term))

    def result(self, cells: Cells) -> np.ndarray:
        lines = pd.Index(self.groups).get_indexer(cells[self.by]) if self.by else [0]
        weights = np.array([*self.weights, [np.nan] * len(self.terms)])[lines]
        return (evaluate(self.terms, cells) * weights).sum(axis=1)

    def errors(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        """How far each row is off, and the most that rounding can explain."""
        result = self.result(cells)
        bound = self.as_learnt(cells.columns).bound(cells, result)
        size = np.abs(result) + max(map(abs, cells.columns[self.column].usual), default=0)
        return cells[self.column] - result, bound + NOISE * size + 1e-300

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        error, bound = self.errors(cells)
        return np.isfinite(error), np.abs(error) > self.slack * bound

    def written(self, literal: Callable[[str, float], Value]) -> Identity:
        texts = [f"{symbol(self.column)} = {sum_text(line, self.terms)}" for line in self.weights]
        groups = [str(literal(self.by, group)) for group in self.groups or ()]
        by_group = dict(zip(groups, texts, strict=False))
        rule = (
            IdentityByGroup(by_group, self.by, rounding=self.rounding)
            if self.by
            else Identity(texts[0])
        )
        return rule.but(rounding=self.rounding, slack=self.slack, unless=self.unless)


def least_squares(values: np.ndarray, target: np.ndarray, scale: np.ndarray) -> np.ndarray:
    scaled = values / scale[:, None]
    size = np.linalg.norm(scaled, axis=0) + 1e-300
    return np.linalg.lstsq(scaled / size, target / scale)[0] / size


def round_numbers(weight: float) -> list[float]:
    """The shortest first. A division by 12 is as short as a factor of 12."""
    found = [0.0]
    for digits in range(8) if weight else ():
        found.append(float(f"{weight:.{digits}e}"))
        found += [1 / float(f"{1 / weight:.{digits}e}")] * (digits < 3 and abs(weight) < 1)
    return list(dict.fromkeys(found))


def robust_fit(
    values: np.ndarray, target: np.ndarray, bound: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The weights that most rows keep; each row's error; and the error usual for its size."""
    size = np.abs(values) / (np.abs(values).mean(axis=0) + 1e-300)
    scale = size = 1 + size.sum(axis=1) + np.abs(target) / (np.abs(target).mean() + 1e-300)
    for _ in range(ROUNDS):
        errors = np.abs(target - values @ (weights := least_squares(values, target, scale)))
        usual = np.maximum(np.median(errors / size) * size, bound)
        scale, before = np.hypot(errors, usual), scale
        if (np.abs(scale - before) <= 0.2 * before).all():
            break
    return weights, errors, usual


def fit_weights(values: np.ndarray, target: np.ndarray, bound: np.ndarray) -> np.ndarray:
    """As round as these rows allow."""
    _, errors, usual = robust_fit(values, target, bound)
    # Rounding errors stay within a few times their upper quantiles, if those grow with size or not.
    fits = errors <= 4 * np.maximum(usual, np.quantile(errors, 0.7))
    values, target, usual, bound = values[fits], target[fits], usual[fits], bound[fits]
    weights, is_free = least_squares(values, target, usual), np.ones(values.shape[1], bool)

    def excess(weights: np.ndarray) -> float:
        beyond = np.maximum(np.abs(target - values @ weights) - bound * 1.0001, 0)
        return float(np.square(beyond / usual).sum())

    allowed = 1.3 * excess(weights) + 0.01
    for k in np.argsort(-np.abs(values * weights).sum(axis=0), kind="stable"):
        is_free[k] = False
        for number in round_numbers(float(weights[k])):
            trial = np.where(is_free, 0, weights)
            trial[k] = number
            if is_free.any():
                trial[is_free] = least_squares(values[:, is_free], target - values @ trial, usual)
            if excess(trial) <= allowed:
                weights = trial
                break
    return weights


def differs(cells: Cells, name: str, terms: list[Term], group: np.ndarray) -> bool:
    """Whether the weights of this group of rows fail in the others. It saves a fit for each."""
    values, target = evaluate(terms, cells), cells[name]
    given = np.isfinite(values).all(axis=1) & np.isfinite(target)
    own, others = (evenly(np.flatnonzero(given & rows), FIT_ROWS) for rows in (group, ~group))
    if not len(own) or not len(others):
        return False
    weights = robust_fit(values[own], target[own], finest(cells, name)[own])[0]
    off = np.abs(target - values @ weights) / finest(cells, name)
    return bool((off[others] > NEAR * max(np.quantile(off[own], 0.95), 1)).mean() > 0.02)


def finest(cells: Cells, name: str) -> np.ndarray:
    return cells.columns[name].steps(cells[name]) / 2 + 1e-13 * np.abs(cells[name]) + 1e-30


def fit_identity(cells: Cells, name: str, terms: list[Term], by: str) -> Candidate | None:
    """With the finest rounding that fits, if most rows keep it. `is_strict` asks for more."""
    values, target = evaluate(terms, cells), cells[name]
    given = np.flatnonzero(np.isfinite(values).all(axis=1) & np.isfinite(target))
    group = cells[by][given] if by else np.zeros(len(given))
    bound = finest(cells, name)
    lines, n_left = {}, len(given)
    for value, n_rows in pd.Series(group).value_counts().items():
        rows = evenly(given[group == value], FIT_ROWS)
        if n_rows >= len(terms) + SPARE_ROWS:
            line = fit_weights(values[rows], target[rows], bound[rows])
            errors = np.abs(target[rows] - values[rows] @ line) - bound[rows]
            if np.quantile(errors, 0.7) <= LOOSEST * target[rows].std():
                lines[float(value)] = line  # type: ignore[arg-type]
                continue
        if (n_left := n_left - n_rows) < MOST * len(given):
            return None
    weights = np.array(list(lines.values()))
    if not len(lines) or not np.isfinite(weights).all():
        return None
    is_used = np.asarray(weights.any(axis=0))
    terms, weights = (
        [t for t, used in zip(terms, is_used, strict=True) if used],
        weights[:, is_used],
    )
    if not any(terms):
        return None
    # A weight of its own can fit a term to any few rows.
    n_rows = (values[given][:, is_used] != 0).sum(axis=0)
    if ((n_rows < 2 * SPARE_ROWS) & (np.abs(weights) != 1).any(axis=0)).any():
        return None
    rule = Candidate(name, terms, weights.tolist(), by, list(lines) if by else None)
    if not np.ptp(weights, axis=0).any():
        rule = Candidate(name, terms, weights[:1].tolist())
    for rounding in ROUNDINGS:
        error, bound = rule.but(rounding=rounding).errors(cells)
        off = np.abs(error / bound)[np.isfinite(error)]
        is_near = (np.abs(error / bound) > 1.01) & (np.abs(error / bound) < NEAR)
        is_clear = is_near.sum() <= 1 + NEAR_SHARE[rounding] * len(off)
        # Rounding errs both ways, and seldom leaves the other rows exact.
        if is_near.any() and (off[off < BREAK] < 1e-3).all():
            is_clear |= abs(np.sign(error[is_near]).sum()) > 0.9 * is_near.sum()
            if rounding == RESULT and len(rule.inputs) > 1:
                is_clear = is_clear or are_too_few_for_rounding(rule, cells, is_near)
                is_clear = is_clear and not are_halves(rule, cells.take(np.flatnonzero(is_near)))
                is_clear = is_clear and not are_in_rounded_rows(cells, error, is_near)
        if (off < BREAK).sum() >= MOST * len(given) and is_clear:
            # Where misses thin out slowly, as measurements do, only a wide one is a mistake.
            n_close = ((off > BREAK) & (off < TAIL)).sum()
            is_tail = n_close >= max(5, (off > BREAK).sum() / 3) and (off[off < 1.01] > 1e-3).any()
            return rule.but(rounding=rounding, slack=2 * TAIL if is_tail else BREAK)
    return None


def fewest_misses(n_rows: int) -> float:
    """Rounding gives fewer in 1% of tables."""
    return float(MISSES * n_rows - 2.3 * np.sqrt(MISSES * n_rows * (1 - MISSES)))


def are_in_rounded_rows(cells: Cells, error: np.ndarray, misses: np.ndarray) -> bool:
    """Whether all misses are in one kind of row, and as many as rounding those would give.

    In a short table they are too few to show that as an exception must.
    """
    applies, n_misses = np.isfinite(error), misses.sum()
    if abs(np.sign(error[misses]).sum()) == n_misses > 2 * SPARE_ROWS:
        return False
    for name in cells.named(NUMBER, CATEGORY):
        values, is_number = cells[name][applies], not cells.columns[name].is_text
        distinct, counts = np.unique(values, return_counts=True)
        usual = distinct[counts.argmax()]
        # Chance puts one or two in some category, so for them only a discount or the like counts.
        kinds = [~np.isclose(values, usual, 0, 0, True)] * bool(is_number or n_misses > 2)
        kinds += [values == cells[name][misses][0]] * bool(n_misses > 2)
        for rows in kinds:
            is_minority = rows.mean() <= 0.5 and n_misses >= fewest_misses(rows.sum())
            if is_minority and rows[misses[applies]].all():
                return True
    return False


def are_too_few_for_rounding(rule: Candidate, cells: Cells, misses: np.ndarray) -> bool:
    """Of misses in the last digit. Nor may they gather in some rows, such as discounted ones."""
    n_terms = (evaluate(rule.terms, cells) != 0).sum(axis=1)
    rows = np.flatnonzero(rule.test(cells)[0] & (n_terms >= min(len(rule.terms), 2)))
    if misses.sum() >= fewest_misses(len(rows)):
        return False
    about = misses[rows], np.ones(len(rows)), misses.sum() / len(rows)
    return not any(
        any(conditions(cells[name][rows], *about, cells.columns[name].is_text, False, MISSES / 2))
        for name in cells.named(NUMBER, CATEGORY)
    )


def are_halves(rule: Candidate, misses: Cells) -> bool:
    """A rate that gives half a cent may be rounded up in a tax, and down in its total."""
    for a, b in permutations([rule.column, *rule.inputs], 2):
        exact = np.round(misses[a] / misses[b], 3) * misses[b] / misses.columns[a].steps(misses[a])
        if np.isclose(exact % 1, 0.5, atol=1e-4).mean() > 0.5:
            return True
    return False


def is_plain(rule: Candidate, cells: Cells) -> bool:
    """Whether the rows that keep it leave no doubt, however many others break it."""
    keeps = np.not_equal(*rule.test(cells))
    is_round = all(
        min(n_digits(w), n_digits(1 / w)) <= ROUND_DIGITS for w in np.ravel(rule.weights) if w
    )
    n_full = np.sort((evaluate(rule.terms, cells)[keeps] != 0).sum(axis=0))
    is_tested = (n_full[-2:] >= MIN_ROWS).all() and len(
        np.unique(cells[rule.column][keeps])
    ) >= MIN_ROWS
    is_copy = len(rule.inputs) == 1 and (np.abs(rule.weights) == 1).any()
    is_exact = rule.rounding != ALL and rule.slack == BREAK
    return bool(is_exact and is_round and is_tested and not is_copy)


def is_strict(rule: Candidate, cells: Cells, allowed: Allowance) -> bool:
    """Whether few rows break it, and neither chance nor a good approximation explains that."""
    applies, breaks = rule.test(cells)
    if applies.sum() < MIN_ROWS or breaks.sum() > allowed.breaks(applies.sum(), A_FIFTH + 0.02):
        return False
    if breaks.sum() > allowed.breaks(applies.sum(), 0.03) and not is_plain(rule, cells):
        return False
    error, bound = (part[applies] for part in rule.errors(cells))
    target, breaks = cells[rule.column][applies], breaks[applies]
    group = cells[rule.by][applies] if rule.by else np.zeros(len(target))
    spread = np.zeros(len(target))
    for value in np.unique(group):
        spread[group == value] = np.abs(target[group == value] - np.median(target[group == value]))
    # Only rows that differ from the usual value put it to the test.
    differs = spread > bound
    if (differs & ~breaks).sum() < max(MIN_ROWS / 2, MOST * differs.sum()):
        return False
    if len(np.unique(target)) < FEW_VALUES and breaks.any():
        return False
    flags = [name for name in rule.inputs if len(cells.columns[name].choices) == 2]
    if breaks.any() and any(sum(name in term for term in rule.terms) > 1 for name in flags):
        return False  # It picks one column or another, and there may be a third case.
    is_copy = len(rule.inputs) == 1 and rule.weights == [[1]]
    if is_copy and breaks.sum() > allowed.breaks(len(target)):
        return False  # Two columns that are often equal need not be.
    is_date = [any(cells.columns[name].kind == DATE for name in term) for term in rule.terms]
    gives_date = cells.columns[rule.column].kind == DATE
    if not np.allclose(np.array(rule.weights) @ is_date, gives_date):
        return False
    sizes = max(({abs(w) for w in line} - {0, 1} for line in rule.weights), key=len)
    n_odd = sum(min(n_digits(w), n_digits(1 / w)) > ROUND_DIGITS for w in sizes)
    if (np.abs(error) <= 1e-3 * bound)[~breaks].all():
        return n_odd <= 2
    # Enough weights and powers come near any smooth curve.
    powers = {pair for term in rule.terms for pair in term.items()}
    is_linear = all(list(term.values()) in ([], [1]) for term in rule.terms)
    if len(powers) > len(rule.inputs) or (len(sizes) > MAX_WEIGHTS and not is_linear):
        return False
    is_sharp = np.median((spread / bound)[differs]) >= SHARP * max(1, len(sizes) - 1) * 3**n_odd
    return is_sharp and not gives_date and n_odd <= 1 + (len(rule.inputs) == 1)
