"""What every estimator promises, awkward inputs included."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from ocgp import PooledGP, WeightedOneClassSVM
from tests.conftest import small_gp

ESTIMATORS = [small_gp(), PooledGP(random_state=0, n_runs=6, n_blocks=3), WeightedOneClassSVM()]
CHANGES = {
    "OneClassGP": {
        "n_blocks": 5,
        "n_archives": 2,
        "n_outliers": 700,
        "random_state": 1,
        "max_fpr": 0.5,
        "min_votes": 9,
        "population_size": 50,
        "max_pages": 2,
        "page_size": 4,
        "p_crossover": 0,
        "p_mutation": 1,
        "p_swap": 0,
        "n_registers": 2,
        "outlier_partition_size": 100,
        "max_subsets": 1,
        "n_tournaments": 0,
        "subset_size": 300,
        "archive_size": 3,
        "reading": ["effective_size"],
    },
    "PooledGP": {
        "false_alarm_rate": 0.3,
        "random_state": 1,
        "n_runs": 4,
        "n_blocks": 5,
        "evolve": False,
    },
    "WeightedOneClassSVM": {
        "nu": 0.2,
        "gamma": 2.0,
        "weighting": "density",
        "n_neighbors": 5,
        "max_iter": 2,
    },
}
NOT_IN_THE_SCORES = {"verbose", "n_jobs"}  # tested where they show


@pytest.fixture(params=ESTIMATORS, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param)


@pytest.fixture
def changes(model):
    return CHANGES[type(model).__name__]


@parametrize_with_checks(ESTIMATORS)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_parameter_has_an_effect(model, changes, X):
    assert set(changes) == set(model.get_params()) - NOT_IN_THE_SCORES
    before = model.fit(X).decision_function(X)
    for name, value in changes.items():
        after = clone(model).set_params(**{name: value}).fit(X).decision_function(X)
        assert not np.array_equal(before, after), name


@pytest.mark.parametrize("count", [-1, 2.5, True, "3"])
def test_a_bad_count_is_refused(model, X, count):
    [name] = {"n_blocks", "n_rounds", "n_neighbors"} & set(model.get_params())
    with pytest.raises(ValueError, match=f"{name} must be an integer"):
        model.set_params(**{name: count}).fit(X)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (np.ones((20, 3)), "identical"),
        (np.ones((1, 3)), "1 sample"),
        (np.full((30, 1), -0.087), "identical"),
    ],
)
def test_data_without_spread_is_refused(model, rows, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(rows)


def test_a_jump_in_a_constant_column_is_noticed(model, X):
    X = X.assign(steady=-0.087)
    accepted = X[model.fit(X).predict(X) == 1]
    assert len(accepted) > 20 and np.isfinite(model.score_samples(X)).all()
    assert set(model.predict(accepted.assign(steady=3.0))) == {-1}


def test_a_row_scores_the_same_in_any_batch_and_changes_no_state(model, X):
    scores, state = model.fit(X).score_samples(X), pickle.dumps(model)
    order = np.random.default_rng(0).integers(len(X), size=5000)
    np.testing.assert_array_equal(model.score_samples(X.iloc[order]), scores[order])
    assert [model.score_samples(X.iloc[[i]])[0] for i in range(9)] == scores[:9].tolist()
    assert pickle.dumps(model) == state
    np.testing.assert_array_equal(pickle.loads(state).score_samples(X), scores)


def test_columns_in_another_order_are_an_error_and_the_same_order_is_silent(model, X):
    with warnings.catch_warnings(action="error"):
        model.fit(X).predict(X)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(X[X.columns[::-1]])


def test_huge_values_are_rejected_without_nan(model, X):
    huge = pd.DataFrame(
        [*np.eye(4) * 1e200 + 2, [1e200] * 4, [-1e308, 1e308, 2, 2]], columns=X.columns
    )
    assert np.isfinite(model.fit(X).score_samples(huge)).all()
    assert set(model.predict(huge)) == {-1}
    with pytest.raises(ValueError, match="'a' has values beyond"):
        model.fit(X.assign(a=X["a"] * 1e200))


@pytest.mark.parametrize("value", [np.nan, np.inf, "?", pd.NA])
def test_a_missing_value_is_a_gap_or_a_clear_error(model, X, value):
    spoilt = X.astype(object)
    spoilt.iloc[3, 1] = value
    if get_tags(model).input_tags.allow_nan and value is not np.inf:
        as_gap = X.copy()
        as_gap.iloc[3, 1] = np.nan
        assert (
            model.fit(spoilt).score_samples(spoilt) == model.fit(as_gap).score_samples(as_gap)
        ).all()
        return
    for call in (clone(model).fit, model.fit(X).predict):
        with pytest.raises(ValueError, match="NaN|infinity|'\\?'|missing"):
            call(spoilt)


def test_behind_an_imputer_in_a_grid_search(model, changes, X):
    name, value = next(iter(changes.items()))
    X.iloc[::9, 0] = np.nan
    candidates = [model.get_params()[name], value]
    search = GridSearchCV(
        make_pipeline(SimpleImputer(), model),
        {f"{type(model).__name__.lower()}__{name}": candidates},
        scoring=lambda pipeline, rows, _=None: pipeline.decision_function(rows).mean(),
        cv=[(np.arange(80), np.arange(80, 120))],
        error_score="raise",
    ).fit(X)
    filled = X.fillna(X[:80].mean()).to_numpy()
    by_hand = [
        clone(model).set_params(**{name: value}).fit(filled[:80]).decision_function(filled[80:])
        for value in candidates
    ]
    assert by_hand[0].mean() != by_hand[1].mean()
    assert search.cv_results_["mean_test_score"] == pytest.approx(np.mean(by_hand, axis=1))


def test_a_score_tied_with_the_offset_is_a_target(model, X):
    scores = model.fit(X).score_samples(X)
    model.offset_ = scores.max()
    np.testing.assert_array_equal(model.predict(X) == 1, scores == scores.max())


def test_fitting_leaves_numpys_global_generator_alone(model, X):
    if "random_state" in model.get_params():
        model.set_params(random_state=None)
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    model.fit(X)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
