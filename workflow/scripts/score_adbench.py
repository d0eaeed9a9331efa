"""The detector benchmark: train on half of a set's normal rows, and rank the rest."""

import pickle
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import StandardScaler

from ocgp.gp import OneClassGP
from ocgp.study.data.splits import MAX_TARGETS, MAX_TEST, MAX_TRAIN, stream
from ocgp.study.jobs.job import logged
from ocgp.study.metrics import auroc
from ocgp.study.replication.runs import compile_engine
from ocgp.study.rivals import ROSTER
from wrongcells.detector import FormulaDetector


def detectors(seed: int, gp: dict[str, Any]) -> dict[str, Any]:
    return {
        "formula": FormulaDetector(random_state=seed),
        "formula_small": FormulaDetector(
            random_state=seed, n_formulas=20, n_centres=32, n_conditions=0
        ),
        "formula_unevolved": FormulaDetector(random_state=seed, n_rounds=0),
        "formula_none": FormulaDetector(random_state=seed, n_formulas=0),
        "gp": OneClassGP(**gp, random_state=seed),
        **{name: ROSTER[name].make(seed) for name in ("ocsvm", "wocsvm", "iforest", "lof", "knn")},
    }


def benchmark(path: Path, n_seeds: int, gp: dict[str, Any]) -> pd.DataFrame:
    with np.load(path) as file:
        X, is_anomaly = file["X"].astype(np.float64), file["y"] == 1
    compile_engine()  # So that no time holds the loading of kernels.
    FormulaDetector(random_state=0).fit(np.random.default_rng(0).random((100, 3)))
    rows = []
    for seed in range(n_seeds):
        rng = stream("adbench", seed)
        normal, held_back = np.array_split(rng.permutation(np.flatnonzero(~is_anomaly)), 2)
        test = rng.permutation(np.concatenate([held_back, np.flatnonzero(is_anomaly)]))[:MAX_TEST]
        raw, labels = (X[normal[:MAX_TRAIN]], X[test]), is_anomaly[test]
        standardised = tuple(map(StandardScaler().fit(raw[0]).transform, raw))
        for method, model in detectors(seed, gp).items():
            is_ours = isinstance(model, FormulaDetector)
            train_rows, test_rows = raw if is_ours else standardised
            start = time.process_time()
            model.fit(train_rows[:MAX_TARGETS] if method == "gp" else train_rows)
            fitted = time.process_time()
            scores = model.score_samples(test_rows)
            rows.append(
                {
                    "dataset": path.stem,
                    "method": method,
                    "seed": seed,
                    "fit_seconds": fitted - start,
                    "score_seconds": time.process_time() - fitted,
                    "auroc": auroc(scores, ~labels),
                    "average_precision": average_precision_score(labels, -scores),
                    "false_alarms": np.mean(scores[~labels] < model.offset_) if is_ours else None,
                    "bytes": len(pickle.dumps(model._model if is_ours else model)),
                }
            )
    return pd.DataFrame(rows)


with logged(snakemake):
    settings = snakemake.params.settings
    runs = benchmark(Path(snakemake.input.data), settings["seeds"], settings["gp"])
    runs.to_csv(snakemake.output[0], index=False)
