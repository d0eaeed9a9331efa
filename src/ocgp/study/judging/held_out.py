"""Test sets of Table 1's size, drawn from a split's held-out rows. They need no further fit.

Each has the split's held-out targets, and any quarter of the other class. They share rows and
fits, so they give a share and a spread, but are no independent cases for an interval.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ocgp.study.data.splits import Split, stream


def draw_test_sets(split: Split, n: int, *seeds: int) -> np.ndarray:
    """A line for each test set, over the held-out rows: 1 for a target, -1 for another, or 0.

    The first is the split's own.
    """
    own = np.append(np.where(split.is_target, 1, -1), np.zeros(len(split.rest), int))
    sets = np.tile(own, (n, 1))
    others = ~split.labels
    sets[1:, others] = stream("test sets", *seeds).permuted(sets[1:, others], axis=1)
    return sets


def shuffled(sets: np.ndarray, *seeds: int) -> np.ndarray:
    """The same rows in each test set, with their labels dealt out afresh."""
    dealt = sets.copy()
    inside = sets != 0
    labels = sets[inside].reshape(len(sets), -1)
    dealt[inside] = stream("shuffle", *seeds).permuted(labels, axis=1).ravel()
    return dealt


class Looks(NamedTuple):
    """A method's operating points. Each that is computed on a test set is a look at it."""

    seed: np.ndarray
    setting: np.ndarray  # votes required, or ν
    accepted: np.ndarray  # a line for each look, over the held-out rows
    swept: bool = False  # A sweep of votes ends at the first count that no test row reaches.

    @classmethod
    def of_votes(cls, votes: np.ndarray) -> "Looks":
        """From a line of votes for each seed."""
        pairs = [(seed, n) for seed, run in enumerate(votes) for n in range(1, run.max() + 2)]
        seed, required = np.transpose(pairs)
        return cls(seed, required, votes[seed] >= required[:, None], swept=True)

    @classmethod
    def of_scores(cls, setting: np.ndarray, scores: np.ndarray) -> "Looks":
        return cls(np.zeros(len(scores), int), setting, scores >= 0)

    def counts(self, rows: np.ndarray) -> np.ndarray:
        """How many of each line's rows each look accepts. Whole numbers are exact in any BLAS."""
        return (rows.astype(np.float32) @ self.accepted.T.astype(np.float32)).astype(float)

    def rates(self, sets: np.ndarray) -> dict[str, np.ndarray]:
        """Equation 7 and the accuracy, by test set and look. A look that is not taken is NaN."""
        hits = self.counts(sets > 0)
        false = self.counts(sets < 0)
        n_targets = (sets[0] > 0).sum()
        n_others = (sets[0] < 0).sum()
        if self.swept:
            hits[(self.setting > 1) & (np.roll(hits + false, 1, axis=1) == 0)] = np.nan
        accuracy = (hits + n_others - false) / (n_targets + n_others)
        return {"dr": hits / n_targets, "fpr": false / n_others, "accuracy": accuracy}

    def points(self, sets: np.ndarray) -> pd.DataFrame:
        rates = self.rates(sets)
        test_set, look = taken = np.nonzero(~np.isnan(rates["accuracy"]))
        keys = {"test_set": test_set, "seed": self.seed[look], "setting": self.setting[look]}
        return pd.DataFrame(keys | {name: values[taken] for name, values in rates.items()})


def draw_share(split: Split, n: int, n_splits: int, split_seed: int, number: int) -> np.ndarray:
    """One split's part of about `n` test sets for its data set."""
    return draw_test_sets(split, max(1, n // n_splits), split_seed, number)
