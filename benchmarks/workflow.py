"""The paper's 150 runs through Snakemake, on one core and on two."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import DATASETS, ROOT, seconds


def snakemake(folder: str, cores: int, *args: str) -> None:
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", f"-c{cores}", *args]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def main() -> None:
    splits = [f"results/{name}/split-0" for name in DATASETS]
    halves = ("0-24", "25-49")
    batches = [f"{split}/archives/seeds-{seeds}.pickle" for split in splits for seeds in halves]
    with tempfile.TemporaryDirectory() as folder:
        snakemake(folder, 2, "results/engine.compiled", *(f"{s}/outliers.npy" for s in splits))
        wall = {}
        for cores in (1, 2):
            wall[cores] = seconds(snakemake, folder, cores, "--force", *batches, repeats=1)
            archives = (pickle.loads(Path(folder, batch).read_bytes()) for batch in batches)
            fitting = sum(run.seconds for runs in archives for run in runs.values())
            outside = 1 - fitting / (cores * wall[cores])
            print(f"{cores} cores: {wall[cores]:.0f} s, {outside:.0%} of it outside the fits")
    print(f"two cores are {wall[1] / wall[2]:.2f}x one")
