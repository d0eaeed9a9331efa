"""A fit with Table 2's settings, on the paper's tables and under both readings."""

import numpy as np
import yaml

from benchmarks.common import DATASETS, ROOT, seconds, training_data
from ocgp import OneClassGP
from ocgp.study.replication.problem import scaler
from ocgp.study.replication.readings import Assumptions

SEEDS = 5


def fit_times(reading: Assumptions, name: str) -> list[float]:
    targets, outliers, n_archives = training_data(name)
    factor, shift = scaler(targets, reading["scaling"])
    targets = targets * factor + shift
    outliers = outliers * factor + shift
    parameters = reading.parameters({"n_archives": n_archives})
    models = [OneClassGP(**parameters, random_state=seed) for seed in range(SEEDS)]
    return [seconds(model.fit, targets, None, outliers, repeats=1) for model in models]


def main() -> None:
    OneClassGP(2, max_fpr=1).fit(np.eye(8))  # Compile.
    readings = yaml.safe_load((ROOT / "config/config.yaml").read_text())["readings"]
    for label in ("default", "closest"):
        for name in DATASETS:
            times = fit_times(Assumptions(readings[label]), name)
            print(
                f"{label}, {name}: {np.mean(times):.2f} s a fit "
                f"(by seed {min(times):.2f} to {max(times):.2f})"
            )
