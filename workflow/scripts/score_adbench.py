"""One of ADBench's sets: train each method on half of the normal rows, and rank the rest."""

import pickle
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import StandardScaler

from ocgp.gp import OneClassGP
from ocgp.pool import PooledGP
from ocgp.study.data.splits import MAX_TARGETS, MAX_TEST, MAX_TRAIN, stream
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.metrics import auroc
from ocgp.study.replication.runs import compile_engine
from ocgp.study.rivals import ROSTER, NoPrograms
from wrongcells.detector import FormulaDetector


def models(seed: int, gp: dict[str, Any]) -> dict[str, Any]:
    rivals = ("ocsvm", "wocsvm", "iforest", "lof", "knn")
    return {
        "gp": OneClassGP(**gp, random_state=seed),
        "pooled_gp": PooledGP(random_state=seed),
        "pooled_gp_unevolved": PooledGP(random_state=seed, evolve=False),
        **{name: ROSTER[name].make(seed) for name in rivals},
        "no_programs": NoPrograms(),
        "formula": FormulaDetector(random_state=seed),
    }


def split(is_anomaly: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows for training, and those for testing."""
    rng = stream("adbench", seed)
    normal, held_back = np.array_split(rng.permutation(np.flatnonzero(~is_anomaly)), 2)
    test = rng.permutation(np.concatenate([held_back, np.flatnonzero(is_anomaly)]))
    return normal[:MAX_TRAIN], test[:MAX_TEST]


def measure(
    model: Any, train: np.ndarray, test: np.ndarray, is_anomaly: np.ndarray
) -> dict[str, float]:
    # These two scale their own input, and take a false alarm rate.
    is_ours = isinstance(model, PooledGP | FormulaDetector)
    if not is_ours:
        scaler = StandardScaler().fit(train)
        train = scaler.transform(train)
        test = scaler.transform(test)
    if isinstance(model, OneClassGP):
        train = train[:MAX_TARGETS]

    start = time.process_time()
    model.fit(train)
    fitted = time.process_time()
    if isinstance(model, NoPrograms):
        scores = model.decision_function(test)
    else:
        scores = model.score_samples(test)
    scored = time.process_time()

    false_alarms = np.nan
    if is_ours:
        false_alarms = np.mean(scores[~is_anomaly] < model.offset_)
    if isinstance(model, FormulaDetector):
        model = model._model  # Pickling the whole would learn strict rules, which take no part.
    return {
        "fit_seconds": fitted - start,
        "score_seconds": scored - fitted,
        "auroc": auroc(scores, ~is_anomaly),
        "average_precision": average_precision_score(is_anomaly, -scores),
        "false_alarms": false_alarms,
        "bytes": len(pickle.dumps(model)),
    }


def benchmark(path: Path, n_seeds: int, gp: dict[str, Any]) -> pd.DataFrame:
    with np.load(path) as file:
        X = file["X"].astype(np.float64)
        is_anomaly = file["y"] == 1
    compile_engine()  # So that no time holds the loading of kernels.
    FormulaDetector(random_state=0).fit(np.random.default_rng(0).random((100, 3)))
    rows = []
    for seed in range(n_seeds):
        train, test = split(is_anomaly, seed)
        for method, model in models(seed, gp).items():
            found = measure(model, X[train], X[test], is_anomaly[test])
            rows.append({"dataset": path.stem, "method": method, "seed": seed, **found})
    return pd.DataFrame(rows)


with logged(snakemake):
    settings = snakemake.params.settings
    runs = benchmark(Path(snakemake.input.data), settings["seeds"], settings["gp"])
    write_tables({"runs": runs}, snakemake.output)
