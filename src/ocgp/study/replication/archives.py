"""Runs by name: train some into a file, and sweep their votes from there."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from ocgp.study.jobs.job import log
from ocgp.study.jobs.tables import problem_tables
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Reading, RunName
from ocgp.study.replication.runs import Experiment, Run, Trained, compile_engine


@dataclass
class Runs:
    """What the names of some runs stand for. A rule's `params.runs` holds it as plain values."""

    names: list[RunName]
    readings: dict[str, Reading]
    settings: dict[str, dict[str, Any]]  # of each data set
    tables: dict[str, pd.DataFrame]
    problem: Problem | None = None  # if earlier rules posed it, for runs that are all on one split
    trained: dict[RunName, Trained] = field(default_factory=dict)
    last: tuple[tuple, Experiment] | None = None  # One is kept, since its outliers take room.

    @classmethod
    def of(cls, job: Any) -> "Runs":
        """From a job's inputs: `split` and `outliers`, or else `tables`; and any `archives`."""
        given, files = job.params.runs, job.input
        readings = {name: Reading(**fields) for name, fields in given["readings"].items()}
        tables = problem_tables(files.get("tables", []), given["settings"])
        problem = Problem.load(files.split, files.outliers) if files.get("split") else None
        names = [RunName(*name) for name in given["names"]]
        runs = cls(names, readings, given["settings"], tables, problem)
        for path in files.get("archives", []):
            runs.trained |= pickle.loads(Path(path).read_bytes())
        return runs

    def experiment(self, name: RunName) -> Experiment:
        if not self.last or self.last[0] != name[:3]:
            reading, own = self.readings[name.reading], self.settings[name.dataset]
            table = self.tables.get(name.dataset)
            problem = self.problem or Problem.pose(reading, table, own, name.split)
            self.last = name[:3], Experiment(reading, problem, own["gp"])
        return self.last[1]

    def train(self, path: str | Path) -> None:
        """Into a file that only a later job of the same workflow reads."""
        compile_engine()  # So that the first run's time holds no loading.
        for name in self.names:
            self.trained[name] = self.experiment(name).train(name.seed)
            log.info("%s took %.2f s", name, self.trained[name].seconds)
        Path(path).write_bytes(pickle.dumps(self.trained))

    def sweep_votes(self, names: Iterable[RunName] | None = None) -> dict[RunName, Run]:
        ordered = sorted(self.names if names is None else names)  # Each problem is posed once.
        return {name: self.experiment(name).sweep_votes(self.trained[name]) for name in ordered}
