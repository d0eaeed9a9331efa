"""A full run with Table 2's settings, against the rough numba version and the NumPy twin."""

import time

import numpy as np

from benchmarks import rough
from benchmarks.common import DATASETS, training_data
from ocgp.engine.evolve import evolve
from ocgp.engine.settings import Settings
from tests.engine.twin import Twin

BLOCKS, SEEDS = 2000, 3
TWIN_SKIPPED, TWIN_TIMED = 150, 30  # The first blocks have long programs and would flatter us.


def main() -> None:
    for name in DATASETS:
        targets, outliers, n_archives = training_data(name)
        problem = targets, outliers, Settings(n_archives=n_archives)
        times, archives = {}, {}
        for label, version in {"engine": evolve, "rough": rough.evolve}.items():
            version(np.random.default_rng(0), *problem, 1)
            start = time.perf_counter()
            runs = [version(np.random.default_rng(seed), *problem, BLOCKS) for seed in range(SEEDS)]
            times[label] = (time.perf_counter() - start) / SEEDS
            archives[label] = [[list(code) for code, *_ in run] for run in runs]

        twin = Twin(np.random.default_rng(0), *problem)
        for block in range(TWIN_SKIPPED + TWIN_TIMED):
            start = time.perf_counter() if block == TWIN_SKIPPED else start
            twin.block()
        twin_time = (time.perf_counter() - start) * BLOCKS / TWIN_TIMED
        print(
            f"{name}: {times['engine']:.2f} s a run; "
            f"{times['rough'] / times['engine']:.1f}x the rough version ({times['rough']:.1f} s, "
            f"same archives: {archives['engine'] == archives['rough']}); "
            f"{twin_time / times['engine']:.0f}x the twin ({twin_time:.0f} s)"
        )
