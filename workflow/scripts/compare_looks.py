"""Table 5's best case with the looks at the test set made equal, and with honest selection."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.svm import OneClassSVM

from ocgp.study.data.splits import Split, stream
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.judging.held_out import Looks, draw_share, shuffled
from ocgp.study.judging.looks import expected_best, look_counts
from ocgp.study.judging.stored import Stored, read_stored, read_svm_looks
from ocgp.study.replication.baselines import SVMs, svm_features
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.rivals import RIVALS

# About as many looks as the GP has: 19 values of ν, by 25 factors on LIBSVM's γ.
NUS = np.arange(1, 20) / 20
FACTORS = np.sqrt(np.ldexp(1.0, np.arange(-12, 13)))
THRESHOLDS = np.arange(100) / 100  # the share of the training targets that a rival rejects
HALVINGS = 5  # of each test set


def svm_grid(reading: Assumptions, split: Split) -> Looks:
    svms = SVMs.under(reading, Problem(split, split.targets[:0]))
    own = svms.problem.split
    features = svm_features(svms.own_scale).fit(own.targets)
    train = features.transform(own.targets)
    rows = features.transform(own.held_out)
    grid = np.array([*product(NUS, FACTORS / train.shape[1])])
    with config_context(assume_finite=True, skip_parameter_validation=True):
        scores = [OneClassSVM(nu=nu, gamma=g).fit(train).decision_function(rows) for nu, g in grid]
    return Looks.of_scores(grid[:, 0], np.array(scores))


def thresholded(on_targets: np.ndarray, on_rows: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """A line of decisions for each threshold, which rejects so many of the training targets."""
    return on_rows - np.quantile(on_targets, shares, method="lower")[:, None]


def rival_looks(split: Split, seed: int) -> dict[str, Looks]:
    """Methods whose only setting is a threshold. For `one_column`, so are its column and side."""
    found = {}
    for name, rival in RIVALS.items():
        scores = rival.decisions(split.targets, np.vstack([split.targets, split.held_out]), seed)
        on_targets, on_rows = np.split(scores, [len(split.targets)])
        found[name] = Looks.of_scores(THRESHOLDS, thresholded(on_targets, on_rows, THRESHOLDS))
    sides = [
        thresholded(sign * on_targets, sign * on_rows, NUS)
        for on_targets, on_rows in zip(split.targets.T, split.held_out.T, strict=True)
        for sign in (1, -1)
    ]
    found["one_column"] = Looks.of_scores(np.tile(NUS, len(sides)), np.vstack(sides))
    return found


def halves(sets: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each test set in two, with half of each class on either side."""
    first = np.zeros_like(sets)
    for label in (1, -1):
        n = np.sum(sets[0] == label)
        sides = rng.permuted(np.tile(np.arange(n) % 2, (len(sets), 1)), axis=1)
        first[sets == label] = label * sides.ravel()
    return first, sets - first


def validated(looks: Looks, sets: np.ndarray, *seeds: int) -> np.ndarray:
    """For each test set, the accuracy when each half is scored with the other half's best look."""
    rng = stream("halves", *seeds)
    right = np.zeros(len(sets))
    for _ in range(HALVINGS):
        one, other = halves(sets, rng)
        for chosen_on, scored_on in [(one, other), (other, one)]:
            accuracy = looks.rates(chosen_on)["accuracy"]
            best = accuracy == np.nanmax(accuracy, axis=1, keepdims=True)  # Equals all count.
            scored = looks._replace(swept=False).rates(scored_on)["accuracy"]
            right += scored.mean(axis=1, where=best) * np.count_nonzero(scored_on[0])
    return right / (HALVINGS * np.count_nonzero(sets[0]))


def best_cases(accuracy: dict[str, np.ndarray], seed: np.ndarray) -> pd.DataFrame:
    """A row for each test set. `few` is as many looks as the SVM has, and `many` the GP."""
    gp = accuracy["gp"]
    grid = accuracy["ocsvm_grid"]
    few = accuracy["ocsvm"].shape[1]
    taken = np.isfinite(gp).sum(axis=1)
    many = np.minimum(taken, grid.shape[1])
    table = pd.DataFrame({name: np.nanmax(own, axis=1) for name, own in accuracy.items()})
    return table.drop(columns="gp_trained").assign(
        gp_looks=taken,
        gp_few=[expected_best(own, few) for own in gp],
        gp_one_run=pd.DataFrame(gp.T).groupby(seed).max().mean(),
        gp_trained_few=[expected_best(own, few) for own in accuracy["gp_trained"]],
        gp_many=[*map(expected_best, gp, many)],
        ocsvm_many=[*map(expected_best, grid, many)],
    )


def curves(accuracy: dict[str, np.ndarray]) -> Iterator[dict]:
    """The expected best case by the number of looks, as a mean over a split's test sets."""
    names = {"gp": "evolved", "gp_unevolved": "unevolved", "gp_shuffled": "shuffled"}
    for name, own in accuracy.items():
        taken = np.isfinite(own).sum(axis=1)
        for n in look_counts(taken.max(), accuracy["ocsvm"].shape[1]):
            best = np.mean([expected_best(line, n) for line in own])
            row = {"control": names.get(name, name), "all_looks": n == taken.max()}
            yield row | {"looks": round(np.minimum(taken, n).mean()), "accuracy": best}


def on_split(
    one: Stored,
    svms: dict[str, Looks],
    unevolved: np.ndarray,
    sets: np.ndarray,
    settings: dict[str, Any],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The best cases on one split's test sets, and their curves. `unevolved` holds votes."""
    seeds = settings["split_seed"], one.number
    looks = {
        "gp": Looks.of_votes(one.votes),
        "ocsvm": svms["ocsvm"],
        "nusvm": svms["nusvm"],
        "ocsvm_grid": svm_grid(Assumptions(settings["choices"]), one.split),
    }
    honest = {
        f"{method}_validated": validated(own, sets, *seeds)
        for method, own in (looks | rival_looks(one.split, one.number)).items()
    }
    chosen_in_training = np.array([fit.scores for fit in one.scored()])
    looks["gp_unevolved"] = Looks.of_votes(unevolved)
    looks["gp_trained"] = Looks.of_scores(one.runs["min_votes"].to_numpy(), chosen_in_training)
    accuracy = {name: own.rates(sets)["accuracy"] for name, own in looks.items()}
    accuracy["gp_shuffled"] = looks["gp"].rates(shuffled(sets, *seeds))["accuracy"]
    return best_cases(accuracy, looks["gp"].seed).assign(**honest), pd.DataFrame(curves(accuracy))


def honest_means(cases: pd.DataFrame) -> pd.DataFrame:
    honest = cases.set_index(["dataset", "split"]).filter(like="_validated")
    honest.columns = honest.columns.str.removesuffix("_validated").rename("method")
    means = honest.groupby(["dataset", "split"], sort=False).mean()
    return means.stack().rename("accuracy").reset_index()


def tables(files: Any, settings: dict[str, Any]) -> dict[str, pd.DataFrame]:
    stored = read_stored(files.splits, files.votes, files.runs)
    svms = map(read_svm_looks, files.svm_points, files.svm_scores)
    unevolved = pd.concat(map(pd.read_parquet, files.unevolved)).groupby(["dataset", "split"])
    n_splits = len({one.number for one in stored})
    cases = {}
    controls = {}
    for one, own_svms in zip(stored, svms, strict=True):
        key = one.dataset, one.number
        sets = draw_share(
            one.split, settings["test_sets"], n_splits, settings["split_seed"], one.number
        )
        votes = np.stack(unevolved["votes"].get_group(key))
        cases[key], controls[key] = on_split(one, own_svms, votes, sets, settings)
    place = ["dataset", "split"]
    best = pd.concat(cases, names=place).reset_index(place)
    best.insert(2, "test_set", best.groupby("dataset").cumcount())
    return {
        "best_cases": best.round(5),
        "validated": honest_means(best).round(5),
        "controls": pd.concat(controls, names=place).reset_index(place).round(5),
    }


if __name__ == "__main__":
    with logged(snakemake):
        write_tables(tables(snakemake.input, snakemake.params.settings), snakemake.output)
