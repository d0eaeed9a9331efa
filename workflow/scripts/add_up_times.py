"""For each rule of the paper's study that left logs: its jobs, and the sums of their times."""

import re
from pathlib import Path

import pandas as pd

from ocgp.study.jobs.job import DONE, logged

TIMES = ["seconds", "processor_seconds"]
LINE = re.compile(DONE.replace("%s", r"(\w+)").replace("%.2f", r"([\d.]+)"))

with logged(snakemake):
    logs = Path(snakemake.output[0]).parents[1] / "logs"
    paths = list(logs.glob("*.log"))
    for folder in snakemake.params.settings["folders"]:
        paths += (logs / folder).rglob("*.log")
    found = [job for path in paths for job in LINE.findall(path.read_text(encoding="utf-8"))]
    jobs = pd.DataFrame(found, columns=["rule", *TIMES]).astype(dict.fromkeys(TIMES, float))
    table = jobs.assign(jobs=1).groupby("rule")[["jobs", *TIMES]].sum().round(1)
    table.sort_values("seconds", ascending=False, kind="stable").to_csv(snakemake.output[0])
