"""The fair comparison: one model for each method and split, chosen without test labels."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ocgp.study.jobs.job import log
from ocgp.study.metrics import quality
from ocgp.study.replication.archives import Runs
from ocgp.study.replication.baselines import SVMs, converged
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Reading, RunName
from ocgp.study.rivals import REJECTED, RIVALS, ROSTER, baseline

# Around raw features the ball is far too wide in the narrow columns to teach the binary SVM much.
TIGHT_BALL = Reading({"scaling": "symmetric"})
Decision = tuple[str, np.ndarray, bool]  # a method, its decisions, and whether its solver converged


class Comparison(NamedTuple):
    runs: Runs  # for each split, the main reading's run and then the second reading's
    nu_step: float | None
    k: int  # neighbours of the weighted SVM
    baselines: dict[str, dict[str, Any]]

    def gp(self, method: str, name: RunName) -> Decision:
        run = self.runs.sweep_votes([name])[name]
        return method, run.votes - run.summary["min_votes"] + 0.5, True

    def svm(self, method: str, kind: str, reading: Reading, problem: Problem) -> Decision:
        svms = SVMs.under(reading, problem)
        grid = svms.binary_nus(self.nu_step)
        model = svms.fit(kind, grid[len(grid) // 2] if kind == "nusvm" else REJECTED, self.k)
        return method, model.decision_function(svms.problem.split.test), converged(model)

    def rows(self, first: RunName, second: RunName) -> Iterator[dict[str, Any]]:
        """Every reading poses its own problem, but all have the same rows on each side."""
        dataset, split = first.dataset, first.split
        table, experiment = self.runs.tables[dataset], self.runs.experiment(first)
        reading, main = experiment.reading, experiment.problem
        tight = Problem.pose(TIGHT_BALL, table, self.runs.settings[dataset], split)
        others = {name: ROSTER[name] for name in ("iforest", "knn", "formula")}
        others["no_programs"] = RIVALS["no_programs"]
        others |= {name: baseline(name, spec) for name, spec in self.baselines.items()}
        train, test = main.split.train, main.split.test
        overlap = len(test) / (len(table) - len(test))  # Capped splits hardly share a row.
        for method, decisions, done in [
            self.gp("gp", first),
            self.gp("gp_companion", second),
            self.svm("ocsvm", "ocsvm", reading, main),
            self.svm("nusvm", "nusvm", reading, main),
            self.svm("nusvm_scaled", "nusvm", TIGHT_BALL, tight),
            self.svm("wocsvm", "wocsvm", reading, main),
            *((name, other.decisions(train, test, split), True) for name, other in others.items()),
        ]:
            measures = quality(decisions, main.split.is_target)
            log.info("Split %d, %s: AUROC %.3f", split, method, measures["auroc"])
            key = {"dataset": dataset, "method": method, "split": split}
            yield key | measures | {"converged": done, "overlap": overlap}

    def compare(self) -> pd.DataFrame:
        pairs = zip(self.runs.names[::2], self.runs.names[1::2], strict=True)
        return pd.DataFrame(row for pair in pairs for row in self.rows(*pair))
