"""Section 4.1: stratified 75/25 splits, in rotations of four that test every row once."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ocgp.study.encoding import Encoding

QUARTERS = 4  # splits in a rotation
MAX_TARGETS = 600  # of a large table that the GP and the SVMs train on
MAX_TRAIN = 10_000  # rows of a large table that a split trains on
MAX_TEST = 20_000  # and that it tests on
MIN_TEST = 1000  # but a rare class keeps up to so many test rows, beyond its share


def stream(purpose: str, *seeds: int) -> np.random.Generator:
    """Random numbers that no other purpose shares."""
    return np.random.default_rng([zlib.crc32(purpose.encode()), *seeds])


@dataclass
class Split:
    """No method trains on the other class, so all of it is held out: `test`, and then `rest`."""

    names: np.ndarray
    train: np.ndarray  # targets only, in random order
    max_targets: int
    test: np.ndarray  # one test set of Table 1's size
    is_target: np.ndarray  # of the test rows
    file_order: np.ndarray  # where each training row stands in its file
    rest: np.ndarray = field(default_factory=lambda: np.empty(0))
    rows: np.ndarray = field(default_factory=lambda: np.empty(0))  # held out, in the table

    @property
    def targets(self) -> np.ndarray:
        """The rows that the GP and the SVMs train on."""
        return self.train[: self.max_targets]

    @property
    def held_out(self) -> np.ndarray:
        return np.vstack([self.test, self.rest.reshape(-1, len(self.names))])

    @property
    def labels(self) -> np.ndarray:
        """Whether each held-out row is a target."""
        return np.append(self.is_target, np.zeros(len(self.rest), bool))

    def named(self, rows: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(rows, columns=self.names.tolist())

    def save(self, path: str | Path) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with np.load(path) as file:
            return cls(**{**file, "max_targets": int(file["max_targets"])})


def split_rows(is_target: np.ndarray, seed: int, number: int) -> tuple[np.ndarray, ...]:
    """The training targets, the other class's rows outside the test set, and the test set."""
    rotation, quarter = divmod(number, QUARTERS)
    rng = stream("split", seed, rotation)
    train = []
    test = []
    for rows in map(rng.permutation, (np.flatnonzero(is_target), np.flatnonzero(~is_target))):
        n_test = len(rows) // QUARTERS
        rows = np.roll(rows, -quarter * n_test)
        train.append(rows[n_test:][:MAX_TRAIN])
        test.append(rows[: min(n_test, most_held_out(len(rows), len(is_target)))])
    return *train, np.concatenate(test)


def most_held_out(n_class: int, n_table: int) -> int:
    return max(MAX_TEST * n_class // n_table, MIN_TEST)


def make_split(
    table: pd.DataFrame, settings: dict[str, Any], number: int
) -> tuple[Split, Encoding]:
    features = table.iloc[:, :-1]
    features.attrs = {}  # pandas would copy them at every step.
    is_target = table.iloc[:, -1].to_numpy()
    train, rest, test = split_rows(is_target, settings["split_seed"], number)
    rest = rest[: most_held_out((~is_target).sum(), len(table)) - (~is_target[test]).sum()]
    marks = (table.attrs.get(name, []) for name in ("na_values", "categorical", "number_units"))
    encoding = Encoding.learn(features.iloc[train], *marks)
    rows = np.concatenate([test, rest])
    train_rows, held_out = (encoding.apply(features.iloc[own]) for own in (train, rows))
    file_order = table.attrs.get("file_order", np.arange(len(table)))
    split = Split(
        names=np.array(list(train_rows.columns)),
        train=np.ascontiguousarray(train_rows),
        max_targets=settings["max_targets"] or len(train),
        test=np.ascontiguousarray(held_out[: len(test)]),
        is_target=is_target[test],
        file_order=np.take(file_order, train),
        rest=np.ascontiguousarray(held_out[len(test) :]),
        rows=rows,
    )
    return split, encoding
