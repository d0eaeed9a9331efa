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
from ocgp.study.replication.readings import Reading


class Trained(NamedTuple):
    model: OneClassGP  # with its whole archive: no FPR filter applies yet
    seconds: float


class Run(NamedTuple):
    votes: np.ndarray  # on the test rows
    points: dict[str, np.ndarray]
    summary: dict[str, Any]


def compile_engine() -> None:
    """Fill numba's disk cache, so that the jobs that follow only load it."""
    OneClassGP(n_blocks=3, n_outliers=50, max_fpr=1, random_state=0).fit(np.eye(8)).votes(np.eye(8))


@dataclass
class Experiment:
    """The GP on one split of one data set, under one reading."""

    reading: Reading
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
        split, start = self.scaled.split, time.perf_counter()
        targets = split.targets
        parameters: dict[str, Any] = self.reading.parameters(self.gp) | {"max_fpr": 1}
        if "ordered_partitions" in parameters["reading"]:  # A split holds them shuffled.
            targets = targets[split.file_order[: len(targets)].argsort()]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "No program passed")  # The run's summary says so.
            model = OneClassGP(**parameters, random_state=seed)
            model.fit(split.named(targets), outliers=self.outliers)
        return Trained(model, time.perf_counter() - start)

    def sweep_votes(self, trained: Trained) -> Run:
        """Step 5, and the test at each number of votes."""
        return next(self.sweep_under([self.reading], trained))

    def sweep_under(self, readings: Iterable[Reading], trained: Trained) -> Iterator[Run]:
        """The same under readings that differ from the experiment's only in post-processing."""
        model, runs = trained.model, {}
        for reading in readings:
            parameters = reading.parameters(self.gp)
            switched = switches(parameters["reading"])
            voters = tuple(participants(model.archive_, parameters["max_fpr"], switched))
            if voters not in runs:
                runs[voters] = self.test(Ensemble(voters, model.n_registers, switched), trained)
            yield runs[voters]

    def test(self, ensemble: Ensemble, trained: Trained) -> Run:
        split, voters = self.scaled.split, ensemble.programs
        on_outliers = ensemble.votes(self.outliers)
        required = votes_required(ensemble.votes(split.targets), on_outliers)
        votes = ensemble.votes(split.test, fence_around(split.targets))
        points = operating_points(votes, split.is_target)
        chosen, accuracy = min(required, len(points["setting"])) - 1, points["accuracy"]
        summary = {
            "participants": len(voters),
            "seconds": trained.seconds,
            "capacity": trained.model.n_archives * trained.model.archive_size,
            "min_votes": required,
            "accuracy_one_vote": accuracy[0],
            "accuracy_trained": accuracy[chosen],
            "accuracy_best": accuracy.max(),
            "degenerate": not votes.any(),
            "dr_trained": points["dr"][chosen],
            "fpr_trained": points["fpr"][chosen],
            "artificial_fpr": np.mean(on_outliers >= required),
            "auroc": auroc(votes, split.is_target),
            "flat_share": np.mean([p.deviation == 0 for p in voters]) if voters else np.nan,
            "no_better": accuracy.max() <= accuracy[-1],  # than rejecting every row
            "auroc_graded": auroc(graded(ensemble, split.test), split.is_target),
        }
        return Run(votes, points, summary)


@np.errstate(all="ignore")
def graded(ensemble: Ensemble, X: np.ndarray) -> np.ndarray:
    """In place of its vote, each program gives 1 at its band's middle and 1/2 at its ends."""
    low, high = ensemble.bands().astype(float).T[:, :, None]
    away = ensemble.outputs(X) - (low + high) / 2
    grades = np.where(away == 0, 1, 1 / (1 + np.square(away / ((high - low) / 2))))
    return np.nansum(grades * (low <= high), axis=0)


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


def sweep(votes: np.ndarray, is_target: np.ndarray) -> pd.DataFrame:
    """`operating_points` as a table."""
    return pd.DataFrame(operating_points(votes, is_target))


def tabulate(runs: dict[int, Run]) -> dict[str, pd.DataFrame]:
    """The operating points of each seed's run, and a row for each run."""
    parts = [r.points | {"seed": np.full_like(r.points["setting"], s)} for s, r in runs.items()]
    points = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return {
        "points": pd.DataFrame(points | {"method": "gp", "status": "ok"}),
        "runs": pd.DataFrame([{"seed": seed, **run.summary} for seed, run in runs.items()]),
    }
