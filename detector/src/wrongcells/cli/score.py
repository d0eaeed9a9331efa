"""`ocgp score`: a model's verdict on a file of any length."""

from argparse import Namespace
from dataclasses import replace

import pandas as pd
from scipy.special import bdtrc

from ocgp import FormulaDetector
from ocgp.cells.text import key, listing, quoted
from wrongcells.cli.console import Console, working
from wrongcells.cli.findings import Findings, gathering
from wrongcells.cli.inputs import refusing
from wrongcells.cli.models import Chunks, Tables, kept, read_chunks, read_model
from wrongcells.cli.terminal import percent
from wrongcells.score.scoring.calibration import fewest_held_out, threshold
from wrongcells.strict.day_order import in_one_order
from wrongcells.strict.declared import RulesFile
from wrongcells.strict.rulebook import Rulebook

SHOWN = 5
FAR_MORE, BY_CHANCE = 2, 1e-3  # So many times the rate, and too unlikely to be chance.


def run(arguments: Namespace) -> int:
    with working() as console, gathering(arguments, [arguments.file, arguments.model]) as findings:
        declared = RulesFile(arguments.rules) if arguments.rules else None
        model, layout = read_model(arguments.model)
        rate = arguments.rate or model.false_alarm_rate
        if arguments.rate:
            held_out = model.calibration_
            model.offset_ = threshold(held_out, rate, len(held_out), fewest_held_out(rate))
        doubtful: list[pd.DataFrame] = []
        chunks = read_chunks(arguments, model, layout, console, doubtful)
        with kept(chunks) as again, console.hearing_of_compiling():
            strict = rules_for(again, model, declared, console)
            findings.start(strict, again)
            if declared:
                findings.doubt(strict, Tables(again), doubtful[0])
            for rows in again:
                console.stage = f"Scoring: {findings.counts.rows:,} rows done"
                with refusing(arguments.file):
                    findings.add(rows, None if arguments.wrong_only else model.flag(rows.table))
        n, k = findings.counts.rows, findings.n_past_threshold
        if k > FAR_MORE * rate * n and bdtrc(k - 1, n, rate) < BY_CHANCE:
            console.note(drift_note(model, findings, rate))
        return findings.deliver(None if arguments.wrong_only else rate, console)


def rules_for(
    chunks: Chunks, model: FormulaDetector, declared: RulesFile | None, console: Console
) -> Rulebook:
    first = next(iter(chunks))
    own, dropped = model.strict_rules_, first.options.drop
    if declared:
        return declared.instead_of(own, Tables(chunks), first.options)
    if new := [name for name in first.table if name not in own.schema.columns]:
        console.note(f"The model has no rules for {listing(new, 10)}.")
    unwanted = set(map(key, dropped))
    rules = [rule for rule in own.rules if not unwanted & set(map(key, rule.needs))]
    return in_one_order(replace(own, rules=rules), Tables(chunks))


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
