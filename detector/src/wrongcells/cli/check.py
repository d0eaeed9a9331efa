"""`ocgp check`: the wrong cells and the unusual rows of one file, with no model."""

from argparse import Namespace

import pandas as pd

import ocgp
from ocgp.errors import InputError
from wrongcells.cli.arguments import CHECK_RATE
from wrongcells.cli.console import Console, working
from wrongcells.cli.findings import gathering
from wrongcells.cli.inputs import Rows, read_whole, refusing, review_columns
from wrongcells.strict.declared import RulesFile
from wrongcells.strict.rulebook import Rulebook


def run(arguments: Namespace) -> int:
    rate, path = arguments.rate or CHECK_RATE, arguments.file
    with working() as console, gathering(arguments, [path]) as findings:
        declared = RulesFile(arguments.rules) if arguments.rules else None
        wanted = None
        if declared and arguments.wrong_only and not findings.rewrites_numbers:
            wanted = declared.names
        rows = read_whole(arguments, console, wanted)
        flags = None
        console.stage = f"Checking {len(rows.table):,} rows"
        if declared:
            strict = declared.rulebook([rows.table], rows.schema, dropped=rows.options.drop)
            try:
                flags = None if arguments.wrong_only else unusual(arguments, rows, console)[0]
            except InputError as error:  # Declared rules hold on a table of any size.
                console.note(f"No unusual rows were sought. {error}")
        elif arguments.wrong_only:
            review_columns(path, rows, console, for_score=False)
            strict = Rulebook.learn(rows.table, rows.schema)
        else:
            flags, model = unusual(arguments, rows, console)
            strict = model.strict_rules_
        findings.start(strict, [rows])
        if declared and rows.doubtful is not None:
            findings.doubt(strict, [rows.table], rows.doubtful)
        findings.add(rows, flags)
        return findings.deliver(None if flags is None else rate, console)


def unusual(
    arguments: Namespace, rows: Rows, console: Console
) -> tuple[pd.DataFrame, "ocgp.FormulaDetector"]:
    """Only this imports the score, with its slow libraries."""
    review_columns(arguments.file, rows, console)
    model = ocgp.FormulaDetector(arguments.rate or CHECK_RATE, arguments.seed, n_jobs=-1)
    with refusing(arguments.file), console.hearing_of_compiling():
        return model.fit_flag(rows.table, schema=rows.schema), model
