"""Could a small change mend the method? Graded scores, other outliers, and no programs at all."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from multiverse.design import MENDING_SPLITS
from ocgp.gp.post_processing import Ensemble
from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import problem_tables
from ocgp.study.judging.bootstrap import Scored, intervals, measured
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.replication.runs import Experiment
from ocgp.study.rivals import RIVALS

# Outliers close to the targets would leave no program within a filter.
TIGHT = {"scaling": "standard", "max_fpr": 1.0}
OUTLIERS = {"default": Assumptions({"max_fpr": 0.1})} | {
    shape: Assumptions(TIGHT, shape=shape) for shape in ("ball", "near", "shuffled")
}


@np.errstate(all="ignore")
def graded(ensemble: Ensemble, X: np.ndarray) -> np.ndarray:
    """In place of its vote, each program gives 1 at its band's middle and 1/2 at its ends."""
    low, high = ensemble.bands().astype(float).T[:, :, None]
    away = ensemble.outputs(X) - (low + high) / 2
    grades = np.where(away == 0, 1, 1 / (1 + np.square(away / ((high - low) / 2))))
    return np.nansum(grades * (low <= high), axis=0)


def try_changes(table: pd.DataFrame, settings: dict[str, Any], n: int) -> dict[str, pd.DataFrame]:
    """One run on each of `n` splits, for each kind of outliers and of score."""
    fits = defaultdict(list)
    rows = []
    for number in range(n):
        found = {}
        for outliers, reading in OUTLIERS.items():
            problem = Problem.pose(reading, table, settings, MENDING_SPLITS + number)
            experiment = Experiment(reading, problem, settings["gp"])
            run = experiment.sweep_votes(experiment.train(number))
            found[outliers, "votes"] = run.scores
            found[outliers, "graded"] = graded(run.ensemble, experiment.scaled.split.held_out)
        split = problem.split
        for name, rival in RIVALS.items():
            found["", name] = rival.decisions(split.train, split.held_out, 0)
        for (outliers, method), scores in found.items():
            fit = Scored(number, split.rows, split.labels, scores)
            fits[f"{outliers} {method}".strip()].append(fit)
            rows.append((number, outliers, method, measured(fit)["auroc"]))
    bounds = intervals(
        fits, [(name, "no_programs") for name in fits if " " in name], redraw=fits.keys() - RIVALS
    )
    return {
        "mending": pd.DataFrame(rows, columns=["split", "outliers", "method", "auroc"]),
        "mending_intervals": bounds.query("measure == 'auroc'"),
    }


if __name__ == "__main__":
    with logged(snakemake):
        settings, n = (snakemake.params.settings[key] for key in ("problems", "splits"))
        tables = problem_tables(snakemake.input.tables, settings)
        found = {name: try_changes(tables[name], own, n) for name, own in settings.items()}
        for kind, path in snakemake.output.items():
            table = pd.concat({name: own[kind] for name, own in found.items()}, names=["dataset"])
            table.reset_index("dataset").to_csv(path, index=False)
