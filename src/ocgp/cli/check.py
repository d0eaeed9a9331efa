"""`ocgp check`: the wrong rows of one file, with no model."""

from argparse import Namespace

from ocgp import FormulaDetector
from ocgp.cli.arguments import CHECK_RATE
from ocgp.cli.console import working
from ocgp.cli.findings import gathering
from ocgp.cli.inputs import read_whole, refusing


def run(arguments: Namespace) -> int:
    rate = arguments.rate or CHECK_RATE
    with working() as console, gathering(arguments, [arguments.file]) as findings:
        rows = read_whole(arguments, console, lenient=True)
        console.stage = f"Checking {len(rows.table):,} rows"
        with refusing(arguments.file):
            model = FormulaDetector(rate, arguments.seed, n_jobs=-1)
            flags = model.fit_flag(rows.table, schema=rows.schema)
        findings.add(rows, flags)
        findings.deliver(rate, console)
    return findings.status
