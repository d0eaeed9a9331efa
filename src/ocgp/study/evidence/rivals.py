"""The two plain rivals that stand beside the GP in every comparison."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.preprocessing import StandardScaler

from ocgp.study.data.splits import Split
from ocgp.study.metrics import auroc

REJECTED = 0.1  # the share of targets that a method with such a setting is told to reject


class Method(NamedTuple):
    make: Callable[[int], Any]  # from a seed
    scale: bool = True  # whether it gets standardised features

    def decisions(self, train: np.ndarray, test: np.ndarray, seed: int) -> np.ndarray:
        if self.scale:
            train, test = map(StandardScaler().fit(train).transform, (train, test))
        return self.make(seed).fit(train).decision_function(test)


class NoPrograms:
    """Scores a standardised row by each column's distance from its mean, and nothing else."""

    def fit(self, X: np.ndarray) -> Self:
        self.limit = np.quantile(np.square(X).sum(axis=1), 1 - REJECTED)
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.limit - np.square(X).sum(axis=1)


RIVALS = {
    "iforest": Method(
        lambda seed: IsolationForest(contamination=REJECTED, random_state=seed), False
    ),
    "no_programs": Method(lambda _: NoPrograms()),
}


def rival_aurocs(split: Split) -> dict[str, float]:
    decisions = {
        name: rival.decisions(split.train, split.test, 0) for name, rival in RIVALS.items()
    }
    return {name: auroc(found, split.is_target) for name, found in decisions.items()}
