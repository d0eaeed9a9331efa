"""Could a small change mend the method? Graded scores, other outliers, and no programs at all."""

from typing import Any

import pandas as pd

from ocgp.study.multiverse.design import MENDING_SPLITS
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Reading
from ocgp.study.replication.runs import Experiment
from ocgp.study.rivals import rival_aurocs

# Outliers close to the targets would leave no program within a filter.
TIGHT = {"scaling": "standard", "max_fpr": 1.0}
OUTLIERS = {"default": Reading({"max_fpr": 0.1})} | {
    s: Reading(TIGHT, shape=s) for s in ("ball", "near", "shuffled")
}


def try_changes(name: str, table: pd.DataFrame, settings: dict[str, Any], n: int) -> pd.DataFrame:
    """The AUROC of one run on each of `n` splits, for each kind of outliers and of score."""
    rows = []
    for split in range(n):
        for outliers, reading in OUTLIERS.items():
            problem = Problem.pose(reading, table, settings, MENDING_SPLITS + split)
            experiment = Experiment(reading, problem, settings["gp"])
            found = experiment.sweep_votes(experiment.train(split)).summary
            rows.append((name, split, outliers, "votes", found["auroc"]))
            rows.append((name, split, outliers, "graded", found["auroc_graded"]))
        rows += [(name, split, "", *rival) for rival in rival_aurocs(problem.split).items()]
    return pd.DataFrame(rows, columns=["dataset", "split", "outliers", "method", "auroc"])
