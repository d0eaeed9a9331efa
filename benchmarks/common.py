"""Timing, and the paper's training data."""

import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import yaml

from ocgp.study.data.uci import fetch
from ocgp.study.jobs.config import settings
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions

ROOT = Path(__file__).parents[1]
DATASETS = ["breast", "liver", "heart"]


def seconds(work: Callable[..., object], *args: object, repeats: int = 3) -> float:
    """The shortest of a few timings, in processor time."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work(*args)
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(work: Callable[..., object], *args: object) -> float:
    """Of what Python and NumPy allocate. The kernels cannot allocate."""
    tracemalloc.start()
    work(*args)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def training_data(name: str) -> tuple[np.ndarray, np.ndarray, int]:
    """The main split's targets and outliers, and the number of archives."""
    own = settings(yaml.safe_load((ROOT / "config/config.yaml").read_text()), name)
    source = yaml.safe_load((ROOT / "data/sources.yaml").read_text())[name]
    table = fetch(source, str(ROOT / f"data/{name}.csv"), None)
    problem = Problem.pose(Assumptions(), table, own, 0)
    return problem.split.targets, problem.outliers, own["gp"]["n_archives"]
