"""For each method of the fair comparison, the lines that fit it as compare_fairly.py does.

They use only documented names. A test holds each to the comparison's own scores.
"""

from inspect import signature
from typing import Any, NamedTuple

from ocgp.gp import OneClassGP
from ocgp.study.data.splits import MAX_TRAIN
from ocgp.study.replication.baselines import MAX_ITER, RAW_OUTLIERS
from ocgp.study.replication.nu import nu_grid
from ocgp.study.replication.readings import Assumptions
from ocgp.study.rivals import NEIGHBOURS, REJECTED, baseline
from own_table.source import call

Settings = dict[str, Any]
SCALERS = {
    "symmetric": "MinMaxScaler((-1, 1))",
    "unit": "MinMaxScaler()",
    "standard": "StandardScaler()",
}
ON_FEW_TARGETS = ["gp", "gp_companion", "ocsvm", "wocsvm", "nusvm", "nusvm_scaled"]


class Recipe(NamedTuple):
    """`lines` fit on `X`, and `score` is the expression that scores another `X`."""

    lines: list[str]
    score: str = "model.decision_function(X)"
    has_names: bool = False  # whether X is a DataFrame, so that programs print with its names


def reading_of(method: str, settings: Settings) -> Assumptions:
    if method == "nusvm_scaled":
        return Assumptions({"scaling": "symmetric"})
    readings = settings["readings"]
    return Assumptions(readings.get(method, readings["gp"]))


def most_targets(method: str, settings: Settings) -> int:
    if method in ON_FEW_TARGETS:
        return min(settings["max_targets"], MAX_TRAIN)
    return MAX_TRAIN


def scaled(scaling: str, recipe: Recipe) -> Recipe:
    if scaling == "none":
        return recipe
    lines = [f"scaler = {SCALERS[scaling]}.fit(X)", "X = scaler.transform(X)", *recipe.lines]
    return Recipe(lines, recipe.score.replace("(X)", "(scaler.transform(X))"))


def fitted(estimator: str) -> Recipe:
    return Recipe([f"model = {estimator}", "model.fit(X)"])


def outlier_lines(reading: Assumptions, n: int) -> list[str]:
    """They draw the artificial outliers around an X that the reading has scaled."""
    ball = {"margin": reading["margin"], "centre": reading["centre"]}
    lines = [f"outliers = {call('sample_outliers', 'X', n=n, random_state=0, **ball)}"]
    if reading["whole_numbers"] == "continuous":
        return lines
    rounding = [
        "whole = (encoding.apply(targets).to_numpy() % 1 == 0).all(axis=0)",
        "outliers[:, whole] = outliers[:, whole].round()",
    ]
    if reading["scaling"] == "none":
        return lines + rounding
    unscale = "outliers = scaler.inverse_transform(outliers)"
    return [*lines, unscale, *rounding, "outliers = scaler.transform(outliers)"]


def gp(reading: Assumptions, settings: Settings) -> Recipe:
    defaults = {name: own.default for name, own in signature(OneClassGP).parameters.items()}
    defaults["reading"] = []
    given = reading.parameters(settings["gp"])
    changed = {name: value for name, value in given.items() if value != defaults[name]}
    lines = [
        *outlier_lines(reading, settings["n_outliers"]),
        f"model = {call('OneClassGP', **changed, random_state=0)}",
        "model.fit(X, outliers=outliers)",
    ]
    return scaled(reading["scaling"], Recipe(lines, has_names=True))


def svm_scaling(reading: Assumptions) -> str:
    return {"own": "symmetric", "gp": reading["scaling"], "none": "none"}[reading["svm_scaling"]]


def binary_svm(reading: Assumptions, settings: Settings, n_targets: int) -> Recipe:
    n_outliers = settings["n_outliers"]
    step = settings["nu_step"]
    if svm_scaling(reading) == "none":
        n_outliers = min(n_outliers, RAW_OUTLIERS)
        step = None
    grid = nu_grid(n_targets, n_outliers, step)
    lines = [
        *scaled(reading["scaling"], Recipe(outlier_lines(reading, n_outliers))).lines,
        "labels = np.repeat([1, -1], [len(X), len(outliers)])",
        "X = np.vstack([X, outliers])",
    ]
    svm = call("NuSVC", nu=grid[len(grid) // 2], gamma="auto", max_iter=MAX_ITER)
    fit = Recipe([f"model = {svm}", "model.fit(X, labels)"])
    if reading["svm_scaling"] == "gp":  # It keeps the scale in which the outliers were drawn.
        return Recipe(lines + fit.lines, scaled(reading["scaling"], fit).score)
    if reading["scaling"] != "none":
        lines.append("X = scaler.inverse_transform(X)")
    fit = scaled(svm_scaling(reading), fit)
    return Recipe(lines + fit.lines, fit.score)


def users_baseline(name: str, spec: dict[str, Any]) -> Recipe:
    method = baseline(name, spec)
    made = method.make(0).get_params()
    implied = {key: made[key] for key in ("random_state", "novelty") if key in made}
    module, _, kind = spec["estimator"].rpartition(".")
    recipe = fitted(call(kind, **implied | spec.get("params", {})))
    recipe.lines.insert(0, f"from {module} import {kind}")
    if method.scale:
        return scaled("standard", recipe)
    return recipe


def recipe_of(method: str, settings: Settings, n_targets: int) -> Recipe:
    """`n_targets` is the number of rows in X."""
    if method in settings["baselines"]:
        return users_baseline(method, settings["baselines"][method])
    reading = reading_of(method, settings)
    match method:
        case "gp" | "gp_companion":
            return gp(reading, settings)
        case "pooled_gp":
            return fitted(call("PooledGP", false_alarm_rate=REJECTED, random_state=0))
        case "nusvm" | "nusvm_scaled":
            return binary_svm(reading, settings, n_targets)
        case "ocsvm":
            svm = call("OneClassSVM", nu=REJECTED, gamma="auto")
            return scaled(svm_scaling(reading), fitted(svm))
        case "wocsvm":
            svm = call("WeightedOneClassSVM", nu=REJECTED, gamma="auto", n_neighbors=settings["k"])
            return scaled(svm_scaling(reading), fitted(svm))
        case "iforest":
            return fitted(call("IsolationForest", contamination=REJECTED, random_state=0))
        case "knn":
            lines = [
                f"model = NearestNeighbors(n_neighbors={NEIGHBOURS}).fit(X)",
                f"limit = np.quantile(model.kneighbors()[0].mean(axis=1), {1 - REJECTED})",
            ]
            return scaled("standard", Recipe(lines, "limit - model.kneighbors(X)[0].mean(axis=1)"))
        case "no_programs":
            lines = [f"limit = np.quantile(np.square(X).sum(axis=1), {1 - REJECTED})"]
            return scaled("standard", Recipe(lines, "limit - np.square(X).sum(axis=1)"))
    raise ValueError(f"own_table/recipes.py has no lines that fit {method!r}.")
