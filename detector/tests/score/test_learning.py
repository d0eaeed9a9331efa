"""What `fit` and `fit_flag` make of tables as users have them."""

import warnings

import numpy as np
import pandas as pd
import pytest

from detector.tests.conftest import small_detector
from detector.tests.score.test_explaining import clinic, noise
from ocgp.study.metrics import auroc


def test_dates_and_ids_are_left_out_by_name():
    table = clinic(200).assign(
        day=pd.date_range("2020-01-01", periods=200),
        stamp=lambda t: t["day"].astype("str"),
        serial=[f"S{n}" for n in range(200)],
        line=range(200),
    )
    with pytest.warns(UserWarning, match="'day' holds dates.*'stamp'.*'serial' looks.*'line'"):
        model = small_detector().fit(table)
    assert list(model.left_out_) == ["day", "stamp", "serial", "line"]
    assert list(model.columns_) == list(clinic(1)) and model.columns_["pain"] == "category"
    np.testing.assert_array_equal(model.flag(clinic(200))["score"], model.score_samples(table))


def test_a_word_among_training_numbers_is_named_and_spoils_no_threshold():
    table = noise(800, 3).astype({"b": object})
    table.loc[::10, "b"] = "error"
    with pytest.warns(UserWarning, match="'b' holds 'error'"):
        model = small_detector().fit(table)
    assert model.flag(noise(20, 3, seed=1).assign(a=9.0))["flagged"].all()


def test_a_spike_is_not_blamed_on_a_category():
    table = noise(1300, 5).assign(kind=np.random.default_rng(0).choice(list("pqrs"), 1300))
    found = small_detector().fit(table[:1000]).flag(table[1000:].assign(c=lambda t: t["c"] + 10))
    assert (found["column"] == "c").mean() >= 0.99


def test_copies_in_other_units_hide_no_relation():
    table = noise(1100, 10).abs() + 1
    table["a"] = table["b"] * table["c"]
    table.loc[800:, "a"] = table.loc[800:, "a"].to_numpy()[::-1]
    table = table.assign(kw=table["a"] / 1000, mv=table["b"] * 1000, ma=table["c"] * 1000)
    scores = small_detector(n_rounds=16).fit(table[:500]).score_samples(table[500:])
    assert auroc(scores, np.arange(600) < 300) > 0.96


def test_a_long_tail_of_categories_keeps_the_rate():
    rng, shares, rates = np.random.default_rng(0), 1 / np.arange(1, 61), []
    for seed in range(20):
        kinds = rng.choice([f"k{k}" for k in range(60)], 450, p=shares / shares.sum())
        table = noise(450, 2, seed).assign(kind=kinds)
        model = small_detector(random_state=seed, n_rounds=0).fit(table[:150])
        rates.append(np.mean(model.predict(table[150:]) == -1))
    assert np.mean(rates) < 0.05 + 2 * np.std(rates) / np.sqrt(len(rates))


def test_a_count_that_is_almost_always_0_is_expected_to_be_0():
    table = noise(6000, 3).assign(count=(np.arange(6000) % 750 == 0).astype(int))
    model = small_detector(n_centres=64).fit(table)
    rows = noise(20, 3, seed=1).assign(count=1)
    assert set(model.flag(rows)["expected"]) == {"0"}
    assert model.explain(rows, top=1)[["low", "high"]].eq(0).all(axis=None)


def test_drift_is_named_and_calibrate_restores_the_rate():
    table = noise(2600, 3).assign(b=lambda t: t["b"] + np.minimum(t.index, 1200) / 200)
    with pytest.warns(UserWarning, match="Later rows differ.*: 'b' is now mostly [^;]*\\. If"):
        model = small_detector().fit(table[:600])
    assert list(model.drifted(table[1200:])) == ["b"] and not model.drifted(table[:600])
    assert model.flag(table[1900:])["flagged"].mean() > 0.3
    assert 0.02 < model.calibrate(table[1200:1900]).flag(table[1900:])["flagged"].mean() < 0.08


def test_fit_flag_finds_more_wrong_rows_than_the_rate():
    table, wrong = clinic(1500).astype({"age": object}), np.arange(1500) % 50 == 0
    table.loc[wrong, "volts"] *= 10
    table.loc[1, "age"] = "old"
    detector = small_detector(false_alarm_rate=0.01)
    with warnings.catch_warnings(action="error"):
        found = detector.fit_flag(table)
    assert set(found["column"][wrong]) == {"volts"} and found["column"][1] == "age"
    assert 0.005 < found["flagged"][~wrong].mean() < 0.015
    assert "watts" in detector.rules()["rule"][0]


def test_fit_flag_judges_no_row_by_a_fit_that_saw_it():
    table = clinic(300)
    table.loc[7, "pain"] = "agony"
    assert "never seen" in small_detector().fit_flag(table)["reason"][7]


def test_verbose_shows_progress(capsys):
    small_detector().fit(noise(50, 2))
    assert not capsys.readouterr().err
    small_detector(verbose=True).fit(noise(50, 2))
    assert "Learning rules" in capsys.readouterr().err


@pytest.mark.parametrize(
    "absurd", [{"false_alarm_rate": 1e-320}, {"n_centres": 10**30}, {"n_jobs": 10**9}]
)
def test_an_absurd_parameter_is_refused_with_its_limit(absurd):
    with pytest.raises(ValueError, match=f"{next(iter(absurd))}.*must be .*(1e-09|1000|1024)"):
        small_detector(**absurd).fit(noise(50, 2))


def test_a_rare_kind_of_row_is_no_mistake():
    rng = np.random.default_rng(0)
    is_truck = np.arange(1500) % 33 == 0
    kg = (rng.normal(1400, 140, 1500) * np.where(is_truck, 9, 1)).round()
    table = pd.DataFrame(
        {"kind": np.where(is_truck, "truck", "car"), "kg": kg, "age": rng.random(1500)}
    )
    table.loc[[1, 2, 3], "kg"] *= 10  # These cars weigh as much as trucks.
    flagged = small_detector(false_alarm_rate=0.01).fit_flag(table)["flagged"]
    assert flagged[[1, 2, 3]].all() and flagged[is_truck].mean() < 0.35


def test_a_swept_setting_is_no_id():
    rpm = np.arange(500, 5500, 50)
    table = pd.DataFrame({"rpm": rpm, "flow": rpm / 90 + np.random.default_rng(0).random(100)})
    assert set(small_detector().fit(table).predict(table.assign(rpm=1_000_000))) == {-1}


def test_none_and_na_in_an_array_are_gaps():
    plain = noise(60, 3).to_numpy(copy=True)
    plain[[3, 4], 1], given = np.nan, plain.astype(object)
    given[3, 1], given[4, 1] = None, pd.NA
    expected = small_detector().fit(plain).score_samples(plain)
    np.testing.assert_array_equal(small_detector().fit(given).score_samples(given), expected)
