"""A few of the GP's programs that a person can read, and the features that never vary."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ocgp.base import symbol
from ocgp.gp.parameters import switches
from ocgp.study.data.splits import Split
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import read
from ocgp.study.judging.stored import read_stored
from ocgp.study.replication.readings import Assumptions
from own_table.formulas import features, simplify, written

SHOWN = 3
MAX_INSTRUCTIONS = 12  # of a program that is still readable


def is_constant(split: Split) -> np.ndarray:
    return np.ptp(split.targets, axis=0) == 0


def constants(split: Split) -> pd.DataFrame:
    # Here and below, the space keeps a spreadsheet from running a name that starts with = or -.
    table = pd.DataFrame({"feature": [f" {name}" for name in split.names]})
    return table.assign(value=split.targets[0])[is_constant(split)]


def readable(
    programs: pd.DataFrame,
    codes: Sequence[Sequence[int]],
    split: Split,
    n_registers: int,
    by_zero: float,
) -> pd.DataFrame:
    """The short programs that best tell the training targets from the artificial outliers.

    One that uses a constant feature comes last: the outliers vary there, so it wins too easily.
    """
    names = [symbol(str(name)) for name in split.names]
    constant = set(np.flatnonzero(is_constant(split)))
    rows = []
    for program, code in zip(programs.to_dict("records"), codes, strict=True):
        if len(code) > MAX_INSTRUCTIONS or program["deviation"] == 0:
            continue
        value = simplify(code, n_registers, names, by_zero)
        if features(value) <= constant:
            continue
        program["formula"] = f" {written(value).text}"
        program["uses_constant"] = bool(features(value) & constant)
        program["margin"] = program["dr"] - program["fpr"]
        rows.append(program)
    columns = ["seed", "formula", "low", "high", "dr", "fpr", "test_dr", "test_fpr"]
    table = pd.DataFrame(rows, columns=[*columns, "uses_constant", "margin"])
    table = table.sort_values(["uses_constant", "margin"], ascending=[True, False])
    return table.drop_duplicates("formula").head(SHOWN).drop(columns="margin")


if __name__ == "__main__":
    with logged(snakemake):
        files = snakemake.input
        settings = snakemake.params.settings
        [stored] = read_stored([files.split], [files.votes], [files.runs])
        gp = Assumptions(settings["choices"]).parameters(settings["gp"])
        by_zero = switches(gp["reading"]).quotient()
        codes = [code for run in stored.programs for code in run]
        shown = readable(read(files.programs), codes, stored.split, gp["n_registers"], by_zero)
        tables = {
            "readable_programs": shown.assign(by_zero=by_zero),
            "constants": constants(stored.split),
        }
        write_tables(tables, snakemake.output)
