"""Section 4.2: the one-class, weighted one-class and binary ν-SVMs, swept over ν."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from sklearn.svm import NuSVC

from ocgp.study.jobs.job import log
from ocgp.study.metrics import rates
from ocgp.study.replication.nu import nu_grid, nu_max
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.replication.working_set import fit_on_working_set
from ocgp.svm import PlainOffsetSVM

MAX_ITER = 1_000_000
RAW_OUTLIERS = 10_000  # On raw features nearly every row becomes a support vector.
GRID = 2.0**16


def on_grid(X: np.ndarray) -> np.ndarray:
    """Rounded to 16 binary places, so that LIBSVM's dot products are exact on any BLAS kernel."""
    return np.round(X * GRID) / GRID


def svm_features(scale: bool = True) -> Pipeline:
    """What every SVM of the study gets: by default, its training rows' range as [-1, 1]."""
    if scale:
        return make_pipeline(MinMaxScaler((-1, 1)), FunctionTransformer(on_grid))
    return make_pipeline(FunctionTransformer(on_grid))


def fit_svm(
    method: str,
    nu: float,
    targets: np.ndarray,
    outliers: np.ndarray,
    k: int,
    scale: bool = True,
    working_set: bool = False,
) -> Pipeline:
    """One of the three SVMs, behind its `svm_features`."""
    scaler = svm_features(scale)
    if method != "nusvm":
        weighting = "neighbors" if method == "wocsvm" else "none"
        svm = PlainOffsetSVM(nu, "auto", weighting, k, MAX_ITER)
        return make_pipeline(scaler, svm).fit(targets)
    # Under the lower limit LIBSVM silently returns a model that it has not optimised.
    low = 1 / (len(targets) + len(outliers))
    high = nu_max(len(targets), len(outliers))
    if not low <= nu < high:
        raise ValueError(f"nu must be at least {low:.3g} and under {high:.9g}, not {nu}.")
    rows = np.vstack([targets, outliers])
    labels = np.repeat([1, -1], [len(targets), len(outliers)])
    binary = NuSVC(nu=nu, gamma="auto", max_iter=MAX_ITER, random_state=0)
    if not working_set:
        return make_pipeline(scaler, binary).fit(rows, labels)
    rows = scaler.fit_transform(rows)
    return make_pipeline(
        scaler, fit_on_working_set(binary, rows[: len(targets)], rows[len(targets) :])
    )


def converged(model: Pipeline) -> bool:
    return bool(np.all(model[-1].n_iter_ < model[-1].max_iter))


class SVMs(NamedTuple):
    """The SVMs of one problem under one reading."""

    problem: Problem  # as they get it
    own_scale: bool
    raw: bool
    working_set: bool

    @classmethod
    def under(cls, reading: Assumptions, problem: Problem) -> Self:
        level = reading["svm_scaling"]
        raw = level == "none" or (level == "gp" and reading["scaling"] == "none")
        if raw:
            problem = replace(problem, outliers=problem.outliers[:RAW_OUTLIERS])
        elif level == "gp":
            problem = problem.scaled(reading["scaling"])
        return cls(problem, level == "own", raw, len(problem.outliers) > RAW_OUTLIERS)

    def binary_nus(self, step: float | None) -> list[float]:
        """Table 3's grid or, on raw features, where a fit is slow, one mid-range value."""
        sizes = len(self.problem.split.targets), len(self.problem.outliers)
        if self.raw:
            grid = nu_grid(*sizes, None)
            return [grid[len(grid) // 2]]
        return nu_grid(*sizes, step)

    def fit(self, method: str, nu: float, k: int) -> Pipeline:
        rows = self.problem.split.targets, self.problem.outliers
        return fit_svm(method, nu, *rows, k, self.own_scale, self.working_set)

    def sweep(self, grids: dict[str, list[float]], k: int) -> tuple[pd.DataFrame, np.ndarray]:
        """A point for each method and ν, and its scores on the held-out rows.

        One that cannot be fitted is recorded, without rates.
        """
        points = []
        scores = []
        split = self.problem.split
        for method, grid in grids.items():
            for nu in grid:
                point: dict[str, Any] = {"method": method, "setting": nu}
                try:
                    model = self.fit(method, nu, k)
                except ValueError as error:
                    log.warning("No %s at nu = %s: %s", method, nu, error)
                    scores.append(np.full(len(split.labels), np.nan))
                    point["status"] = "refused"
                else:
                    scores.append(model.decision_function(split.held_out))
                    point |= rates(scores[-1][: len(split.test)] >= 0, split.is_target)
                    point["status"] = "ok" if converged(model) else "not converged"
                points.append(point)
        columns = ["method", "setting", "dr", "fpr", "accuracy", "status"]
        return pd.DataFrame(points, columns=columns), np.array(scores, np.float32)


def sweep_svms(
    reading: Assumptions, problem: Problem, svm: dict[str, Any], nu_step: float | None
) -> tuple[pd.DataFrame, np.ndarray]:
    svms = SVMs.under(reading, problem)
    grids = {"ocsvm": svm["nus"], "nusvm": svms.binary_nus(nu_step), "wocsvm": svm["nus"]}
    return svms.sweep(grids, svm["n_neighbors"])
