"""`ocgp fit`: a model from a file of normal rows, or a new threshold for one."""

from argparse import Namespace
from dataclasses import asdict

import numpy as np
import pandas as pd

from ocgp import FormulaDetector
from ocgp.cells.text import quoted
from ocgp.errors import InputError, option
from wrongcells.cli.arguments import FIT_RATE
from wrongcells.cli.console import Console, working
from wrongcells.cli.inputs import read_whole, refusing, review_columns
from wrongcells.cli.models import read_chunks, read_model
from wrongcells.cli.terminal import holding, percent
from wrongcells.cli.writers import drafting
from wrongcells.tables.layout import Layout
from wrongcells.tables.reader import check_size


def run(arguments: Namespace) -> int:
    output = arguments.output or arguments.recalibrate
    with working() as console, drafting(output, [arguments.file]) as draft:
        with console.hearing_of_compiling():
            model, done = (recalibrate if arguments.recalibrate else learn)(arguments, console)
        console.note(*model.strict_rules_.unchecked)
        model.set_params(n_jobs=None).save(draft)
    held = [*model.categories_, *model.strict_rules_.quoted_columns(), *model.columns_]
    print(
        f"{done}, to flag up to {percent(model.false_alarm_rate)} of normal rows. Wrote {output}.",
        holding(list(dict.fromkeys(held))),
    )
    return 0


def learn(arguments: Namespace, console: Console) -> tuple[FormulaDetector, str]:
    rows = read_whole(arguments, console)
    review_columns(arguments.file, rows, console, lenient=False)
    _, table, schema, options, units, *_ = rows
    console.stage = f"Learning from {len(table):,} rows"
    with refusing(arguments.file):
        model = FormulaDetector(arguments.rate or FIT_RATE, arguments.seed, n_jobs=-1)
        model.fit(table, schema=schema)
    model.layout_ = asdict(Layout.learn(options, units))
    width = len(model.columns_)
    return model, f"Learnt from {len(table):,} rows of {width:,} column{'s' * (width > 1)}"


def recalibrate(arguments: Namespace, console: Console) -> tuple[FormulaDetector, str]:
    model, layout = read_model(arguments.recalibrate)
    tables, remembered = [], model.schema_
    for _, cells, schema, *_ in read_chunks(arguments, model, layout, console):
        table = schema.apply(cells, list(model.columns_))
        check_size(table.index[-1] + 1, table.shape[1])
        for name, values in table.select_dtypes("float").items():
            if (is_word := np.isinf(values)).any():
                raise InputError(
                    f"{arguments.file}: Column {quoted(name)} holds no number in data row "
                    f"{is_word.idxmax() + 1}. Correct it, or add the word to {option('na_values')}."
                )
        tables.append(table)
    table = pd.concat(tables)
    console.stage = f"Scoring {len(table):,} rows"
    with refusing(arguments.file):
        model.set_params(false_alarm_rate=arguments.rate or model.false_alarm_rate).calibrate(table)
    model.schema_ = remembered
    return model, f"Renewed the threshold from {len(table):,} rows"
