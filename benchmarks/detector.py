"""`FormulaDetector`: planted relations, dirty tables, then its speed, memory and size."""

import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest

from benchmarks.common import peak_megabytes
from ocgp import FormulaDetector
from ocgp.study.data.planted import planted_problem
from ocgp.study.metrics import auroc
from ocgp.study.rivals import NeighbourDistance
from swapped_cells import swap_cells

VARIANTS = {"default": {}, "no evolution": {"n_rounds": 0}, "no formulas": {"n_formulas": 0}}


def seconds(work: Callable[..., object], *args: object) -> float:
    """Of the processor, so that other programs do not count."""
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def planted(n_columns: int) -> None:
    scores: dict[str, list[float]] = {name: [] for name in [*VARIANTS, "nearest neighbours"]}
    named = []
    for number in range(16):
        split, involved = planted_problem(number, 500, n_columns)
        models = [FormulaDetector(random_state=number, **options) for options in VARIANTS.values()]
        for found, model in zip(scores.values(), [*models, NeighbourDistance()], strict=True):
            found.append(auroc(model.fit(split.train).score_samples(split.test), split.is_target))
        flagged = split.test[(models[0].predict(split.test) == -1) & ~split.is_target]
        for formula in models[0].explain(flagged, top=1)["formula"]:
            named.append(set(map(int, re.findall(r"x(\d+)", formula))) == set(involved))
    means = ", ".join(f"{name} {np.mean(found):.3f}" for name, found in scores.items())
    print(f"planted, {n_columns} columns: {means}; exactly its columns named: {np.mean(named):.1%}")


def dirty(n_rows: int = 3000) -> None:
    """Two tables of which 2% of the rows are wrong, and a clean one from the same source."""
    rng = np.random.default_rng(0)
    volts, amps, speed, hours = rng.uniform(1, 3, (4, 2 * n_rows)).round(2)
    both = pd.DataFrame({"volts": volts, "amps": amps, "speed": speed, "hours": hours})
    both["watts"] = (volts * amps + rng.normal(0, 0.05, len(both))).round(2)
    both["gear"] = np.where(speed + rng.normal(0, 0.1, len(both)) > 2, "high", "low")
    clean, table, is_right = both[:n_rows], both[n_rows:].copy(), np.arange(n_rows) % 50 > 0
    large = table.assign(amps=table["amps"] * np.where(is_right, 1, 10))
    flagged = FormulaDetector(0.01, 0).fit_flag(large)["flagged"]
    table[~is_right] = swap_cells(table[~is_right], clean, rng)[0]
    own = FormulaDetector(random_state=0).fit_flag(table)["score"].to_numpy()
    best = FormulaDetector(random_state=0).fit(clean).score_samples(table)
    print(
        f"fit_flag at 1%: {flagged[~is_right].mean():.0%} of tenfold numbers, and "
        f"{flagged[is_right].mean():.1%} of the other rows; on swapped cells AUROC "
        f"{auroc(own, is_right):.3f}, against {auroc(best, is_right):.3f} from clean rows"
    )


def clusters(n_rows: int, n_columns: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    return rng.normal(size=(n_rows, n_columns)) + rng.choice(
        rng.normal(0, 2, (8, n_columns)), n_rows
    )


def kilobytes(model: FormulaDetector) -> float:
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.json"))
        return Path(folder, "model.json").stat().st_size / 1000


def main() -> None:
    for n_columns in (5, 20):
        planted(n_columns)
    dirty()
    X, model = clusters(100_000, 30), FormulaDetector(random_state=0)
    fit, score = seconds(model.fit, X), seconds(model.score_samples, X)
    flag = seconds(model.flag, X)
    forest = seconds(lambda: IsolationForest(random_state=0).fit(X).score_samples(X))
    neighbours = 10 * seconds(NeighbourDistance().fit(X).score_samples, X[::10])
    print(
        f"100,000 x 30: fit {fit:.1f} s, {fit / forest:.1f}x Isolation Forest's fit and scoring; "
        f"scoring {score:.2f} s, {neighbours / score:.0f}x faster than nearest neighbours; "
        f"flag {flag / score:.1f}x scoring; {kilobytes(model):.0f} kB"
    )
    X = clusters(1_000_000, 30)
    extra = peak_megabytes(lambda: model.fit(X).score_samples(X))
    print(
        f"1,000,000 x 30, fit and scoring: {extra:.0f} MB beside the data's {X.nbytes / 1e6:.0f} MB"
    )
    fit = seconds(model.fit, clusters(10_000, 2000))
    print(f"10,000 x 2,000: fit {fit:.1f} s; {kilobytes(model):.0f} kB")
