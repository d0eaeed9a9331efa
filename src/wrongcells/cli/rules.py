"""`ocgp rules`: what a model has learnt."""

from argparse import Namespace
from math import isnan

import pyarrow as pa

from wrongcells.cli.console import printable, working
from wrongcells.cli.inputs import read_model
from wrongcells.cli.terminal import print_rows
from wrongcells.cli.writers import WRITERS, drafting


def run(arguments: Namespace) -> int:
    with working():
        rules = read_model(arguments.model)[0].rules()
        if arguments.output:
            with drafting(arguments.output, [arguments.model], WRITERS) as draft:
                table = pa.Table.from_pandas(rules, preserve_index=False)
                WRITERS[draft.suffix.lower()](iter([table]), draft)
    if arguments.output:
        print(f"Wrote {len(rules):,} rules to {arguments.output}.")
    elif rules.empty:
        print("The model found no rule between columns. It judges each cell by its column alone.")
    else:
        # A model of format 1 did not count how often its rules held.
        held = ["?" if isnan(share) else held_text(share) for share in rules["held"]]
        lines = list(zip(held, map(printable, rules["rule"]), strict=True))
        n_strict = rules["strict"].sum()
        if n_strict:
            print_rows(
                [["held", "strict rule: a cell that breaks it is wrong"], *lines[:n_strict]], [6]
            )
        if lines[n_strict:]:
            print("\n" * bool(n_strict), end="")
            print_rows([["held", "rule: a row that breaks it is unusual"], *lines[n_strict:]], [6])
    return 0


def held_text(share: float) -> str:
    """Never 100% of a rule that a row breaks."""
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"
