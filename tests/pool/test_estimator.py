import pickle
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest

from ocgp import PooledGP
from ocgp.engine.program import decode
from ocgp.pool import estimator
from ocgp.pool.columns import Fence
from ocgp.pool.voters import N_REGISTERS, wide_bands
from ocgp.study.metrics import auroc
from tests.conftest import ROOT
from tests.engine import twin

small_pool = partial(PooledGP, n_runs=8, n_blocks=4, random_state=0)
TABLES = {
    "normal": lambda rng, n: rng.normal(size=(n, 6)),
    "skewed": lambda rng, n: rng.lognormal(size=(n, 12)),
    "rare flags": lambda rng, n: 1.0 * (rng.random((n, 12)) < 0.1),
}


def test_the_wide_bands_of_a_worked_example():
    [bands] = wide_bands(np.arange(100, -1, -1, dtype=np.float32)[None])
    assert bands.tolist() == [[2, 98], [0, 100], [-50, 150]]


def test_the_score_is_the_share_of_bands_that_hold_the_twins_output(X):
    model = small_pool().fit(X)
    standardised = ((X - X.mean()) / X.std(ddof=0)).to_numpy(np.float32)
    votes = []
    for code, bands in zip(*model._voters, strict=True):
        output = twin.run(map(decode, code), standardised, N_REGISTERS)
        votes += [(low <= output) & (output <= high) for low, high in bands]
    assert len(votes) == 4 * model.n_programs_
    np.testing.assert_array_equal(model.score_samples(X), np.mean(votes, axis=0))


def test_each_rows_fence_is_that_of_the_other_rows():
    rows = np.random.default_rng(0).poisson(0.3, (12, 9)).astype(float)
    fences = Fence.around_the_others(rows)
    for i in range(len(rows)):
        others = np.delete(rows, i, axis=0)
        fence = Fence.around(others.min(axis=0), others.max(axis=0))
        np.testing.assert_array_equal([fences.low[i], fences.high[i]], fence)


@pytest.mark.parametrize("name", TABLES)
def test_it_rejects_the_share_asked_for_of_fresh_targets_on_small_tables(name):
    rng = np.random.default_rng(0)
    rates = []
    for seed in range(40):
        model = small_pool(0.2, n_runs=16, n_blocks=3, random_state=seed)
        model.fit(TABLES[name](rng, 30))
        rates.append(np.mean(model.predict(TABLES[name](rng, 200)) == -1))
    assert np.mean(rates) == pytest.approx(0.2, abs=0.04)


def test_a_row_that_most_targets_equal_is_accepted():
    rows = np.zeros((200, 3))
    rows[:8] = np.random.default_rng(0).normal(size=(8, 3))
    predicted = small_pool(n_runs=30).fit(rows).predict(rows)
    assert set(predicted[8:]) == {1} and set(predicted[:8]) == {-1}


def test_with_its_defaults_it_tells_breasts_classes_apart():
    """One run of the paper's GP is near chance there."""
    table = pd.read_csv(ROOT / "data/breast.csv").dropna().to_numpy()
    rows = table[:, :-1]
    is_target = table[:, -1] == table[:, -1].max()
    is_train = is_target & (np.arange(len(rows)) % 4 > 0)
    scores = PooledGP(random_state=0).fit(rows[is_train]).score_samples(rows[~is_train])
    assert auroc(scores, is_target[~is_train]) > 0.93


def test_units_change_nothing(X):
    other = X * [1e-200, 1e20, 1, 3] + [0, 0, 1013, -5]
    scores = small_pool().fit(X).decision_function(X)
    np.testing.assert_array_equal(small_pool().fit(other).decision_function(other), scores)


def test_it_keeps_no_training_rows():
    rows = np.random.default_rng(0).normal(size=(5000, 4))
    stored = pickle.dumps(small_pool().fit(rows))
    assert len(stored) < 1.2 * len(pickle.dumps(small_pool().fit(rows[:400])))
    assert not any(value.tobytes() in stored for value in rows.ravel())


def test_a_long_table_is_sampled_from_end_to_end(monkeypatch):
    monkeypatch.setattr(estimator, "MAX_ROWS", 200)
    rows = np.sort(np.random.default_rng(0).normal(size=(2000, 1)), axis=0)
    assert np.mean(small_pool(n_runs=30).fit(rows).predict(rows) == -1) < 0.2


def test_a_formula_gives_its_value_from_the_users_own_columns(X):
    X = (X * [1000, 1, 0.001, 1] - 2).set_axis(["a", "z_a", "t1", "total"], axis=1)
    rows = X.head(3).set_axis(list("xyz")) * [1.7, 1, 1, 0.3]
    table = small_pool(n_runs=40).fit(X).explain(rows, top=999)
    assert {"a", "total"} & set(table["formula"]) and table["formula"].str.contains(";").any()
    for line in table.itertuples():
        *steps, last = line.formula.split("; ")
        names = rows.loc[line.row].to_dict()
        exec("\n".join([*steps, f"out = {last}"]), names)
        assert names["out"] == pytest.approx(line.value, rel=0.01, abs=1e-4)
        assert not line.low <= line.value <= line.high
    assert table.groupby("row")["weight"].is_monotonic_decreasing.all()


def test_explain_names_the_column_that_is_off(X):
    model = small_pool().fit(X.assign(steady=4.0))
    usual = X.mean().to_frame().T.assign(steady=4.0)
    assert re.search(r"\bc\b", model.explain(usual.assign(c=7), top=1)["formula"][0])
    [line] = model.explain(usual.assign(steady=5.0), top=1).itertuples(index=False)
    assert line == pytest.approx((0, "steady", 5, 4, 4, 1))


def test_a_negated_column_is_explained_as_the_column(X):
    table = small_pool(n_runs=40).fit(X).explain(X.head(1) * 2, top=999)
    assert not table["formula"].str.fullmatch(r"[^;]*; -z_\w+").any()
    for line in table[table["formula"].isin(X.columns)].itertuples():
        assert line.low < X[line.formula].median() < line.high


@pytest.mark.parametrize("dtypes", [("float64", "float32"), ("float32", "float64")])
def test_a_constant_that_is_only_rounded_another_way_raises_no_alarm(X, dtypes):
    rows = X.assign(steady=-0.087)
    model = small_pool().fit(rows.astype(dtypes[0]))
    assert np.mean(model.predict(rows.astype(dtypes[1])) == 1) > 0.8
    assert set(model.predict(rows.assign(steady=-0.0871))) == {-1}


def test_an_odd_name_stays_text_in_a_formula(X):
    X = X.rename(columns={"a": "in-flow"})
    formulas = small_pool().fit(X).explain(X * 2, top=99)["formula"]
    assert formulas.str.contains("`z_in-flow` = (`in-flow` - ", regex=False).any()


def test_the_progress_bar_is_off_by_default(X, capsys):
    small_pool().fit(X)
    assert capsys.readouterr().err == ""
    small_pool(verbose=True).fit(X)
    assert "8/8" in capsys.readouterr().err


@pytest.mark.parametrize(
    "bad",
    [
        {"false_alarm_rate": 0},
        {"false_alarm_rate": 1},
        {"false_alarm_rate": np.nan},
        {"n_runs": 0},
        {"evolve": "no"},
    ],
)
def test_a_bad_parameter_is_named(X, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        small_pool(**bad).fit(X)


def test_too_few_rows_are_refused(X):
    with pytest.raises(ValueError, match="minimum of 10"):
        small_pool().fit(X[:9])
