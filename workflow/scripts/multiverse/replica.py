"""One replica: the paper's experiment as another reader would have run it, and our controls."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import pandas as pd

from ocgp.study.jobs.job import log
from ocgp.study.replication.baselines import sweep_svms
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.replication.runs import Experiment, tabulate
from ocgp.study.rivals import rival_aurocs


def run_seeds(
    experiment: Experiment, ways: list[Assumptions], n_seeds: int
) -> list[dict[str, pd.DataFrame]]:
    """The points and runs of each way to post-process. They share their fits."""
    by_seed = [experiment.sweep_under(ways, experiment.train(seed)) for seed in range(n_seeds)]
    return [tabulate(dict(enumerate(runs))) for runs in zip(*by_seed, strict=True)]


def run_replica(
    ways: list[Assumptions],
    split: int,
    tables: dict[str, pd.DataFrame],
    settings: dict[str, dict[str, Any]],
    svm: dict[str, Any],
    degenerate_seeds: int,
) -> dict[str, pd.DataFrame]:
    """Its tables, in which `way` numbers the readings. `degenerate_seeds` adds the controls."""
    reading = ways[0]
    parts = defaultdict[str, list[pd.DataFrame]](list)
    for name, table in tables.items():
        own = settings[name]
        problem = Problem.pose(reading, table, own, split)
        svm_points, _ = sweep_svms(reading, problem, svm, own["nu_step"])
        found = run_seeds(Experiment(reading, problem, own["gp"]), ways, own["seeds"])
        counts: dict[str, Any] = problem.counts()
        if degenerate_seeds:
            counts |= {f"auroc_{n}": value for n, value in rival_aurocs(problem.split).items()}
            unevolved = Experiment(replace(reading, evolved=False), problem, own["gp"])
            controls = run_seeds(unevolved, ways, own["seeds"])
            for evolved, control in zip(found, controls, strict=True):
                evolved["runs"]["best_unevolved"] = control["runs"]["accuracy_best"]
                evolved["runs"]["auroc_unevolved"] = control["runs"]["auroc"]
        for way, outcome in enumerate(found):
            key = {"way": way, "dataset": name}
            parts["points"] += [outcome["points"].assign(**key), svm_points.assign(**key)]
            parts["runs"].append(outcome["runs"].assign(**key))
            parts["counts"].append(pd.DataFrame([key | counts]))
        if name == "heart" and degenerate_seeds:
            few = Problem.pose(replace(reading, few_outliers=True), table, own, split)
            tries = run_seeds(Experiment(reading, few, own["gp"]), ways, degenerate_seeds)
            parts["few"] = [
                outcome["runs"].assign(way=way, outliers=len(few.outliers))
                for way, outcome in enumerate(tries)
            ]
        log.info("%s is done", name)
    return {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
