"""The roster of outlier detectors that the comparisons draw on, and a user's own."""

from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from ocgp.errors import InputError
from ocgp.formulas.detector import FormulaDetector
from ocgp.study.evidence.rivals import REJECTED, RIVALS, Method
from ocgp.svm import PlainOffsetSVM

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
    "ocsvm": Method(lambda _: PlainOffsetSVM(REJECTED, weighting="none")),
    "wocsvm": Method(lambda _: PlainOffsetSVM(REJECTED)),
    "iforest": RIVALS["iforest"],
    "lof": Method(lambda _: LocalOutlierFactor(novelty=True)),
    "knn": Method(lambda _: NeighbourDistance()),
    "formula": Method(lambda seed: FormulaDetector(REJECTED, seed), False),
}


def baseline(name: str, spec: dict[str, Any]) -> Method:
    """A method from the config's `fair.baselines`."""
    place = f"Config, at fair.baselines.{name}"
    try:
        kind, params = resolve_name(spec["estimator"]), spec.get("params", {})
        known = kind(**params).get_params()
    except (AttributeError, ImportError, TypeError, ValueError) as error:
        raise InputError(f"{place}: cannot make a {spec['estimator']}: {error}.") from None

    def make(seed: int) -> Any:
        # Local Outlier Factor scores new rows only with `novelty`.
        implied = {"random_state": seed, "novelty": True}
        return kind(**{key: value for key, value in implied.items() if key in known} | params)

    if not hasattr(make(0), "decision_function"):
        raise InputError(f"{place}: {spec['estimator']} has no decision_function for new rows.")
    return Method(make, spec.get("scale", True))
