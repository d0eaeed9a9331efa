"""`ocgp check --rules --wrong-only`, beside `read_table` alone and pandera on the same rules."""

import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from detector.benchmarks.commands import cost_of, ocgp

SIZES, LEARNT_FROM, N_WRONG = (2_000, 1_000_000), 2_000, 20
RULES = """\
rules:
  - expression: total = net + tax
  - expression: net = qty * price
  - expression: shipped >= ordered
  - expression: price > 0
    unless: status = "waived"
  - not_null: [invoice, total]
  - unique: [invoice]
  - accepted_values: {column: status, values: [paid, open, waived]}
  - key: [item]
    gives: price
"""
READ = "import sys, ocgp; ocgp.read_table(sys.argv[1])"
PANDERA = """\
import sys
import pandas as pd, pandera.pandas as pa
C, K = pa.Column, pa.Check
schema = pa.DataFrameSchema(
    {
        "invoice": C(unique=True),
        "total": C(float),
        "status": C(checks=K.isin(["paid", "open", "waived"])),
    },
    checks=[
        K(lambda t: (t.total - t.net - t.tax).abs() < 0.01),
        K(lambda t: (t.net - t.qty * t.price).abs() < 0.01),
        K(lambda t: t.shipped >= t.ordered),
        K(lambda t: (t.price > 0) | (t.status == "waived")),
        K(lambda t: t.price == t["item"].map(t.groupby("item").price.agg(lambda p: p.mode()[0]))),
    ],
)
try:
    schema.validate(pd.read_csv(sys.argv[1], parse_dates=["ordered", "shipped"]), lazy=True)
except pa.errors.SchemaErrors as errors:
    found = errors.failure_cases["index"].drop_duplicates() + 1
    found.to_frame("row").to_csv(sys.argv[2])
"""


def orders(n_rows: int) -> pd.DataFrame:
    """With some wrong totals."""
    rng = np.random.default_rng(0)
    item, qty = rng.integers(40, size=n_rows), rng.integers(1, 20, n_rows)
    ordered = np.datetime64("2024-01-01") + rng.integers(365, size=n_rows)
    price = (4.99 + 1.5 * item**1.2).round(2)
    net = (qty * price).round(2)
    total = (net + (tax := (0.2 * net).round(2))).round(2)
    total[:: n_rows // N_WRONG] += 10
    return pd.DataFrame(
        {
            "invoice": "INV-" + pd.Series(range(10**7, 10**7 + n_rows)).astype("str"),
            "ordered": ordered.astype(str),
            "shipped": (ordered + rng.integers(9, size=n_rows)).astype(str),
            "status": rng.choice(["paid", "open", "waived"], n_rows),
            "item": "item " + pd.Series(item).astype("str"),
            **{"qty": qty, "price": price, "net": net, "tax": tax, "total": total.round(2)},
        }
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        table, out = Path(name, "orders.csv"), Path(name, "wrong.csv")
        files = {"declared": Path(name, "declared.yaml"), "learnt": Path(name, "learnt.yaml")}
        files["declared"].write_text(RULES)
        for n_rows in SIZES:
            # Not in this process, since each command's peak memory starts at ours.
            cost_of(sys.executable, "-m", "detector.benchmarks.rules", n_rows, table)
            if n_rows == LEARNT_FROM:
                ocgp("rules", table, "-o", files["learnt"])
            reading = cost_of(sys.executable, "-c", READ, table)
            print(f"{n_rows:,} x 10, read_table: {reading}")
            for kind in [*files, *["pandera"] * bool(find_spec("pandera"))]:
                out.unlink(missing_ok=True)
                if kind in files:
                    cost = ocgp("check", table, "--rules", files[kind], "--wrong-only", "-o", out)
                else:
                    cost = cost_of(sys.executable, "-c", PANDERA, table, out)
                found = f"{pd.read_csv(out)['row'].nunique()} rows found, {N_WRONG} spoilt"
                print(f"  {kind}: {cost}; {cost.cpu / reading.cpu:.1f} times read_table; {found}")


if __name__ == "__main__":
    orders(int(sys.argv[1])).to_csv(sys.argv[2], index=False)
