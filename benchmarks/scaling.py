"""A fit's time and memory at ten times the outliers, targets, features or blocks."""

from time import process_time

import numpy as np

from benchmarks.common import peak_megabytes
from ocgp import OneClassGP

BASE = {"outliers": 10_000, "targets": 150, "features": 10, "blocks": 2000}


def fit(size: dict[str, int]) -> float:
    """Return the processor time."""
    start = process_time()
    X = np.random.default_rng(0).normal(size=(size["targets"], size["features"]))
    OneClassGP(size["blocks"], n_outliers=size["outliers"], random_state=0, max_fpr=1).fit(X)
    return process_time() - start


def main() -> None:
    fit(BASE)  # Compile.
    time = fit(BASE)
    memory = peak_megabytes(fit, BASE)
    print(f"{BASE}: {time:.2f} s, {memory:.1f} MB")
    for name, value in BASE.items():
        size = BASE | {name: 10 * value}
        print(
            f"ten times the {name}: {fit(size) / time:.1f}x the time, "
            f"{peak_megabytes(fit, size) / memory:.1f}x the memory"
        )
