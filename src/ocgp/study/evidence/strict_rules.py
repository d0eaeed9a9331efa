"""Strict rules beside OutlierTree: on made-up tables with known mistakes, and on real ones."""

from collections.abc import Callable
from importlib.util import find_spec

import pandas as pd

from ocgp.formulas.strict.rulebook import Rulebook
from ocgp.study.data.splits import stream
from ocgp.study.evidence.cell_peers import outlier_tree
from ocgp.study.evidence.made_up import SPOILT, TABLES
from ocgp.study.evidence.mistakes import spoil
from ocgp.tables.schema import Schema

SIZES = {300: 1, 3000: 3}  # rows, and the mistakes of each kind among them


def strict_rules(table: pd.DataFrame) -> pd.DataFrame:
    """What `ocgp check --wrong-only` finds."""
    return Rulebook.learn(table, Schema.learn(table)).wrong_cells(table)


def methods() -> dict[str, Callable[[pd.DataFrame], pd.DataFrame]]:
    return {"strict": strict_rules} | (
        {"outliertree": outlier_tree} if find_spec("outliertree") else {}
    )


def on_made_up_tables() -> pd.DataFrame:
    """For each table, size, method and kind of mistake: how many were `made`, how many of their
    rows were `found`, and how often the cell was `named`. Two more lines count right rows."""
    lines = []
    for name, make in TABLES.items():
        for n_rows, n_each in SIZES.items():
            rng = stream(f"made-up {name}", n_rows)
            clean = make(n_rows, rng)
            spoilt, made = spoil(clean, SPOILT[name], n_each, rng)
            for method, find in methods().items():
                found, start = find(spoilt), (name, n_rows, method)
                cells = set(zip(found["row"], found["column"], strict=True))
                for kind, own in made.groupby("kind", sort=False):
                    is_found = own["row"].isin(found["row"])
                    is_named = [
                        cell in cells for cell in zip(own["row"], own["column"], strict=True)
                    ]
                    n_named = (is_found & ((own["column"] == "") | is_named)).sum()
                    lines.append((*start, kind, len(own), is_found.sum(), n_named))
                n_accused = len(set(found["row"]) - set(made["row"]))
                lines.append((*start, "right row, spoilt table", n_rows - len(made), n_accused, 0))
                lines.append(
                    (*start, "right row, clean table", n_rows, find(clean)["row"].nunique(), 0)
                )
    return pd.DataFrame(
        lines, columns=["table", "rows", "method", "kind", "made", "found", "named"]
    )


def on_real_table(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """How many rows each method accuses of the table as it comes; and our commonest reason."""
    lines = []
    for method, find in methods().items():
        found = find(table)
        is_ours = len(found) and method == "strict"
        reason = (
            found["reason"][found["rule"] == found["rule"].mode()[0]].iloc[0] if is_ours else ""
        )
        lines.append((name, len(table), method, found["row"].nunique(), reason))
    return pd.DataFrame(lines, columns=["table", "rows", "method", "accused", "reason"])
