import numpy as np
import pandas as pd
import pytest
from scipy import optimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import OneClassSVM

from ocgp import WeightedOneClassSVM
from ocgp.study.data.splits import Split
from ocgp.study.replication import baselines
from ocgp.study.replication.nu import nu_grid
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.svm.weights import FLOOR, WEIGHTINGS
from tests.conftest import ROOT

ROWS = np.random.default_rng(0).normal(size=(40, 3))
ON_THE_BOUNDARY = {
    "flags": np.random.default_rng(0).integers(2, size=(400, 3)).astype(float),
    "raw liver": pd.read_csv(ROOT / "data/liver.csv").to_numpy()[:, :-1],
}


@pytest.mark.parametrize("nu", [1e-9, 0.1, 0.5, 0.9])
def test_it_solves_the_weighted_dual(nu):
    model = WeightedOneClassSVM(nu, n_neighbors=8).fit(ROWS)
    w = model.weights_
    kernel = rbf_kernel(ROWS, gamma=1 / ROWS.var(axis=0).sum())
    alpha = optimize.minimize(
        lambda a: (a @ kernel @ a, 2 * kernel @ a),
        w / w.sum(),
        jac=True,
        bounds=[(0, min(1, limit)) for limit in w / (nu * w.sum())],
        constraints={"type": "eq", "fun": lambda a: a.sum() - 1},
        tol=1e-14,
        options={"maxiter": 1000},
    ).x
    assert model.score_samples(ROWS) / (nu * len(ROWS)) == pytest.approx(kernel @ alpha, abs=1e-3)


def test_neighbour_weights_equal_the_obvious_loop():
    expected = []
    for x in ROWS:
        near = ROWS[np.argsort(np.linalg.norm(ROWS - x, axis=1))[1:9]]
        a = x - near.mean(axis=0)
        cosines = [a @ (x - n) / np.linalg.norm(a) / np.linalg.norm(x - n) for n in near]
        expected.append(np.clip(1 - sum(cosines) / 8, FLOOR, 1))
    assert WeightedOneClassSVM(n_neighbors=8).fit(ROWS).weights_ == pytest.approx(expected)


@pytest.mark.parametrize("gamma", ["scale", "auto"])
def test_without_weights_it_is_scikit_learns(gamma):
    centred = ROWS - ROWS.mean(axis=0)
    plain = OneClassSVM(nu=0.3, gamma=gamma).fit(centred).score_samples(centred)
    ours = WeightedOneClassSVM(0.3, gamma, "none").fit(ROWS).score_samples(ROWS)
    assert ours == pytest.approx(plain)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("gamma", ["scale", "auto", 0.7])
@pytest.mark.parametrize("shift", [1013, -1.7e9])
@pytest.mark.parametrize("step", [1e-9, 0.1, 1 / 3])  # Coarse values have tied neighbours.
def test_a_constant_added_to_a_column_changes_nothing(weighting, gamma, shift, step):
    rows = np.random.default_rng(0).normal(size=(150, 3))
    rows = np.column_stack([(rows / step).round() * step, np.zeros(150)])
    moved = rows + [shift, 0, 0, shift]
    model = WeightedOneClassSVM(0.1, gamma, weighting).fit(rows)
    other = WeightedOneClassSVM(0.1, gamma, weighting).fit(moved)
    assert other.n_iter_ > 0
    assert other.weights_ == pytest.approx(model.weights_, abs=1e-4)
    # To within the solver's tolerance
    assert other.decision_function(moved) == pytest.approx(model.decision_function(rows), abs=3e-3)


def test_a_spread_too_small_to_square_is_refused():
    with pytest.raises(ValueError, match="spread is too small"):
        WeightedOneClassSVM().fit(ROWS * 1e-170)


def test_a_pickle_without_a_centre_scores_its_rows_as_they_are():
    model = WeightedOneClassSVM().fit(ROWS)
    del model.centre_
    np.testing.assert_array_equal(model.score_samples(ROWS), model.svm_.score_samples(ROWS))


def test_a_cap_that_libsvm_cannot_count_to_is_refused():
    with pytest.raises(ValueError, match="max_iter must be an integer from 1 to 2147483647"):
        WeightedOneClassSVM(max_iter=10**10).fit(ROWS)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_it_rejects_about_nu_of_fresh_rows_in_raw_units(weighting):
    train, fresh = np.random.default_rng(0).uniform(0, [80, 500, 100, 600], (2, 500, 4))
    rejected = WeightedOneClassSVM(0.1, weighting=weighting).fit(train).predict(fresh) == -1
    assert 0.05 < rejected.mean() < 0.17


@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("name", ON_THE_BOUNDARY)
def test_it_rejects_about_nu_of_its_training_rows(name, weighting):
    X = ON_THE_BOUNDARY[name]
    slack = 1 / 16 if name == "flags" else 0.02  # Equal rows go together: an eighth at a time.
    for nu in (0.1, 0.5):
        rejected = WeightedOneClassSVM(nu, weighting=weighting).fit_predict(X) == -1
        assert rejected.mean() == pytest.approx(nu, abs=slack)


@pytest.mark.parametrize("name", ON_THE_BOUNDARY)
def test_the_studys_svm_is_libsvms_even_there(name):
    X = ON_THE_BOUNDARY[name]
    model = baselines.fit_svm("ocsvm", 0.1, X, X, 20, scale=False)
    plain = OneClassSVM(nu=0.1, gamma="auto").fit(X)
    assert model.decision_function(X) == pytest.approx(plain.decision_function(X), abs=1e-12)


@pytest.mark.parametrize("weighting", WEIGHTINGS[:-1])
def test_a_stray_row_between_two_clusters_gets_little_weight(weighting):
    X = np.vstack([[0, 3, 0], ROWS * 0.3 + [2, 0, 0], ROWS * 0.3 - [2, 0, 0]])
    weights = WeightedOneClassSVM(weighting=weighting).fit(X).weights_
    assert weights[0] <= np.quantile(weights, 0.1) < np.median(weights)


@pytest.mark.parametrize("k", [5, 40, 99])
@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_weights_with_copies_and_ties_are_finite_and_ignore_row_order(weighting, k):
    X = np.vstack([ROWS[:30].round(), np.tile([0.3, 0.1, 0.7], (10, 1))])
    order = np.random.default_rng(1).permutation(40)
    model = WeightedOneClassSVM(weighting=weighting, n_neighbors=k)
    weights = model.fit(X).weights_
    assert ((weights > 0) & (weights <= 1)).all()
    assert model.fit(X[order]).weights_ == pytest.approx(weights[order])


@pytest.mark.parametrize("nu", [0, 1, np.nan])
def test_nu_outside_its_range_is_refused(nu):
    with pytest.raises(ValueError, match="strictly between 0 and 1"):
        WeightedOneClassSVM(nu).fit(ROWS)


def test_table_3s_grids():
    sizes = [
        (181, 10_000, 0.0025),
        (109, 10_000, 0.0025),
        (105, 100_000, 0.00025),
        (600, 10_000, None),
    ]
    assert [len(nu_grid(*size)) for size in sizes] == [14, 8, 8, 8]


def sweep(grids):
    rng = np.random.default_rng(0)
    names, train = np.array(["a", "b", "c"]), rng.normal(size=(109, 3))
    split = Split(names, train, 109, ROWS, np.arange(40) < 20, np.arange(109))
    problem = Problem(split, rng.uniform(-9, 9, (10_000, 3)))
    return baselines.SVMs.under(Assumptions(), problem).sweep(grids, 20)[0]


def test_a_sweep_records_an_impossible_nu_and_goes_on():
    points = sweep({"nusvm": [0, 1e-9, 0.021565, 1, 0.02], "ocsvm": [0, 1, 0.5]})
    assert points["status"].tolist() == ["refused"] * 4 + ["ok"] + ["refused"] * 2 + ["ok"]
    assert points["accuracy"].notna().tolist() == (points["status"] == "ok").tolist()


def test_a_solver_that_hits_its_cap_is_flagged(monkeypatch):
    monkeypatch.setattr(baselines, "MAX_ITER", 2)
    with pytest.warns(ConvergenceWarning):
        assert set(sweep({"nusvm": [0.01], "wocsvm": [0.5]})["status"]) == {"not converged"}
        assert not WeightedOneClassSVM(max_iter=1).fit(ROWS).converged_
