"""The weighted SVM's study: five weightings on noisy training data. The protocol is ours."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ocgp.study.data.splits import QUARTERS, make_split, split_rows, stream
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import problem_tables
from ocgp.study.metrics import quality
from ocgp.study.replication.baselines import on_grid, svm_features
from ocgp.svm import PlainOffsetSVM
from ocgp.svm.weights import WEIGHTINGS

SHAPES = ("blob", "ring", "banana")
NU = 0.1
SHAPE_GAMMA = 2.0
N_TRAIN = 200
N_TEST = 500
BOX = 2.5  # Noise and other rows are uniform from -BOX to BOX.
DRAWN_NOISE = 0.1
GRID = 50
OVERLAP = 1 / 3  # of a 75/25 split: its test rows over the others
Problem = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # targets, noise, test, is_target


def draw_shape(shape: str, n: int, rng: np.random.Generator) -> np.ndarray:
    if shape == "blob":
        return rng.normal(0, 0.5, (n, 2))
    angle = rng.uniform(0, 2 * np.pi if shape == "ring" else np.pi, n)
    centre = [0, 0 if shape == "ring" else -0.7]
    return 1.5 * np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(centre, 0.15, (n, 2))


def shape_problem(shape: str, repeat: int) -> Problem:
    rng = stream(shape, repeat)
    targets = draw_shape(shape, N_TRAIN, rng)
    noise = rng.uniform(-BOX, BOX, (N_TRAIN, 2))
    test = np.vstack([draw_shape(shape, N_TEST, rng), rng.uniform(-BOX, BOX, (N_TEST, 2))])
    return targets, noise, test, np.arange(2 * N_TEST) < N_TEST


def table_problem(table: pd.DataFrame, settings: dict[str, Any], repeat: int) -> Problem:
    """The noise is training rows of the other class, as if they had been mislabelled."""
    number = QUARTERS * repeat  # Each repeat is a split of another rotation.
    split, encoding = make_split(table, settings, number)
    _, others, _ = split_rows(table.iloc[:, -1].to_numpy(), settings["split_seed"], number)
    return split.targets, encoding.apply(table.iloc[others]).to_numpy(), split.test, split.is_target


def with_noise(targets: np.ndarray, noise: np.ndarray, level: float) -> np.ndarray:
    """The targets, and so much noise that it makes `level` of all rows."""
    return np.vstack([targets, noise[: round(len(targets) * level / (1 - level))]])


def fits(train: np.ndarray, gamma: float | str, k: int) -> Iterator[tuple[str, PlainOffsetSVM]]:
    for weighting in WEIGHTINGS:
        yield weighting, PlainOffsetSVM(NU, gamma, weighting, k).fit(train)


def compare_weightings(
    tables: dict[str, pd.DataFrame], settings: dict[str, Any], noise: dict[str, Any], k: int
) -> pd.DataFrame:
    rows = []
    for name in (*SHAPES, *tables):
        for repeat in range(noise["repeats"]):
            if name in tables:
                targets, spare, test, is_target = table_problem(tables[name], settings, repeat)
                overlap = OVERLAP
                gamma: float | str = "auto"
            else:
                targets, spare, test, is_target = shape_problem(name, repeat)
                overlap = 0  # A shape is drawn afresh each time.
                gamma = SHAPE_GAMMA
            for level in noise["levels"]:
                train = with_noise(targets, spare, level)
                scale = svm_features().fit(train).transform if name in tables else on_grid
                train = scale(train)
                scaled = scale(test)
                case = {"dataset": name, "noise": level, "split": repeat}
                for weighting, model in fits(train, gamma, k):
                    measures = quality(model.decision_function(scaled), is_target)
                    rows.append({**case, "weighting": weighting, **measures, "overlap": overlap})
    return pd.DataFrame(rows)


def shape_pictures(k: int) -> pd.DataFrame:
    """For each shape and weighting: the rows' weights, and the decision function on a grid."""
    axis = np.linspace(-BOX, BOX, GRID)
    grid = on_grid(np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2))
    parts = []
    for shape in SHAPES:
        targets, spare, _, _ = shape_problem(shape, 0)
        train = on_grid(with_noise(targets, spare, DRAWN_NOISE))
        kinds = np.repeat(["target", "noise", "grid"], [N_TRAIN, len(train) - N_TRAIN, len(grid)])
        x, y = np.vstack([train, grid]).T
        for weighting, model in fits(train, SHAPE_GAMMA, k):
            value = np.concatenate([model.weights_, model.decision_function(grid)])
            columns = {"shape": shape, "weighting": weighting, "kind": kinds}
            parts.append(pd.DataFrame({**columns, "x": x, "y": y, "value": value}).round(4))
    return pd.concat(parts)


if __name__ == "__main__":
    with logged(snakemake):
        settings = snakemake.params.settings
        tables = problem_tables(snakemake.input.tables)
        noise = compare_weightings(tables, settings, settings["noise"], settings["k"])
        write_tables({"noise": noise, "shapes": shape_pictures(settings["k"])}, snakemake.output)
