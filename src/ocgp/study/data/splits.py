"""Section 4.1: stratified 75/25 splits."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ocgp.study.encoding import Encoding

MAX_TRAIN, MAX_TEST = 10_000, 20_000  # rows of a large table that a split uses
MIN_TEST = 1000  # but a rare class keeps up to so many test rows, beyond its share


def stream(purpose: str, *seeds: int) -> np.random.Generator:
    """Random numbers that no other purpose shares."""
    return np.random.default_rng([zlib.crc32(purpose.encode()), *seeds])


@dataclass
class Split:
    names: np.ndarray
    train: np.ndarray  # targets only, in random order
    max_targets: int
    test: np.ndarray
    is_target: np.ndarray  # of the test rows
    file_order: np.ndarray  # where each training row stands in its file

    @property
    def targets(self) -> np.ndarray:
        """The rows that the GP and the SVMs train on."""
        return self.train[: self.max_targets]

    def named(self, rows: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(rows, columns=self.names.tolist())

    def save(self, path: str | Path) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with np.load(path) as file:
            return cls(**{**file, "max_targets": int(file["max_targets"])})


def split_rows(is_target: np.ndarray, seed: int, number: int) -> tuple[np.ndarray, ...]:
    """The training targets, the other class's unused training rows, and the test rows."""
    rng = stream("split", seed, number)
    train, test = [], []
    for rows in map(rng.permutation, (np.flatnonzero(is_target), np.flatnonzero(~is_target))):
        n_test = len(rows) // 4
        train.append(rows[n_test:][:MAX_TRAIN])
        share = max(MAX_TEST * len(rows) // len(is_target), MIN_TEST)
        test.append(rows[: min(n_test, share)])
    return *train, np.concatenate(test)


def make_split(
    table: pd.DataFrame, settings: dict[str, Any], number: int
) -> tuple[Split, Encoding]:
    features, is_target = table.iloc[:, :-1], table.iloc[:, -1].to_numpy()
    train, _, test = split_rows(is_target, settings["split_seed"], number)
    marks = (table.attrs.get(name, []) for name in ("na_values", "categorical", "number_units"))
    encoding = Encoding.learn(features.iloc[train], *marks)
    train_rows, test_rows = (encoding.apply(features.iloc[rows]) for rows in (train, test))
    split = Split(
        names=np.array(list(train_rows.columns)),
        train=np.ascontiguousarray(train_rows),
        max_targets=settings["max_targets"] or len(train),
        test=np.ascontiguousarray(test_rows),
        is_target=is_target[test],
        file_order=np.take(table.attrs["file_order"], train)
        if "file_order" in table.attrs
        else train,
    )
    return split, encoding
