"""Sections 3.7 and 4.1: a GP run. Every run of the study is trained and swept here."""

import time
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ocgp.gp import OneClassGP
from ocgp.gp.parameters import switches
from ocgp.gp.post_processing import Ensemble, fence_around, participants, votes_required
from ocgp.study.metrics import auroc
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions

COURSE_STEP = 20  # After so many blocks, a run's course keeps one block in so many.


class Trained(NamedTuple):
    model: OneClassGP  # with its whole archive: no FPR filter applies yet
    seconds: float
    course: pd.DataFrame


class Run(NamedTuple):
    ensemble: Ensemble
    votes: np.ndarray  # on all held-out rows
    points: dict[str, np.ndarray]  # on the split's own test set, as are the summary's figures
    summary: dict[str, Any]

    @property
    def scores(self) -> np.ndarray:
        """As a decision function: above 0 for the rows with the votes chosen in training."""
        return self.votes - self.summary["min_votes"] + 0.5


def compile_engine() -> None:
    """Fill numba's disk cache, so that the jobs that follow only load it."""
    model = OneClassGP(3, 2, 50, 0, max_fpr=1, reading=["refit_gaussian"])
    model.fit(np.eye(8)).votes(np.eye(8))


@dataclass
class Experiment:
    """The GP on one split of one data set, under one reading."""

    reading: Assumptions
    problem: Problem
    gp: dict[str, Any]  # Table 2

    @cached_property
    def scaled(self) -> Problem:
        return self.problem.scaled(self.reading["scaling"])

    @cached_property
    def outliers(self) -> np.ndarray:
        """Laid out as the engine reads them, once for all seeds."""
        return np.asfortranarray(self.scaled.outliers, np.float32)

    def train(self, seed: int) -> Trained:
        """Steps 2 to 4 of Figure 1."""
        split = self.scaled.split
        start = time.perf_counter()
        targets = split.targets
        parameters: dict[str, Any] = self.reading.parameters(self.gp) | {"max_fpr": 1}
        if "ordered_partitions" in parameters["reading"]:  # A split holds them shuffled.
            targets = targets[split.file_order[: len(targets)].argsort()]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "No program passed")  # The run's summary says so.
            model = OneClassGP(**parameters, random_state=seed)
            course = model.fit_course(split.named(targets), outliers=self.outliers)
        kept = (course["block"] <= COURSE_STEP) | (course["block"] % COURSE_STEP == 0)
        return Trained(model, time.perf_counter() - start, course[kept])

    def sweep_votes(self, trained: Trained) -> Run:
        """Step 5, and the test at each number of votes."""
        return next(self.sweep_under([self.reading], trained))

    def sweep_under(self, readings: Iterable[Assumptions], trained: Trained) -> Iterator[Run]:
        """The same under readings that differ from the experiment's only in post-processing."""
        model = trained.model
        runs = {}
        for reading in readings:
            parameters = reading.parameters(self.gp)
            switched = switches(parameters["reading"])
            voters = tuple(participants(model.archive_, parameters["max_fpr"], switched))
            if voters not in runs:
                runs[voters] = self.test(Ensemble(voters, model.n_registers, switched), trained)
            yield runs[voters]

    def test(self, ensemble: Ensemble, trained: Trained) -> Run:
        split = self.scaled.split
        voters = ensemble.programs
        on_outliers = ensemble.votes(self.outliers)
        required = votes_required(ensemble.votes(split.targets), on_outliers)
        votes = ensemble.votes(split.held_out, fence_around(split.targets))
        on_test = votes[: len(split.test)]
        points = operating_points(on_test, split.is_target)
        chosen = min(required, len(points["setting"])) - 1
        accuracy = points["accuracy"]
        summary = {
            "participants": len(voters),
            "seconds": trained.seconds,
            "capacity": trained.model.n_archives * trained.model.archive_size,
            "min_votes": required,
            "accuracy_one_vote": accuracy[0],
            "accuracy_trained": accuracy[chosen],
            "accuracy_best": accuracy.max(),
            "degenerate": not on_test.any(),
            "dr_trained": points["dr"][chosen],
            "fpr_trained": points["fpr"][chosen],
            "artificial_fpr": np.mean(on_outliers >= required),
            "auroc": auroc(on_test, split.is_target),
            "flat_share": np.mean([p.deviation == 0 for p in voters]) if voters else np.nan,
            "no_better": accuracy.max() <= accuracy[-1],  # than rejecting every row
        }
        return Run(ensemble, votes, points, summary)


def operating_points(votes: np.ndarray, is_target: np.ndarray) -> dict[str, np.ndarray]:
    """A point for each number of votes, up to the first that no row reaches."""
    required = np.arange(1, votes.max() + 2)
    accepted = votes >= required[:, None]
    return {
        "setting": required,
        "dr": accepted[:, is_target].mean(axis=1),
        "fpr": accepted[:, ~is_target].mean(axis=1),
        "accuracy": (accepted == is_target).mean(axis=1),
    }


def tabulate(runs: dict[int, Run]) -> dict[str, pd.DataFrame]:
    """The operating points of each seed's run, and a row for each run."""
    parts = [r.points | {"seed": np.full_like(r.points["setting"], s)} for s, r in runs.items()]
    points = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return {
        "points": pd.DataFrame(points | {"method": "gp", "status": "ok"}),
        "runs": pd.DataFrame([{"seed": seed, **run.summary} for seed, run in runs.items()]),
    }
