"""AUROCs and rates on all held-out rows, with a bootstrap over rows and seeds."""

from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ocgp.study.data.splits import stream

DRAWS = 1000
MATCHED = {"fpr_at_dr_50": 0.5, "fpr_at_dr_90": 0.9}
MEASURES = ["auroc", "balanced_accuracy", "dr", "fpr", *MATCHED]
Name = TypeVar("Name", bound=Hashable)


class Scored(NamedTuple):
    """One fit of a method, on a split's held-out rows. It accepts a row with a score from 0 up."""

    split: int
    rows: np.ndarray
    is_target: np.ndarray
    scores: np.ndarray


@np.errstate(divide="ignore", invalid="ignore")  # A draw may miss all of a tiny split's targets.
def measures(fit: Scored, weights: np.ndarray) -> np.ndarray:
    """Each of `MEASURES`, for each column of weights on the fit's rows."""
    levels, level = np.unique(-fit.scores, return_inverse=True)
    place = (level + 1, np.arange(len(level)))
    shape = (len(levels) + 1, len(level))

    def accepted(in_class: np.ndarray) -> np.ndarray:
        """The share of a class that each threshold accepts."""
        counts = (csr_array((in_class.astype(int), place), shape) @ weights).cumsum(axis=0)
        return counts / counts[-1]

    dr = accepted(fit.is_target)
    fpr = accepted(~fit.is_target)
    area = (np.diff(fpr, axis=0) * (dr[1:] + dr[:-1]) / 2).sum(axis=0)
    own = np.sum(levels <= 0)
    columns = np.arange(dr.shape[1])
    matched = []
    for wanted in MATCHED.values():  # Between two thresholds, a mix of both gives the wanted DR.
        after = (dr >= wanted).argmax(axis=0)
        d0, d1 = dr[[after - 1, after], columns]
        f0, f1 = fpr[[after - 1, after], columns]
        matched.append(f0 + (f1 - f0) * (wanted - d0) / (d1 - d0))
    return np.array([area, (dr[own] + 1 - fpr[own]) / 2, dr[own], fpr[own], *matched])


def measured(fit: Scored) -> dict[str, float]:
    return dict(zip(MEASURES, measures(fit, np.ones((len(fit.rows), 1), int))[:, 0], strict=True))


def counts(n: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """How often each of `n` things is in each draw. The first column is the sample itself."""
    drawn = [np.bincount(rng.integers(n, size=size), minlength=n) for _ in range(DRAWS)]
    return np.array([np.ones(n), *drawn], np.int16).T


def fit_weights(splits: list[int], rng: np.random.Generator | None) -> np.ndarray:
    """Each fit's weight in each draw. Seeds are drawn within a split, unless one has only one."""
    _, split, n_seeds = np.unique(splits, return_inverse=True, return_counts=True)
    weights = np.ones((len(split), DRAWS + 1)) / n_seeds[split, None]
    if n_seeds.min() > 1:
        groups = split
    else:
        groups = np.zeros_like(split)
    for group in np.unique(groups):
        n = np.sum(groups == group)
        if rng and n > 1:
            drawn = counts(n, n - 1, rng)  # A draw of all n would understate a small n's variance.
            weights[groups == group] *= n * drawn / drawn.sum(axis=0)
    return weights


def row_weights(fits: Iterable[Scored]) -> tuple[np.ndarray, np.ndarray]:
    """The rows that some fit holds out, and their weights in each draw, which keeps the classes."""
    splits = {fit.split: fit for fit in fits}.values()
    rows, first = np.unique(np.concatenate([fit.rows for fit in splits]), return_index=True)
    is_target = np.concatenate([fit.is_target for fit in splits])[first]
    weights = np.empty((len(rows), DRAWS + 1), np.int16)
    rng = stream("bootstrap")
    for own in (is_target, ~is_target):
        weights[own] = counts(own.sum(), own.sum(), rng)
    return rows, weights


def draws(
    methods: Mapping[Name, Sequence[Scored]], redraw: Container[Name]
) -> dict[Name, np.ndarray]:
    """For each method, its mean of each of `MEASURES` in each draw. Each split counts alike.

    All methods get the same draws of the rows. For those in `redraw`, whose fits depend on a seed,
    the fits are drawn too.
    """
    rows, weights = row_weights(fit for fits in methods.values() for fit in fits)
    means = {}
    for name, fits in methods.items():
        found = np.array([measures(fit, weights[rows.searchsorted(fit.rows)]) for fit in fits])
        rng = stream(str(name)) if name in redraw else None
        drawn = fit_weights([fit.split for fit in fits], rng)
        share = drawn[:, None] * ~np.isnan(found)
        means[name] = (np.nan_to_num(found) * share).sum(axis=0) / share.sum(axis=0)
    return means


def bounds(values: np.ndarray) -> tuple[float, float, float]:
    """The sample's own value, and the middle 95% of the draws'."""
    low, high = np.nanquantile(values[1:], [0.025, 0.975])
    return values[0], low, high


def summarise(means: Mapping[Name, np.ndarray], pairs: Iterable[tuple[Name, Name]]) -> pd.DataFrame:
    """Means with 95% intervals: of each `method`, and of its difference `against` another."""
    values: list[tuple] = [(name, "", own) for name, own in means.items()]
    values += [(name, other, means[name] - means[other]) for name, other in dict.fromkeys(pairs)]
    table = [
        (name, other, measure, *bounds(drawn))
        for name, other, own in values
        for measure, drawn in zip(MEASURES, own, strict=True)
    ]
    columns = ["method", "against", "measure", "mean", "low", "high"]
    return pd.DataFrame(table, columns=columns).round(5)


def intervals(
    methods: Mapping[Name, Sequence[Scored]],
    pairs: Iterable[tuple[Name, Name]],
    redraw: Container[Name],
) -> pd.DataFrame:
    return summarise(draws(methods, redraw), pairs)
