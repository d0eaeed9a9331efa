"""Table 5's best case with the looks at the test set made equal, and with honest selection."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.svm import OneClassSVM

from ocgp.study.data.splits import Split, stream
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.judging.held_out import Looks, Stored, shuffled, with_test_sets
from ocgp.study.judging.looks import expected_best, look_counts
from ocgp.study.replication.baselines import SVMs, svm_features
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Reading

# About as many looks as the GP has: 19 values of ν, by 25 factors on LIBSVM's γ.
NUS, FACTORS = np.arange(1, 20) / 20, np.sqrt(np.ldexp(1.0, np.arange(-12, 13)))
HALVINGS = 5  # of each test set


def svm_grid(reading: Reading, split: Split) -> Looks:
    svms = SVMs.under(reading, Problem(split, split.targets[:0]))
    own = svms.problem.split
    features = svm_features(svms.own_scale).fit(own.targets)
    train, rows = features.transform(own.targets), features.transform(own.held_out)
    grid = np.array([*product(NUS, FACTORS / train.shape[1])])
    with config_context(assume_finite=True, skip_parameter_validation=True):
        scores = [OneClassSVM(nu=nu, gamma=g).fit(train).decision_function(rows) for nu, g in grid]
    return Looks.of_scores(grid[:, 0], np.array(scores))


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
    rng, right = stream("halves", *seeds), np.zeros(len(sets))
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
    gp, grid, few = accuracy["gp"], accuracy["ocsvm_grid"], accuracy["ocsvm"].shape[1]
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


if __name__ == "__main__":
    with logged(snakemake):
        settings, cases, controls = snakemake.params.settings, {}, {}
        stored, seed = [*map(Stored.beside, snakemake.input.votes)], settings["split_seed"]
        unevolved = pd.concat(map(pd.read_parquet, snakemake.input.unevolved))
        for one, sets in with_test_sets(stored, settings["test_sets"], seed):
            key = one.dataset, one.number
            random = unevolved.groupby(["dataset", "split"])["votes"].get_group(key)
            chosen = np.array([fit.scores for fit in one.scored()])
            looks = {name: own for name, own in one.looks.items() if name != "wocsvm"}
            looks["ocsvm_grid"] = svm_grid(Reading(settings["choices"]), one.split)
            honest = {
                f"{m}_validated": validated(own, sets, seed, key[1]) for m, own in looks.items()
            }
            looks["gp_unevolved"] = Looks.of_votes(np.stack(random))
            looks["gp_trained"] = Looks.of_scores(one.runs["min_votes"].to_numpy(), chosen)
            accuracy = {name: own.rates(sets)["accuracy"] for name, own in looks.items()}
            accuracy["gp_shuffled"] = looks["gp"].rates(shuffled(sets, seed, key[1]))["accuracy"]
            cases[key] = best_cases(accuracy, looks["gp"].seed).assign(**honest)
            controls[key] = pd.DataFrame(curves(accuracy))
        cases = pd.concat(cases, names=["dataset", "split", "test_set"])
        cases = cases.set_index(cases.groupby("dataset").cumcount().rename("test_set"), append=True)
        cases = cases.droplevel(2)
        honest = cases.filter(like="_validated").rename(columns=lambda m: m[: -len("_validated")])
        honest = (
            honest.groupby(["dataset", "split"], sort=False).mean().rename_axis(columns="method")
        )
        tables = {
            "best_cases": cases,
            "validated": honest.stack().rename("accuracy"),
            "controls": pd.concat(controls, names=["dataset", "split", ""]).droplevel(2),
        }
        write_tables({n: t.round(5).reset_index() for n, t in tables.items()}, snakemake.output)
