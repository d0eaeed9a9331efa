"""A control or a variant on one data set: a loop over its conditions, splits and seeds."""

import pandas as pd

from ocgp.study.jobs.job import log, logged
from ocgp.study.replication.decomposition import decomposition
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Reading
from ocgp.study.replication.runs import Experiment

with logged(snakemake):
    settings, rows = snakemake.params.settings, []
    # Without a table, each split is a planted problem of its own, and gets one run.
    table = pd.read_parquet(snakemake.input.table) if snakemake.input.table else None
    n_seeds = 1 if table is None else settings["seeds"]
    for condition, change in settings["conditions"].items():
        reading = Reading(settings["choices"]).varied(change)
        for number in range(settings["splits"]):
            problem = Problem.pose(reading, table, settings, number)
            experiment = Experiment(reading, problem, settings["gp"])
            split = experiment.scaled.split
            # No two splits share a seed: without evolution, they would share their programs.
            for seed in range(number * n_seeds, (number + 1) * n_seeds):
                trained = experiment.train(seed)
                run = experiment.sweep_votes(trained)
                rows.append(
                    {"condition": condition, "split": number, "seed": seed}
                    | {"outliers": len(problem.outliers), **run.summary}
                    | decomposition(run.ensemble, split.targets, trained.course)
                    | {"rows": split.rows, "is_target": split.labels, "votes": run.votes}
                )
        log.info("%s is done", condition)
    runs = pd.DataFrame(rows).assign(
        dataset=snakemake.wildcards.problem, reading=settings["reading"]
    )
    runs.drop(columns="seconds").to_parquet(snakemake.output[0])
