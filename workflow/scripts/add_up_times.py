"""For each rule of the study that left logs: its jobs, and the sums of their times."""

import re
from pathlib import Path

import pandas as pd

from ocgp.study.jobs.job import DONE, logged

OTHER_TARGETS = ("pages", "multiverse", "adbench", "wrong_cells")  # folders of logs
TIMES = ["seconds", "processor_seconds"]

with logged(snakemake):
    logs = Path(snakemake.output[0]).parents[1] / "logs"
    pattern = re.compile(DONE.replace("%s", r"(\w+)").replace("%.2f", r"([\d.]+)"))
    paths = (p for p in logs.rglob("*.log") if p.relative_to(logs).parts[0] not in OTHER_TARGETS)
    found = [job for path in paths for job in pattern.findall(path.read_text(encoding="utf-8"))]
    jobs = pd.DataFrame(found, columns=["rule", *TIMES]).astype(dict.fromkeys(TIMES, float))
    table = jobs.assign(jobs=1).groupby("rule")[["jobs", *TIMES]].sum().round(1)
    table.sort_values("seconds", ascending=False, kind="stable").to_csv(snakemake.output[0])
