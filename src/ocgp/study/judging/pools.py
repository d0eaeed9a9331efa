"""The AUROC of runs whose votes are added up, with its uncertainty over rows and seeds."""

import numpy as np

from ocgp.study.judging.bootstrap import DRAWS

SEED_DRAWS = 50  # on each split; a draw of the rows takes one of them at random


def pooled(votes: np.ndarray, size: int) -> np.ndarray:
    """The sums of successive groups of `size` runs. Runs that are left over join no pool."""
    n_pools = len(votes) // size
    return votes[: n_pools * size].reshape(n_pools, size, -1).sum(axis=1)


def mean_auroc(pools: np.ndarray, is_target: np.ndarray) -> float:
    """Over lines of votes. They are whole numbers, so counting takes the place of sorting."""
    n_levels = pools.max() + 1
    places = pools + n_levels * np.arange(len(pools))[:, None]
    others = np.bincount(places[:, ~is_target].ravel(), minlength=n_levels * len(pools))
    others = others.reshape(len(pools), n_levels)
    beaten = others.cumsum(axis=1) - others / 2  # A tie counts half.
    return float(beaten.ravel()[places[:, is_target]].mean() / np.sum(~is_target))


@np.errstate(divide="ignore", invalid="ignore")  # A draw may miss all of a tiny split's targets.
def over_rows(pools: np.ndarray, is_target: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The lines' mean AUROC, for each column of weights on the rows."""
    targets = pools[:, is_target, None]
    others = pools[:, None, ~is_target]
    # Whole numbers are exact in any BLAS.
    twice_beaten = ((targets > others).sum(axis=0) + (targets >= others).sum(axis=0)).astype(float)
    on_targets = weights[is_target].astype(float)
    on_others = weights[~is_target].astype(float)
    n_pairs = len(pools) * on_targets.sum(axis=0) * on_others.sum(axis=0)
    return (on_targets * (twice_beaten @ on_others)).sum(axis=0) / (2 * n_pairs)


def over_seeds(
    votes: np.ndarray, size: int, is_target: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """For each draw, how far other seeds move the mean AUROC. The first, the sample, has 0.

    A seed that is drawn twice weakens its pool, so only the draws' spread counts, not their mean.
    """
    seeds = rng.integers(len(votes), size=(SEED_DRAWS, len(votes)))
    found = np.array([mean_auroc(pooled(votes[own], size), is_target) for own in seeds])
    return np.append(0, rng.choice(found - found.mean(), DRAWS))
