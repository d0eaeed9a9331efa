"""What a split's runs leave besides their results: the models, and one program's picture."""

from pathlib import Path

import pandas as pd

from ocgp.gp import OneClassGP
from ocgp.gp.parameters import switches
from ocgp.gp.post_processing import Ensemble
from ocgp.study.replication.problem import Problem, scaler
from ocgp.study.replication.runs import Experiment

AXIS_ROWS = 500  # of each class, in the picture of a program


def save_models(experiment: Experiment, models: dict[int, OneClassGP], folder: Path) -> None:
    """Apply the FPR filter to each seed's model, and store it for `ocgp.load`."""
    folder.mkdir(parents=True, exist_ok=True)
    split, max_fpr = (
        experiment.scaled.split,
        experiment.reading.parameters(experiment.gp)["max_fpr"],
    )
    for seed, model in models.items():
        model.set_params(max_fpr=max_fpr)
        model.post_process(split.named(split.targets), experiment.outliers)
        model.save(folder / f"seed-{seed}.json")


def scaling(experiment: Experiment) -> pd.DataFrame:
    """How the table's features become the models'."""
    factor, shift = scaler(experiment.problem.split.targets, experiment.reading["scaling"])
    return pd.DataFrame({"factor": factor, "shift": shift})


def program_axis(model: OneClassGP, problem: Problem) -> pd.DataFrame:
    """The outputs on training rows of the program with the best knee, for Figure 4's picture."""
    shown = [p for p in [*model.programs_, *model.archive_] if p.deviation > 0][:1]
    machine = Ensemble(shown, model.n_registers, switches(model.reading))
    classes = {"target": problem.split.targets[:AXIS_ROWS], "outlier": problem.outliers[:AXIS_ROWS]}
    columns = ["kind", "output", "formula", "mean", "deviation", "low", "high", "dr", "fpr"]
    # The leading space keeps a spreadsheet from running a formula that starts with = or -.
    rows = [
        {**vars(p), "formula": f" {p.formula}", "kind": kind, "output": output}
        for p in shown
        for kind, X in classes.items()
        for output in machine.outputs(X)[0]
    ]
    return pd.DataFrame(rows, columns=columns)
