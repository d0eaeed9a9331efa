"""The answer for a user's table, and the numbers that its page quotes."""

from typing import Any

import numpy as np
import pandas as pd

from ocgp.study.data.splits import make_split
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import read
from own_table.answer import judge


def sizes(table: pd.DataFrame, settings: dict[str, Any]) -> dict[str, int]:
    """Of the table, and of the fair comparison on it."""
    is_target = table.iloc[:, -1].to_numpy()
    tested = np.zeros(len(table), bool)
    for number in range(settings["splits"]):
        split, _ = make_split(table, settings, number)
        tested[split.rows] = True
    return {
        "targets": is_target.sum(),
        "others": (~is_target).sum(),
        "columns": table.shape[1] - 1,
        "repeated_targets": table[is_target].duplicated().sum(),
        "train_targets": len(split.train),
        "gp_targets": len(split.targets),
        "tested_targets": (tested & is_target).sum(),
        "tested_others": (tested & ~is_target).sum(),
    }


def best_accuracies(points: pd.DataFrame, counts: pd.Series) -> pd.DataFrame:
    """As in the paper's Table 5: the best of all runs and settings, by the test set's labels."""
    best = points.groupby("method", sort=False)["accuracy"].agg(accuracy="max", looks="count")
    share = counts["test_targets"] / (counts["test_targets"] + counts["test_others"])
    blind = pd.DataFrame({"accuracy": [share, 1 - share], "looks": 0}, ["accept_all", "reject_all"])
    return pd.concat([best, blind]).reset_index(names="method")


if __name__ == "__main__":
    with logged(snakemake):
        files = snakemake.input
        counted = sizes(pd.read_parquet(files.table), snakemake.params.settings)
        tables = judge(read(files.draws), counted["tested_targets"], counted["tested_others"])
        tables["sizes"] = pd.DataFrame([counted])
        tables["best_accuracies"] = best_accuracies(read(files.points), read(files.counts).iloc[0])
        write_tables(tables, snakemake.output)
