"""A few of the GP's programs that a person can read, and the features that never vary."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ocgp.base import symbol
from ocgp.engine import vote
from ocgp.gp.parameters import switches
from ocgp.study.data.splits import Split, stream
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import read
from ocgp.study.judging.stored import read_stored
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from own_table.formulas import features, simplify, written

SHOWN = 3
MAX_NAMES = 4  # in a formula that is easy to read
MAX_INSTRUCTIONS = 20  # A longer program's formula can grow too long to write out.
MIN_SHARE = 0.1  # of the training targets in a band. With fewer, it describes a few rows.
SHUFFLES = 5


def is_constant(split: Split) -> np.ndarray:
    return np.ptp(split.targets, axis=0) == 0


def constants(split: Split) -> pd.DataFrame:
    # Here and below, the space keeps a spreadsheet from running a name that starts with = or -.
    table = pd.DataFrame({"feature": [f" {name}" for name in split.names]})
    return table.assign(value=split.targets[0])[is_constant(split)]


def shuffled(targets: np.ndarray) -> np.ndarray:
    """Rows with the targets' values, but with no relation between their columns."""
    return stream("shuffled columns").permuted(np.tile(targets, (SHUFFLES, 1)), axis=0)


def readable(
    programs: pd.DataFrame,
    codes: Sequence[Sequence[int]],
    split: Split,
    n_registers: int,
    by_zero: float,
) -> pd.DataFrame:
    """The short programs that best tell the training targets from shuffled ones.

    The artificial outliers would favour a band that merely spans one narrow or constant column.
    """
    names = [symbol(str(name)) for name in split.names]
    constant = set(np.flatnonzero(is_constant(split)))
    unrelated = shuffled(split.targets)
    rows = []
    for program, code in zip(programs.to_dict("records"), codes, strict=True):
        if len(code) > MAX_INSTRUCTIONS or program["dr"] < MIN_SHARE:
            continue
        value = simplify(code, n_registers, names, by_zero)
        if len(features(value)) > MAX_NAMES or constant.issuperset(features(value)):
            continue
        [outputs] = vote.outputs([code], n_registers, unrelated, by_zero)
        in_band = (program["low"] <= outputs) & (outputs <= program["high"])
        rows.append(program | {"formula": f" {written(value).text}", "shuffled": in_band.mean()})
    columns = ["seed", "formula", "low", "high", "dr", "shuffled", "test_dr", "test_fpr"]
    table = pd.DataFrame(rows, columns=columns)
    order = (table["shuffled"] - table["dr"]).argsort(kind="stable")
    return table.iloc[order].drop_duplicates("formula").head(SHOWN)


if __name__ == "__main__":
    with logged(snakemake):
        files = snakemake.input
        settings = snakemake.params.settings
        [stored] = read_stored([files.split], [files.votes], [files.runs])
        reading = Assumptions(settings["choices"])
        split = Problem.load(files.split, files.outliers).scaled(reading["scaling"]).split
        gp = reading.parameters(settings["gp"])
        by_zero = switches(gp["reading"]).quotient()
        codes = [code for run in stored.programs for code in run]
        shown = readable(read(files.programs), codes, split, gp["n_registers"], by_zero)
        tables = {
            "readable_programs": shown.assign(by_zero=by_zero),
            "constants": constants(stored.split),
        }
        write_tables(tables, snakemake.output)
