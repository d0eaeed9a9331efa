"""How the gate's time grows with the columns: with rules that it learns, and with two declared."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from detector.benchmarks.commands import ocgp

N_ROWS = 1000
LEARNT_WIDTHS = (30, 300)
DECLARED_WIDTHS = (30, 3000)
RULES = "rules:\n  - expression: x2 = x0 + x1\n  - unique: [x0, x1, x3]\n"


def write_table(path: Path, n_columns: int) -> None:
    """Of unrelated amounts, but for one sum. Every search for a formula then runs to its end."""
    amounts = np.random.default_rng(0).uniform(1, 99, (N_ROWS, n_columns)).round(2)
    table = pd.DataFrame(amounts).add_prefix("x")
    table["x2"] = (table["x0"] + table["x1"]).round(2)
    table.to_csv(path, index=False)


def compare(title: str, table: Path, widths: tuple[int, int], *flags: object) -> None:
    costs = []
    for n_columns in widths:
        write_table(table, n_columns)
        costs.append(ocgp("check", table, *flags, "--wrong-only", "--fail-on-flag"))
        print(f"{title}, {n_columns:,} columns: {costs[-1]}", flush=True)
    growth = costs[1].cpu / costs[0].cpu
    print(f"{widths[1] // widths[0]} times the columns: {growth:.1f} times the time")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        rules = Path(folder, "rules.yaml")
        rules.write_text(RULES)
        compare("learnt rules", table, LEARNT_WIDTHS)
        compare("two declared rules", table, DECLARED_WIDTHS, "--rules", rules)
