"""The longest chain of jobs in the last run of the study, against all its jobs."""

import re
import subprocess
import sys
from functools import cache
from io import StringIO

import pandas as pd

from benchmarks.common import ROOT


def main() -> None:
    command = [sys.executable, "-m", "snakemake", "--quiet", "all", "--detailed-summary"]
    printed = subprocess.check_output(command, cwd=ROOT, text=True)
    files = pd.read_csv(StringIO(printed), sep="\t", index_col="output_file")
    if (files["status"] == "missing").any():
        sys.exit("Run the study first: make report")
    jobs = files.set_index("log-file(s)").groupby(level=0).first()

    def seconds(log: str) -> float:
        [found] = re.findall(r"([\d.]+) s of processor time", (ROOT / log).read_text("utf-8"))
        return float(found)

    @cache
    def chain(log: str) -> list[str]:
        before = files["log-file(s)"].reindex(jobs.loc[log, "input-file(s)"].split(",")).dropna()
        return [*max(map(chain, before), key=total, default=[]), log]

    def total(logs: list[str]) -> float:
        return sum(map(seconds, logs))

    longest = max(map(chain, jobs.index), key=total)
    whole = total(list(jobs.index))
    for log in longest:
        print(f"{seconds(log):6.0f} s  {jobs.loc[log, 'rule']}")
    print(f"{len(jobs)} jobs take {whole / 60:.1f} minutes of processor time")
    print(f"The longest chain is {total(longest) / whole:.1%} of that")
