"""Section 3.7 for all seeds of a split: their models, participants, votes and operating points."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd

from ocgp.engine.program import decode
from ocgp.gp import OneClassGP
from ocgp.gp.post_processing import Ensemble
from ocgp.study.data.splits import Split
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.replication.decomposition import at_cap, decomposition, own_targets
from ocgp.study.replication.problem import Problem, scaler
from ocgp.study.replication.readings import Assumptions
from ocgp.study.replication.runs import Experiment, Run, tabulate

AXIS_ROWS = 500  # of each class, in the picture of a program


def save_model(experiment: Experiment, model: OneClassGP, path: Path) -> None:
    """With the FPR filter applied, for `ocgp.load`."""
    split = experiment.scaled.split
    model.set_params(max_fpr=experiment.reading.parameters(experiment.gp)["max_fpr"])
    path.parent.mkdir(exist_ok=True)
    model.post_process(split.named(split.targets), experiment.outliers).save(path)


def programs(ensemble: Ensemble, split: Split) -> pd.DataFrame:
    """A row for each participant: its formula, its band, and the rows that it accepts."""
    table = pd.DataFrame(
        [vars(program) for program in ensemble.programs],
        columns=["formula", "mean", "deviation", "low", "high", "dr", "fpr"],
    )
    sources = [{decode(step)[2] for step in program.code} for program in ensemble.programs]
    on_held_out = ensemble.accepts(split.held_out)
    return table.assign(
        # The space keeps a spreadsheet from running a formula that starts with = or -.
        formula=[f" {formula}" for formula in table["formula"]],
        half_width=ensemble.half_widths(),
        at_cap=at_cap(ensemble),
        own_targets=own_targets(ensemble.accepts(split.targets)),
        test_dr=on_held_out[:, split.labels].mean(axis=1),
        test_fpr=on_held_out[:, ~split.labels].mean(axis=1),
        instructions=[len(program.code) for program in ensemble.programs],
        features=[sum(source >= ensemble.n_registers for source in own) for own in sources],
    )


def program_axis(ensemble: Ensemble, problem: Problem) -> pd.DataFrame:
    """For Figure 4's picture: the outputs of the best participant that has any spread."""
    shown = ensemble._replace(programs=[p for p in ensemble.programs if p.deviation > 0][:1])
    classes = {"target": problem.split.targets[:AXIS_ROWS], "outlier": problem.outliers[:AXIS_ROWS]}
    rows = [
        {**vars(p), "formula": f" {p.formula}", "kind": kind, "output": output}
        for p in shown.programs
        for kind, X in classes.items()
        for output in shown.outputs(X)[0]
    ]
    columns = ["kind", "output", "formula", "mean", "deviation", "low", "high", "dr", "fpr"]
    return pd.DataFrame(rows, columns=columns)


def save_votes(runs: dict[int, Run], reading: str, path: str) -> None:
    """With the participants' instructions, from which other votes can be counted."""
    codes = [[program.code for program in run.ensemble.programs] for run in runs.values()]
    votes = [run.votes for run in runs.values()]
    np.savez_compressed(path, reading=reading, votes=votes, programs=json.dumps(codes).encode())


with logged(snakemake):
    files = snakemake.input
    settings = snakemake.params.settings
    reading = Assumptions(settings["choices"])
    problem = Problem.load(files.split, files.outliers)
    experiment = Experiment(reading, problem, settings["gp"])
    split = experiment.scaled.split
    trained = {}
    for path in files.archives:
        trained |= pickle.loads(Path(path).read_bytes())
    runs = {}
    for seed, fit in trained.items():
        runs[seed] = experiment.sweep_votes(fit)
        runs[seed].summary.update(decomposition(runs[seed].ensemble, split.targets, fit.course))
        save_model(experiment, fit.model, Path(snakemake.output.models, f"seed-{seed}.json"))
    save_votes(runs, settings["name"], snakemake.output.votes)

    voters = {seed: programs(run.ensemble, split) for seed, run in runs.items()}
    traced = int(snakemake.wildcards.split) % len(trained)  # So that each split shows another seed.
    factor, shift = scaler(problem.split.targets, reading["scaling"])
    tables = {
        "counts": pd.DataFrame([problem.counts()]),
        "programs": pd.concat(voters, names=["seed"]).reset_index("seed"),
        "evolution": trained[traced].course.assign(seed=traced).round(4),
        "axis": program_axis(runs[0].ensemble, experiment.scaled),
        "scaling": pd.DataFrame({"factor": factor, "shift": shift}),
    }
    write_tables(tabulate(runs) | tables, snakemake.output)
