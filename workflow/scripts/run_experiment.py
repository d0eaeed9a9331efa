"""A control or a variant on one data set: a loop over its conditions, splits and seeds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from ocgp.study.jobs.job import log, logged
from ocgp.study.replication.decomposition import decomposition
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.replication.runs import Experiment


def run_seeds(experiment: Experiment, seeds: range) -> Iterator[dict[str, Any]]:
    split = experiment.scaled.split
    for seed in seeds:
        trained = experiment.train(seed)
        run = experiment.sweep_votes(trained)
        yield {
            "seed": seed,
            "outliers": len(experiment.outliers),
            **run.summary,
            **decomposition(run.ensemble, split.targets, trained.course),
            "rows": split.rows,
            "is_target": split.labels,
            "votes": run.votes,
            "programs": [list(program.code) for program in run.ensemble.programs],
            "formulas": [program.formula for program in run.ensemble.programs],
        }


def run_plan(table: pd.DataFrame | None, settings: dict[str, Any]) -> Iterator[dict[str, Any]]:
    plan = settings["plan"]
    if table is None:  # Each split is then a planted problem of its own, and gets one run.
        n_splits = plan["planted_problems"]
        n_seeds = 1
    else:
        n_splits = settings["splits"]
        n_seeds = plan["seeds"]
    for condition, change in plan["conditions"].items():
        reading = Assumptions(settings["choices"]).varied(change)
        for evolved in plan["evolved"]:
            for number in range(n_splits):
                problem = Problem.pose(reading, table, settings, number)
                experiment = Experiment(replace(reading, evolved=evolved), problem, settings["gp"])
                # No two splits share a seed: without evolution, they would share their programs.
                seeds = range(number * n_seeds, (number + 1) * n_seeds)
                for run in run_seeds(experiment, seeds):
                    yield {"condition": condition, "evolved": evolved, "split": number} | run
        log.info("%s is done", condition)


with logged(snakemake):
    settings = snakemake.params.settings
    table = pd.read_parquet(snakemake.input.table) if snakemake.input.table else None
    runs = pd.DataFrame(run_plan(table, settings)).drop(columns="seconds")
    runs["kind"] = settings["plan"]["kind"]
    runs["dataset"] = snakemake.wildcards.problem
    runs["reading"] = settings["name"]
    runs.to_parquet(snakemake.output[0])
