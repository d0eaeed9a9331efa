import re
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from detector.tests.conftest import small_detector
from detector.tests.score.test_kernels import FUNCTIONS
from ocgp import FormulaDetector
from ocgp.storage import as_json
from ocgp.study.data.planted import planted_problem
from ocgp.study.metrics import auroc
from wrongcells.score.learning import search


def test_evolved_formulas_find_a_relation_among_20_columns_and_explain_names_it():
    scores, named = [], []
    for number in range(2):
        split, involved = planted_problem(number, n_train=500, n_columns=20)
        models = [
            FormulaDetector(random_state=0, **o).fit(split.train)
            for o in ({}, {"n_rounds": 0}, {"n_formulas": 0})
        ]
        scores.append([auroc(model.score_samples(split.test), split.is_target) for model in models])
        flagged = split.test[(models[0].predict(split.test) == -1) & ~split.is_target]
        blamed = models[0].explain(flagged, top=1)["formula"]
        named += [set(map(int, re.findall(r"x(\d+)", text))) >= set(involved) for text in blamed]
    evolved, unevolved, without = np.mean(scores, axis=0)
    assert evolved > 0.95 and max(unevolved, without) < evolved - 0.02
    assert np.mean(named) > 0.95


def test_an_explanation_is_in_the_users_units(X):
    X = X * [1e4, 1e4, 1e-3, 1e4] + [5e6, 0, 7, -2e5]
    rows = X.assign(total=X["total"].to_numpy()[::-1], c=X["c"] + 2e-3)
    table = small_detector().fit(X).explain(rows, top=9)
    assert table["formula"].nunique() > 3
    for line in table.query("weight > 0").itertuples():
        with np.errstate(all="ignore"):
            value = eval(line.formula, {**rows.loc[line.row], **FUNCTIONS})
        assert value == pytest.approx(line.value, nan_ok=True)
        assert not line.low <= line.value <= line.high


def test_a_jump_in_a_constant_column_is_blamed_on_it(X):
    model = small_detector().fit(X.assign(steady=-0.087))
    [line] = model.explain(X.head(1).assign(steady=-0.08), top=1).itertuples()
    assert (line.formula, line.value) == ("steady", -0.08) and line.low == -0.087 == line.high


def test_every_rejected_row_is_explained_without_repeats():
    X = np.random.default_rng(0).normal(size=(1500, 10))
    X[:, 0] = X[:, 1] + X[:, 2] + np.where(np.arange(1500) < 1490, 0, 9)
    model = small_detector().fit(X[:500])
    table = model.explain(X[500:])
    assert set(np.flatnonzero(model.predict(X[500:]) == -1)) <= set(table["row"])
    assert not table.duplicated(["row", "formula"]).any()


def test_a_glitch_in_training_and_a_large_constant_hide_nothing():
    X = np.random.default_rng(0).normal(size=(1000, 4)) * [1, 1, 1, 0] + [0, 0, 0, 1.7e9]
    X[:8, 0] = 9999
    model = small_detector().fit(X)
    for jump in ([30, 0, 0, 0], [0, 0, 0, 100]):
        assert set(model.predict(X[8:] + jump)) == {-1}


def test_false_alarms_keep_their_rate_on_average():
    rng, rates = np.random.default_rng(0), []
    for seed in range(60):
        model = FormulaDetector(0.1, seed, n_formulas=2, n_rounds=0).fit(
            rng.exponential(size=(60, 2))
        )
        fresh = rng.exponential(size=(200, 2))
        np.testing.assert_array_equal(model.predict(fresh) == -1, model.p_values(fresh) <= 0.1)
        rates.append(np.mean(model.predict(fresh) == -1))
    assert 0.06 < np.mean(rates) < 0.1 + 2 * np.std(rates) / np.sqrt(len(rates))


def test_a_tie_with_the_threshold_is_no_alarm():
    X = np.random.default_rng(21).integers(0, 3, (400, 2))  # nine rows, each often repeated
    assert (
        FormulaDetector(random_state=21, n_formulas=0, n_centres=9).fit(X).predict(X) == 1
    ).mean() >= 0.95


@given(st.integers(0, 2**32), st.integers(3, 45), st.integers(1, 4))
@settings(max_examples=30)
@pytest.mark.filterwarnings("ignore:.*too few")
def test_tiny_tables_of_odd_values_get_finite_scores(seed, n_rows, n_columns):
    rng = np.random.default_rng(seed)
    values = rng.choice([0, 1, -0.087, 1e-300, 1e-9, 1.7e9, -1e29], 3)
    X = rng.choice(values, (n_rows, n_columns), p=rng.dirichlet([0.5] * 3))
    assume((X[0] != X).any())
    model = small_detector().fit(X)
    assert np.isfinite(model.score_samples(np.vstack([X, -X, X + 1e200]))).all()


def test_too_few_rows_for_the_rate_warn_and_reject_only_the_blatant(X):
    with pytest.warns(UserWarning, match="30 rows are too few .* needs 38"):
        model = small_detector().fit(X[:30])
    assert np.mean(model.predict(X[30:]) == -1) <= 0.05
    assert model.predict(X[:1] * 100) == -1


def test_threads_share_the_work_and_change_nothing(X, monkeypatch):
    rows, threads, original = pd.concat([X] * 600), set(), search.search_terms
    alone = small_detector().fit(X)
    monkeypatch.setattr(
        search, "search_terms", lambda *args: threads.add(threading.get_ident()) or original(*args)
    )
    shared = small_detector(n_jobs=3).fit(X)
    assert len(threads) > 1 and alone.to_python() == shared.to_python()
    np.testing.assert_array_equal(alone.score_samples(rows), shared.score_samples(rows))


def test_n_formulas_is_a_cap(X):
    assert [len(small_detector(n_formulas=n).fit(X).formulas_) for n in (0, 2)] == [0, 2]


def test_the_score_of_2000_columns_stays_under_a_megabyte():
    X = np.random.default_rng(0).normal(size=(300, 2000))
    model = FormulaDetector(random_state=0, n_formulas=8, n_rounds=0, n_conditions=1).fit(X)
    assert len(as_json(model._model.state())) < 1e6
