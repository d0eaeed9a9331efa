"""Test sets of Table 1's size, drawn from a split's held-out rows. They need no further fit.

Each has the split's held-out targets, and any quarter of the other class. They share rows and
fits, so they give a share and a spread, but are no independent cases for an interval.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ocgp.study.data.splits import Split, stream
from ocgp.study.jobs.tables import place, read
from ocgp.study.judging.bootstrap import Scored


def draw_test_sets(split: Split, n: int, *seeds: int) -> np.ndarray:
    """A line for each test set, over the held-out rows: 1 for a target, -1 for another, or 0.

    The first is the split's own.
    """
    own = np.append(np.where(split.is_target, 1, -1), np.zeros(len(split.rest), int))
    sets, others = np.tile(own, (n, 1)), ~split.labels
    sets[1:, others] = stream("test sets", *seeds).permuted(sets[1:, others], axis=1)
    return sets


def shuffled(sets: np.ndarray, *seeds: int) -> np.ndarray:
    """The same rows in each test set, with their labels dealt out afresh."""
    dealt, inside = sets.copy(), sets != 0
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
        hits, false = self.counts(sets > 0), self.counts(sets < 0)
        n_targets, n_others = (sets[0] > 0).sum(), (sets[0] < 0).sum()
        if self.swept:
            hits[(self.setting > 1) & (np.roll(hits + false, 1, axis=1) == 0)] = np.nan
        accuracy = (hits + n_others - false) / (n_targets + n_others)
        return {"dr": hits / n_targets, "fpr": false / n_others, "accuracy": accuracy}

    def points(self, sets: np.ndarray) -> pd.DataFrame:
        rates = self.rates(sets)
        test_set, look = taken = np.nonzero(~np.isnan(rates["accuracy"]))
        keys = {"test_set": test_set, "seed": self.seed[look], "setting": self.setting[look]}
        return pd.DataFrame(keys | {name: values[taken] for name, values in rates.items()})


class Stored(NamedTuple):
    """What the paper's experiment left in a split's folder."""

    dataset: str
    number: int
    split: Split
    votes: np.ndarray  # a line for each seed
    runs: pd.DataFrame
    looks: dict[str, Looks]  # of each method

    @classmethod
    def beside(cls, votes_file: str) -> "Stored":
        folder, votes = Path(votes_file).parent, np.load(votes_file)["votes"]
        scores = np.load(folder / "scaled_svm_scores.npy")
        fitted = read(folder / "scaled_svm_points.csv").dropna(subset="accuracy")
        looks = {"gp": Looks.of_votes(votes)} | {
            str(method): Looks.of_scores(own["setting"].to_numpy(), scores[own.index])
            for method, own in fitted.groupby("method", sort=False)
        }
        split, runs = Split.load(folder / "split.npz"), read(folder / "gp_runs.csv")
        return cls(*place(votes_file), split, votes, runs, looks)

    def scored(self) -> list[Scored]:
        """Each GP run, with the votes that it chose in training."""
        scores = self.votes - self.runs[["min_votes"]].to_numpy() + 0.5
        return [Scored(self.number, self.split.rows, self.split.labels, own) for own in scores]


def with_test_sets(
    stored: list[Stored], n: int, split_seed: int
) -> Iterator[tuple[Stored, np.ndarray]]:
    """Each split with its part of about `n` test sets for its data set."""
    each = max(1, n // len({one.number for one in stored}))
    for one in stored:
        yield one, draw_test_sets(one.split, each, split_seed, one.number)
