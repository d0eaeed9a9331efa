"""The outlier detectors that the GP is compared with, and a user's own."""

from collections.abc import Callable
from inspect import signature
from pkgutil import resolve_name
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import StandardScaler

from ocgp.errors import InputError
from ocgp.study.data.splits import Split
from ocgp.study.metrics import auroc
from ocgp.svm import PlainOffsetSVM

REJECTED = 0.1  # the share of targets that a method with such a setting is told to reject


class Method(NamedTuple):
    make: Callable[[int], Any]  # from a seed
    scale: bool = True  # whether it gets standardised features

    def decisions(self, train: np.ndarray, test: np.ndarray, seed: int) -> np.ndarray:
        if self.scale:
            scaler = StandardScaler().fit(train)
            train = scaler.transform(train)
            test = scaler.transform(test)
        return self.make(seed).fit(train).decision_function(test)


class NoPrograms:
    """Scores a standardised row by each column's distance from its mean, and nothing else."""

    def fit(self, X: np.ndarray) -> Self:
        self.limit = np.quantile(np.square(X).sum(axis=1), 1 - REJECTED)
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.limit - np.square(X).sum(axis=1)


def isolation_forest(seed: int) -> IsolationForest:
    return IsolationForest(contamination=REJECTED, random_state=seed)


RIVALS = {
    "iforest": Method(isolation_forest, scale=False),
    "no_programs": Method(lambda _: NoPrograms()),
}


def rival_aurocs(split: Split) -> dict[str, float]:
    decisions = {
        name: rival.decisions(split.train, split.test, 0) for name, rival in RIVALS.items()
    }
    return {name: auroc(found, split.is_target) for name, found in decisions.items()}


NEIGHBOURS = 5


class NeighbourDistance:
    """Scores a row by minus its mean distance to the nearest training rows."""

    def fit(self, X: np.ndarray) -> Self:
        self.index = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(X)
        return self

    def score_samples(self, X: np.ndarray | None) -> np.ndarray:
        """For None, the training rows' own scores, with none as its own neighbour."""
        return -self.index.kneighbors(X)[0].mean(axis=1)

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.score_samples(X) - np.quantile(self.score_samples(None), REJECTED)


ROSTER = {
    "ocsvm": Method(lambda _: PlainOffsetSVM(REJECTED, "auto", "none")),
    "wocsvm": Method(lambda _: PlainOffsetSVM(REJECTED, "auto")),
    "iforest": RIVALS["iforest"],
    "lof": Method(lambda _: LocalOutlierFactor(novelty=True)),
    "knn": Method(lambda _: NeighbourDistance()),
}


def baseline(name: str, spec: dict[str, Any]) -> Method:
    """A method from the config's `fair.baselines`."""
    place = f"Config, at fair.baselines.{name}"
    params = spec.get("params", {})
    try:
        kind = resolve_name(spec["estimator"])
        known = kind(**params).get_params()
    except (AttributeError, ImportError, TypeError, ValueError) as error:
        raise InputError(f"{place}: cannot make a {spec['estimator']}: {error}.") from None

    def make(seed: int) -> Any:
        # Local Outlier Factor scores new rows only with `novelty`.
        implied = {"random_state": seed, "novelty": True}
        return kind(**{key: value for key, value in implied.items() if key in known} | params)

    if not hasattr(make(0), "decision_function"):
        raise InputError(f"{place}: {spec['estimator']} has no decision_function for new rows.")
    try:
        signature(make(0).fit).bind("rows")
    except (AttributeError, TypeError):
        raise InputError(f"{place}: {spec['estimator']} cannot be fitted without labels.") from None
    return Method(make, spec.get("scale", True))
