"""`ocgp rules`: the rules of a table or a model, as a list to read or a file to edit."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext
from math import isnan
from pathlib import Path

import pandas as pd
import pyarrow as pa

from ocgp.errors import InputError
from wrongcells.cli.console import Console, printable, working
from wrongcells.cli.inputs import read_whole, review_columns
from wrongcells.cli.terminal import counted, holding, print_rows
from wrongcells.cli.writers import WRITERS, drafting, is_model, is_ours
from wrongcells.strict.rulebook import Rulebook
from wrongcells.strict.rules_file import SUFFIXES, is_unedited, rules_text


def run(arguments: Namespace) -> int:
    output, suffix = arguments.output, Path(arguments.output or "").suffix.lower()
    is_earlier = is_unedited if suffix in SUFFIXES else is_ours
    place = drafting(output, [arguments.file], [*SUFFIXES, *WRITERS], is_earlier)
    with working() as console, nullcontext() if output is None else place as draft:
        strict, listing, scored = rules_of(arguments, console)
        if draft and suffix in SUFFIXES:
            draft.write_text(rules_text(strict), encoding="utf-8")
        elif draft:
            WRITERS[suffix](iter([pa.Table.from_pandas(listing(), preserve_index=False)]), draft)
        console.note(*strict.unchecked)
    if output and suffix in SUFFIXES:
        held = holding(strict.quoted_columns())
        print(f"Wrote {counted(len(strict.rules), 'rule')} to {output}. {held}")
    elif output:
        held = holding(list(dict.fromkeys([*strict.quoted_columns(), *scored])), "may hold")
        print(f"Wrote {counted(len(listing()), 'rule')} to {output}. {held}")
    else:
        show(listing())
    return 0


def rules_of(
    arguments: Namespace, console: Console
) -> tuple[Rulebook, Callable[[], pd.DataFrame], list[str]]:
    """The strict ones, what lists all, and the columns of the score."""
    path = Path(arguments.file)
    if path.suffix.lower() == ".json" or (path.is_file() and is_model(path)):
        from wrongcells.cli.models import read_model  # A table does without its slow libraries.

        if arguments.drop:
            raise InputError(
                f"{path} is a model, and keeps its columns. Give --drop to `ocgp fit`."
            )
        model = read_model(arguments.file)[0]
        return model.strict_rules_, model.rules, list(model.columns_)
    rows = read_whole(arguments, console)
    review_columns(arguments.file, rows, console, for_score=False)
    console.stage = f"Learning from {len(rows.table):,} rows"
    strict = Rulebook.learn(rows.table, rows.schema)
    return strict, lambda: strict.listing().assign(strict=True), []


def show(rules: pd.DataFrame) -> None:
    if rules.empty:
        print("No rule between columns was found. Each cell is judged by its column alone.")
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


def held_text(share: float) -> str:
    """Never 100% of a rule that a row breaks."""
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"
