"""A reading against `default`, on the same rows: its AUROC and rates, and the paper's figures."""

from collections import defaultdict

import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import read
from ocgp.study.judging.bootstrap import intervals
from ocgp.study.judging.outcomes import on_test_sets, with_outcomes
from ocgp.study.judging.stored import Stored, read_stored

ACCURACIES = ["table4_accuracy", "table5_gp", "table5_ocsvm", "table5_nusvm"]


def on_held_out_rows(stored: list[Stored], reading: str) -> pd.DataFrame:
    fits = defaultdict(lambda: defaultdict(list))
    for one in stored:
        fits[one.dataset][one.reading] += one.scored()
    parts = {name: intervals(own, [(reading, "default")], redraw=own) for name, own in fits.items()}
    table = pd.concat(parts, names=["dataset"]).reset_index("dataset")
    return with_outcomes(table).rename(columns={"method": "reading"})


def on_the_test_sets(ours: pd.DataFrame, default: pd.DataFrame) -> pd.DataFrame:
    """The change of each accuracy of Tables 4 and 5, in points."""
    key = ["dataset", "test_set"]
    changes = 100 * (ours.set_index(key)[ACCURACIES] - default.set_index(key)[ACCURACIES])
    rows = [
        {"dataset": dataset, "family": family} | on_test_sets(own[family])
        for dataset, own in changes.groupby("dataset", sort=False)
        for family in ACCURACIES
    ]
    return pd.DataFrame(rows).round(5)


if __name__ == "__main__":
    with logged(snakemake):
        files = snakemake.input
        stored = read_stored(files.splits, files.votes, files.runs)
        tables = {
            "against_default": on_held_out_rows(stored, snakemake.params.settings["name"]),
            "accuracy_changes": on_the_test_sets(read(files.test_sets), read(files.default_sets)),
        }
        write_tables(tables, snakemake.output)
