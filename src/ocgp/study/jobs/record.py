"""The record of a run: its config, its software, its commit, and where its time went."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from ocgp.study.jobs.job import DONE

OTHER_TARGETS = ("pages", "multiverse", "adbench", "wrong_cells")  # folders of logs


def save_record(config: dict[str, Any], versions: list[str], commit: str, paths: Any) -> None:
    texts = {
        "config": yaml.safe_dump(config, sort_keys=False),
        "versions": "\n".join(versions) + "\n",
        "commit": commit + "\n",
    }
    for name, text in texts.items():
        Path(paths[name]).write_text(text, encoding="utf-8")


def timings(logs: Path) -> pd.DataFrame:
    """For each rule of the study that left logs: its jobs, and the sums of their times."""
    pattern = re.compile(DONE.replace("%s", r"(\w+)").replace("%.2f", r"([\d.]+)"))
    paths = (p for p in logs.rglob("*.log") if p.relative_to(logs).parts[0] not in OTHER_TARGETS)
    found = [job for path in paths for job in pattern.findall(path.read_text(encoding="utf-8"))]
    times = ["seconds", "processor_seconds"]
    jobs = pd.DataFrame(found, columns=["rule", *times]).astype(dict.fromkeys(times, float))
    table = jobs.assign(jobs=1).groupby("rule")[["jobs", *times]].sum().round(1)
    return table.sort_values("seconds", ascending=False, kind="stable").reset_index()
