"""Whole fits with Table 2's settings, in turns with the engine of an earlier commit."""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from benchmarks.common import DATASETS, ROOT, training_data
from ocgp.study.replication.problem import scaler
from ocgp.study.replication.readings import Reading

EARLIER, SEEDS = "54104ca", 5
WORKER = """
import pickle, sys, time
from ocgp import OneClassGP
while sys.stdin.buffer.peek():
    targets, outliers, parameters = pickle.load(sys.stdin.buffer)
    start = time.process_time()
    model = OneClassGP(**parameters).fit(targets, outliers=outliers)
    seconds = time.process_time() - start
    found = [(p.code, p.low, p.high) for p in model.archive_], model.votes(outliers).tolist()
    pickle.dump((seconds, found), sys.stdout.buffer)
    sys.stdout.flush()
"""


def start(source: Path) -> subprocess.Popen:
    env, pipe = os.environ | {"PYTHONPATH": str(source)}, subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", WORKER], stdin=pipe, stdout=pipe, env=env)


def fit(worker: Any, targets: np.ndarray, outliers: np.ndarray, **parameters: Any) -> tuple:
    """The processor time, and the programs and votes."""
    pickle.dump((targets, outliers, parameters), worker.stdin)
    worker.stdin.flush()
    return pickle.load(worker.stdout)


def compare(earlier_source: Path) -> None:
    readings = yaml.safe_load((ROOT / "config/config.yaml").read_text())["readings"]
    with start(earlier_source) as earlier, start(ROOT / "src") as current:
        for worker in (earlier, current):  # Compile.
            fit(worker, np.eye(8), -np.eye(8), n_blocks=2, max_fpr=1)
        for label in ("default", "closest"):
            for name in DATASETS:
                reading, (*rows, n_archives) = Reading(readings[label]), training_data(name)
                factor, shift = scaler(rows[0], reading["scaling"])
                rows = [X * factor + shift for X in rows]
                parameters = reading.parameters({"n_archives": n_archives})
                fits = [
                    fit(worker, *rows, **parameters, random_state=seed)
                    for seed in range(SEEDS)
                    for worker in (earlier, current)
                ]
                times, found = zip(*fits, strict=True)
                before, now = np.reshape(times, (SEEDS, 2)).T
                print(
                    f"{label}, {name}: {now.mean():.2f} s a fit; {before.sum() / now.sum():.2f}x "
                    f"as fast (by seed {min(before / now):.2f} to {max(before / now):.2f}); "
                    f"same programs and votes: {found[::2] == found[1::2]}"
                )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", EARLIER, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        compare(Path(folder, "src"))
