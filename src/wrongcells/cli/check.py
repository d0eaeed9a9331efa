"""`ocgp check`: the wrong cells and the unusual rows of one file, with no model."""

from argparse import Namespace

from ocgp import FormulaDetector
from wrongcells.cli.arguments import CHECK_RATE
from wrongcells.cli.console import working
from wrongcells.cli.findings import gathering
from wrongcells.cli.inputs import read_whole, refusing
from wrongcells.strict.rulebook import Rulebook


def run(arguments: Namespace) -> int:
    rate = arguments.rate or CHECK_RATE
    with working() as console, gathering(arguments, [arguments.file]) as findings:
        rows = read_whole(arguments, console, lenient=True)
        console.stage = f"Checking {len(rows.table):,} rows"
        with refusing(arguments.file):
            if arguments.wrong_only:
                flags, strict = None, Rulebook.learn(rows.table, rows.schema)
            else:
                model = FormulaDetector(rate, arguments.seed, n_jobs=-1)
                flags, strict = model.fit_flag(rows.table, schema=rows.schema), model.strict_rules_
        findings.add(rows, strict, flags)
        findings.deliver(rate, console)
    return findings.status
