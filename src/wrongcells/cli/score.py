"""`ocgp score`: a model's verdict on a file of any length."""

from argparse import Namespace

from scipy.special import bdtrc

from ocgp import FormulaDetector
from wrongcells.cli.console import working
from wrongcells.cli.findings import Findings, gathering
from wrongcells.cli.inputs import read_chunks, read_model, refusing
from wrongcells.cli.terminal import percent
from wrongcells.score.scoring.calibration import fewest_held_out, threshold
from wrongcells.tables.text import listing, quoted

SHOWN = 5
FAR_MORE, BY_CHANCE = 2, 1e-3  # So many times the rate, and too unlikely to be chance.
OLD_MODEL = (
    "This model is from before strict rules, so only a word among numbers counts as wrong. "
    "Run `ocgp fit` again to learn them."
)


def run(arguments: Namespace) -> int:
    with working() as console, gathering(arguments, [arguments.file, arguments.model]) as findings:
        model, layout = read_model(arguments.model)
        rate = arguments.rate or model.false_alarm_rate
        if arguments.rate:
            held_out = model.calibration_
            model.offset_ = threshold(held_out, rate, len(held_out), fewest_held_out(rate))
        for rows in read_chunks(arguments, model, layout, console):
            console.stage = f"Scoring: {findings.counts.rows:,} rows done"
            with refusing(arguments.file):
                flags = None if arguments.wrong_only else model.flag(rows.table)
                findings.add(rows, model.strict_rules_, flags)
        if not model.strict_rules_.is_learnt:
            console.note(OLD_MODEL)
        n, k = findings.counts.rows, findings.n_past_threshold
        if k > FAR_MORE * rate * n and bdtrc(k - 1, n, rate) < BY_CHANCE:
            console.note(drift_note(model, findings, rate))
        findings.deliver(rate, console)
    return findings.status


def drift_note(model: FormulaDetector, findings: Findings, rate: float) -> str:
    note = f"Far more rows are flagged than the rate of {percent(rate)} allows. "
    if moved := model.drifted(findings.sample):
        named = [f"{quoted(name)} {how}" for name, how in moved.items()]
        more = f"; and {len(named) - SHOWN} more" * (len(named) > SHOWN)
        note += f"These columns moved: {'; '.join(named[:SHOWN])}{more}. "
    else:
        suspects = listing(name for name, _ in findings.blamed.most_common(3))
        note += "No column moved far by itself"
        note += f"; the suspects are most often {suspects}. " if suspects else ". "
    return note + "If these rows are normal, run `ocgp fit` again, or with --recalibrate."
