"""The multiverse's single runs as they are published, and a few of them made again."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from multiverse.design import FITTED, REPLICA_SPLITS
from ocgp.study.jobs.tables import read
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.replication.runs import Experiment

N_RUNS = 8
RUN_COLUMNS = ["replica", "dataset", "seed", "participants", "min_votes", "accuracy_best", "auroc"]
RUN_FILTER = 0.5  # The loosest, so that a published run shows most of its archive.


def run_again(
    folder: Path, tables: dict[str, pd.DataFrame], settings: dict[str, dict[str, Any]]
) -> pd.DataFrame:
    """Rows spread evenly over the folder's runs.csv, computed afresh. The index is theirs."""
    runs = read(folder / "runs.csv")
    levels = read(folder / "replicas.csv").groupby("replica")[FITTED].first()
    rows = {}
    for row in np.linspace(0, len(runs) - 1, N_RUNS, dtype=int):
        key = runs.loc[row, ["replica", "dataset", "seed"]].to_dict()
        reading = Assumptions({**levels.loc[key["replica"]], "max_fpr": RUN_FILTER})
        own = settings[key["dataset"]]
        split = REPLICA_SPLITS + int(key["replica"])
        problem = Problem.pose(reading, tables[key["dataset"]], own, split)
        experiment = Experiment(reading, problem, own["gp"])
        rows[row] = key | experiment.sweep_votes(experiment.train(int(key["seed"]))).summary
    return pd.DataFrame(rows.values(), rows)[RUN_COLUMNS]
