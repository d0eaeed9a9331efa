"""What a reading makes of a table: a split, its artificial outliers, and the features' scale."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ocgp.outliers import sample_outliers
from ocgp.study.data.planted import planted_problem
from ocgp.study.data.splits import Split, make_split, stream
from ocgp.study.encoding import Encoding
from ocgp.study.replication.readings import Assumptions


def scaler(targets: np.ndarray, scaling: str) -> tuple[np.ndarray, np.ndarray]:
    """What each feature is multiplied by, and what is then added, from the training targets."""
    if scaling == "none":
        return np.ones(targets.shape[1]), np.zeros(targets.shape[1])
    varies = np.ptp(targets, axis=0) > 0
    if scaling == "standard":
        factor = 1 / np.where(varies, targets.std(axis=0), 1)
        return factor, -targets.mean(axis=0) * factor
    low = {"symmetric": -1, "unit": 0}[scaling]
    factor = (1 - low) / np.where(varies, np.ptp(targets, axis=0), 1)
    return factor, low - targets.min(axis=0) * factor


def split_under(
    reading: Assumptions, table: pd.DataFrame, settings: dict[str, Any], number: int
) -> tuple[Split, Encoding]:
    if reading["gaps"] != "zero":
        return make_split(table, settings, number)
    zeros = dict.fromkeys(table.select_dtypes("float"), 0.0)
    split, encoding = make_split(table.fillna(zeros), settings, number)
    return split, replace(encoding, columns=encoding.columns | zeros)


def make_outliers(
    reading: Assumptions, split: Split, settings: dict[str, Any], number: int
) -> np.ndarray:
    """Drawn around the scaled targets, and returned in the table's own units."""
    factor, shift = scaler(split.targets, reading["scaling"])
    targets = split.targets * factor + shift
    n = settings["n_outliers"]
    rng = stream("outliers", settings["split_seed"], number)
    if reading.shape == "near":  # a target, moved by about each feature's deviation
        scaled = rng.normal(rng.choice(targets, n), targets.std(axis=0))
    elif reading.shape == "shuffled":  # each feature from another target
        scaled = np.column_stack([rng.choice(column, n) for column in targets.T])
    else:
        ball = {"margin": reading["margin"], "centre": reading["centre"]}
        scaled = sample_outliers(targets, n, rng, shape=reading.shape, **ball)
    outliers = (scaled - shift) / factor
    if reading["whole_numbers"] == "rounded":
        whole = (split.targets % 1 == 0).all(axis=0)
        outliers[:, whole] = outliers[:, whole].round()
    if reading.few_outliers:
        return outliers[: max(1, n // 10)]
    return outliers


@dataclass
class Problem:
    split: Split
    outliers: np.ndarray

    @classmethod
    def pose(
        cls, reading: Assumptions, table: pd.DataFrame | None, settings: dict[str, Any], number: int
    ) -> Self:
        """The split of this number or, without a table, the planted problem of this number."""
        if table is None:
            split, _ = planted_problem(number)
            return cls(split, make_outliers(reading, split, settings, 0))
        split, _ = split_under(reading, table, settings, number)
        return cls(split, make_outliers(reading, split, settings, number))

    @classmethod
    def load(cls, split: str | Path, outliers: str | Path) -> Self:
        return cls(Split.load(split), np.load(outliers))

    def scaled(self, scaling: str) -> Self:
        if scaling == "none":
            return self
        factor, shift = scaler(self.split.targets, scaling)
        rows = {key: vars(self.split)[key] * factor + shift for key in ("train", "test", "rest")}
        return type(self)(replace(self.split, **rows), self.outliers * factor + shift)

    def counts(self) -> dict[str, int]:
        """Table 1."""
        return {
            "features": len(self.split.names),
            "train_targets": len(self.split.targets),
            "outliers": len(self.outliers),
            "test_targets": int(self.split.is_target.sum()),
            "test_others": int((~self.split.is_target).sum()),
        }
