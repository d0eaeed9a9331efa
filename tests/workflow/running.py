"""Running the workflow from tests. As a script, it compares a second run with a first."""

import fcntl
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[2]
QUICK = str(ROOT / "config/quick.yaml")
# Times, and what holds them or a path.
TIMED = re.compile(r"logs/|archives/|(^|/)\.|timings|config.yaml|\.(txt|html|md|ipynb|png)$")


def compile_once():
    """Compile the checkout's engine, so that no copy of it has to. A second caller waits."""
    code = "from ocgp.study.replication.runs import compile_engine; compile_engine()"
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run([sys.executable, "-c", code], check=True)


def command(*args, root=ROOT, python=sys.executable):
    hurry = ["--max-jobs-per-timespan", "1000/1s"]  # Snakemake waits out a timespan at its end.
    return [python, "-m", "snakemake", "--snakefile", str(root / "Snakefile"), *hurry, *args]


def snakemake(folder, *args, root=ROOT, python=sys.executable, fails=False, **env):
    """Run Snakemake in a folder, and return what it printed."""
    done = subprocess.run(
        command(*args, root=root, python=python),
        cwd=folder,
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert bool(done.returncode) == fails, done.stdout[-5000:]
    return done.stdout


def ran(printed):
    """The rules that had a job."""
    return set(re.findall(r"^(?:local)?rule (\w+):", printed, re.MULTILINE))


def contents(folder):
    """The bytes of every result, timings and logs aside."""
    found = {}
    for path in folder.rglob("*.*"):
        name = path.relative_to(folder).as_posix()
        if path.name in ("gp_runs.csv", "all_runs.csv"):
            found[name] = pd.read_csv(path, dtype=str).drop(columns="seconds").to_csv()
        elif path.name == "outliers.npy":  # The C library's `pow` can differ in its 53rd bit.
            found[name] = np.load(path).astype(np.float32).tobytes()
        elif not TIMED.search(name):
            found[name] = path.read_bytes()
    return found


if __name__ == "__main__":
    one, other = (contents(Path(folder)) for folder in sys.argv[1:])
    different = sorted(name for name in other if one.get(name) != other[name])
    print(f"{len(other) - len(different)} results have the same bytes. Others: {different}")
    sys.exit(bool(different) or "tables/noise.csv" not in other)
