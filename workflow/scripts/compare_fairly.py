"""The fair comparison on one problem: every method on each split, with no look at test labels."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ocgp.pool import PooledGP
from ocgp.study.data.splits import make_split
from ocgp.study.jobs.job import log, logged, write_tables
from ocgp.study.jobs.tables import problem_tables
from ocgp.study.judging.bootstrap import MEASURES, Scored, draws, measured, summarise
from ocgp.study.judging.outcomes import with_outcomes
from ocgp.study.judging.stored import Stored, read_stored
from ocgp.study.replication.baselines import SVMs, converged
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.replication.runs import Experiment
from ocgp.study.rivals import REJECTED, RIVALS, ROSTER, baseline

# Around raw features the ball is far too wide in the narrow columns to teach the binary SVM much.
TIGHT_BALL = Assumptions({"scaling": "symmetric"})
Fit = tuple[str, np.ndarray, bool]  # a method, its scores, and whether its solver converged


def fits(
    table: pd.DataFrame, number: int, settings: dict[str, Any], stored: dict[str, list[Stored]]
) -> Iterator[Fit]:
    """Every reading poses its own problem, but all have the same rows on each side."""
    readings = {method: Assumptions(own) for method, own in settings["readings"].items()}
    for method, reading in readings.items():
        if number < len(stored[method]):  # The paper's experiment has these runs.
            yield from ((method, fit.scores, True) for fit in stored[method][number].scored())
            continue
        gp = Experiment(reading, Problem.pose(reading, table, settings, number), settings["gp"])
        for seed in range(settings["seeds"]):
            yield method, gp.sweep_votes(gp.train(seed)).scores, True

    main = Problem.pose(readings["gp"], table, settings, number)
    for seed in range(settings["seeds"]):
        # No two splits share a seed, or they would share their first programs.
        pool = PooledGP(REJECTED, random_state=number * settings["seeds"] + seed)
        yield "pooled_gp", pool.fit(main.split.train).decision_function(main.split.held_out), True

    svms = SVMs.under(readings["gp"], main)
    tight = SVMs.under(TIGHT_BALL, Problem.pose(TIGHT_BALL, table, settings, number))
    by_method = {"ocsvm": svms, "nusvm": svms, "nusvm_scaled": tight, "wocsvm": svms}
    for method, own in by_method.items():
        if method in ("nusvm", "nusvm_scaled"):
            grid = own.binary_nus(settings["nu_step"])
            model = own.fit("nusvm", grid[len(grid) // 2], settings["k"])
        else:
            model = own.fit(method, REJECTED, settings["k"])
        yield method, model.decision_function(own.problem.split.held_out), converged(model)

    others = {name: ROSTER[name] for name in ("iforest", "knn")} | RIVALS
    others |= {name: baseline(name, spec) for name, spec in settings["baselines"].items()}
    for method, other in others.items():
        yield method, other.decisions(main.split.train, main.split.held_out, number), True


def auroc_draws(drawn: dict[str, np.ndarray]) -> pd.DataFrame:
    """Each method's AUROC in each draw, to pair any two by. Draw 0 is the sample itself."""
    aurocs = pd.DataFrame({method: own[MEASURES.index("auroc")] for method, own in drawn.items()})
    return aurocs.unstack().rename_axis(["method", "draw"]).round(10).reset_index(name="auroc")


def compare(
    table: pd.DataFrame, settings: dict[str, Any], stored: dict[str, list[Stored]]
) -> dict[str, pd.DataFrame]:
    scored = defaultdict(list)
    rows = []
    for number in range(settings["splits"]):
        split, _ = make_split(table, settings, number)
        for method, scores, done in fits(table, number, settings, stored):
            fit = Scored(number, split.rows, split.labels, scores)
            scored[method].append(fit)
            rows.append({"method": method, "split": number, **measured(fit), "converged": done})
        log.info("Split %d is done", number)
    means = pd.DataFrame(rows).groupby(["method", "split"], sort=False).mean().reset_index()
    gps = [*settings["readings"], "pooled_gp"]
    pairs = [(gp, other) for gp in gps for other in scored if other != gp]
    drawn = draws(scored, redraw=gps)
    return {
        "fair": means.astype({"converged": bool}),
        "fair_intervals": with_outcomes(summarise(drawn, pairs)),
        "fair_draws": auroc_draws(drawn),
    }


if __name__ == "__main__":
    with logged(snakemake):
        files = snakemake.input
        name = snakemake.wildcards.problem
        settings = snakemake.params.settings
        runs = read_stored(files.splits, files.votes, files.runs)
        stored = {
            method: [one for one in runs if one.reading == reading]
            for method, reading in settings["names"].items()
        }
        tables = compare(problem_tables([files.table], [name])[name], settings, stored)
        for found in tables.values():
            found.insert(0, "dataset", name)
        write_tables(tables, snakemake.output)
