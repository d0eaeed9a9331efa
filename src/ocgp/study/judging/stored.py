"""What the paper's experiment left on each split. A rule names each file that is read here."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ocgp.study.data.splits import Split
from ocgp.study.jobs.tables import place, read
from ocgp.study.judging.bootstrap import Scored
from ocgp.study.judging.held_out import Looks


class Stored(NamedTuple):
    """The GP's runs on one split."""

    reading: str
    dataset: str
    number: int
    split: Split
    votes: np.ndarray  # on the held-out rows, with a line for each seed
    programs: list[list[list[int]]]  # for each seed, each participant's instructions
    runs: pd.DataFrame

    def scored(self) -> list[Scored]:
        """Each run, with the votes that it chose in training."""
        scores = self.votes - self.runs[["min_votes"]].to_numpy() + 0.5
        return [Scored(self.number, self.split.rows, self.split.labels, own) for own in scores]


def read_stored(splits: Iterable[str], votes: Iterable[str], runs: Iterable[str]) -> list[Stored]:
    """From each split's split.npz, votes.npz and gp_runs.csv."""
    found = []
    for split_file, votes_file, runs_file in zip(splits, votes, runs, strict=True):
        dataset, number = place(split_file)
        with np.load(votes_file) as saved:
            one = Stored(
                reading=str(saved["reading"]),
                dataset=dataset,
                number=number,
                split=Split.load(split_file),
                votes=saved["votes"],
                programs=json.loads(saved["programs"].item()),
                runs=read(runs_file),
            )
        found.append(one)
    return found


def read_svm_looks(points_file: str, scores_file: str) -> dict[str, Looks]:
    """Each SVM's operating points on one split, less those that could not be fitted."""
    scores = np.load(scores_file)
    fitted = read(points_file).dropna(subset="accuracy")
    return {
        str(method): Looks.of_scores(own["setting"].to_numpy(), scores[own.index])
        for method, own in fitted.groupby("method", sort=False)
    }
