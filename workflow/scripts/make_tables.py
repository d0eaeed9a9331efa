"""Gather what each split left into the tables of the paper's experiment."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import concatenate, gather, operating_points
from ocgp.study.judging.looks import expected_best, look_counts


def equal_looks(points: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Each method's expected best case by its looks, among them as many as each SVM has."""

    def rows() -> Iterator[tuple]:
        by_split = runs.groupby(["dataset", "split"])
        fitted = points.dropna(subset="accuracy")
        for key, own in fitted.groupby(["dataset", "split"], sort=False):
            seeds = by_split.get_group(key)
            looks = {m: np.array(a) for m, a in own.groupby("method", sort=False)["accuracy"]}
            of_svms = [len(found) for method, found in looks.items() if method != "gp"]
            looks["gp_trained"] = seeds["accuracy_trained"].to_numpy()
            for method, found in looks.items():
                for n in look_counts(len(found), *of_svms):
                    yield *key, method, n, expected_best(found, n)
            per_run = round(len(looks["gp"]) / len(seeds))
            yield *key, "gp_one_run", per_run, seeds["accuracy_best"].mean()

    return pd.DataFrame(rows(), columns=["dataset", "split", "method", "looks", "accuracy"])


def main_split(table: pd.DataFrame) -> pd.DataFrame:
    return table.query("split == 0").drop(columns="split")


if __name__ == "__main__":
    with logged(snakemake):
        files = snakemake.input
        points = operating_points(files.gp, files.svms)
        runs = gather(files.runs)
        tables = {
            "splits": main_split(gather(files.counts)),
            "operating_points": concatenate(files.main_points),
            "gp_runs": main_split(runs),
            "program_axis": main_split(gather(files.axis)),
            "all_points": points,
            "all_runs": runs,
            "equal_looks": equal_looks(points, runs),
            "programs": gather(files.programs).round({"test_dr": 4, "test_fpr": 4, "dr": 4}),
            "evolution": gather(files.evolution),
        }
        write_tables(tables, snakemake.output)
