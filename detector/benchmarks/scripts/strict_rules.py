"""Strict rules beside OutlierTree: on made-up tables with known mistakes, and on real ones."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec

import numpy as np
import pandas as pd

from made_up import SPOILT, TABLES
from mistakes import spoil
from ocgp.study.data.splits import stream
from wrongcells.strict.rulebook import Rulebook
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER, Schema

ROWS_FOR_A_MISTAKE = 1000  # of each kind
IN_SPOILT, IN_CLEAN = "right row, spoilt table", "right row, clean table"


def strict_rules(table: pd.DataFrame) -> pd.DataFrame:
    """What `ocgp check --wrong-only` finds."""
    return Rulebook.learn(table, Schema.learn(table)).wrong_cells(table)


def outlier_tree(table: pd.DataFrame) -> pd.DataFrame:
    """With its defaults, on its own rows. It takes dates as numbers, and no ids or free text."""
    from outliertree import OutlierTree

    schema = Schema.learn(table)
    values = schema.apply(table, schema.names(NUMBER, CATEGORY, DATE))
    for name in schema.names(DATE):
        values[name] = (values[name] - values[name].min()) / pd.Timedelta(days=1)
    values = values.replace(np.inf, np.nan).astype(dict.fromkeys(schema.names(CATEGORY), object))
    found = OutlierTree(nthreads=1).fit(values, outliers_print=None, return_outliers=True)
    named = [(row, each["column"]) for row, each in found["suspicious_value"].items() if each]
    return pd.DataFrame(named, columns=["row", "column"])


def methods() -> dict[str, Callable[[pd.DataFrame], pd.DataFrame]]:
    """OutlierTree has to be compiled, so the page can do without it."""
    peers = {"outliertree": outlier_tree} if find_spec("outliertree") else {}
    return {"strict": strict_rules, **peers}


def on_made_up_tables(sizes: Iterable[int]) -> pd.DataFrame:
    """For each table, size, method and kind of mistake: how many were `made`, how many of their
    rows were `found`, and how often the cell was `named`. Two more kinds count right rows."""
    lines = []
    for name, n_rows in [(name, n_rows) for n_rows in sizes for name in TABLES]:
        rng = stream(f"made-up {name}", n_rows)
        clean = TABLES[name](n_rows, rng)
        spoilt, made = spoil(clean, SPOILT[name], max(n_rows // ROWS_FOR_A_MISTAKE, 1), rng)
        for method, find in methods().items():
            found, start = find(spoilt), (name, n_rows, method)
            blamed = {(row, c) for row, own in found[["row", "column"]].values for c in (own, "")}
            made["found"] = made["row"].isin(found["row"])
            made["named"] = [(row, c) in blamed for row, c in made[["row", "column"]].values]
            for kind, own in made.groupby("kind", sort=False):
                lines.append((*start, kind, len(own), own["found"].sum(), own["named"].sum()))
            n_accused = len(set(found["row"]) - set(made["row"]))
            lines.append((*start, IN_SPOILT, n_rows - len(made), n_accused, 0))
            lines.append((*start, IN_CLEAN, n_rows, find(clean)["row"].nunique(), 0))
    columns = ["table", "rows", "method", "kind", "made", "found", "named"]
    return pd.DataFrame(lines, columns=columns)


def on_real_table(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """How many rows each method accuses of the table as it comes; and our commonest reason."""
    lines = []
    for method, find in methods().items():
        found, reason = find(table), ""
        if "rule" in found and len(found):
            reason = found["reason"][found["rule"] == found["rule"].mode()[0]].iloc[0]
        lines.append((name, len(table), method, found["row"].nunique(), reason))
    return pd.DataFrame(lines, columns=["table", "rows", "method", "accused", "reason"])
