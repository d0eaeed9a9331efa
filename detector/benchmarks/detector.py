"""`FormulaDetector`: what evolution earns, and the commands' costs at ten times the usual size."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from detector.benchmarks.commands import ocgp
from detector.benchmarks.scripts.made_up import invoices
from ocgp import FormulaDetector
from ocgp.study.data.planted import planted_problem
from ocgp.study.judging.stats import estimate
from ocgp.study.metrics import auroc

VARIANTS = {"default": {}, "no evolution": {"n_rounds": 0}, "no formulas": {"n_formulas": 0}}
SIZES = (5_000, 50_000)


def planted(n_problems: int = 8) -> None:
    """Of 20 columns, one is the sum, difference, product or quotient of two others."""
    splits = [planted_problem(number, 500, 20)[0] for number in range(n_problems)]
    for name, options in VARIANTS.items():
        model = FormulaDetector(random_state=0, **options)
        found = [auroc(model.fit(s.train).score_samples(s.test), s.is_target) for s in splits]
        mean, low, high, _ = estimate(pd.Series(found))
        print(f"planted, {name}: AUROC {mean:.3f} ({low:.3f} to {high:.3f})")


def growth(folder: Path) -> None:
    """On invoices with ids, dates, keys and sums, so the strict rules have work too."""
    table, model, output = (folder / name for name in ("t.csv", "model.json", "out.csv"))
    for n_rows in SIZES:
        invoices(n_rows, np.random.default_rng(0)).to_csv(table, index=False)
        fit = ocgp("fit", table, "-o", model)
        print(f"fit, {n_rows:,} rows: {fit}; {model.stat().st_size / 1000:.0f} kB")
        print(f"score, {n_rows:,} rows: {ocgp('score', model, table, '-o', output)}")
        print(f"check, {n_rows:,} rows: {ocgp('check', table, '-o', output)}", flush=True)


def main() -> None:
    planted()  # It compiles, if need be.
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))
