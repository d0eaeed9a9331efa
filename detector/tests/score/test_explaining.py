"""`FormulaDetector` on tables as users have them: its reasons and rules."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest

from detector.tests.conftest import small_detector

FLAG_COLUMNS = ["flagged", "p_value", "score", "column", "value", "expected", "reason"]


def clinic(n, seed=0):
    rng = np.random.default_rng(seed)
    pregnant = rng.random(n) < 0.2
    table = pd.DataFrame(
        {
            "pregnant": np.where(pregnant, "yes", "no"),
            "age": np.where(pregnant, rng.integers(18, 45, n), rng.integers(18, 91, n)),
            "pain": rng.choice(["mild", "Severe", "none"], n),
            "insured": rng.random(n) < 0.5,
            "volts": rng.uniform(1, 3, n).round(2),
            "amps": rng.uniform(1, 3, n).round(2),
            "pulse": np.where(rng.random(n) < 0.02, np.nan, rng.normal(70, 8, n).round()),
        }
    )
    return table.assign(watts=(table["volts"] * table["amps"]).round(2))


def noise(n, width, seed=0):
    values = np.random.default_rng(seed).normal(size=(n, width))
    return pd.DataFrame(values, columns=list("abcdefghij")[:width])


@pytest.fixture(scope="module")
def model():
    with warnings.catch_warnings(action="error"):
        return small_detector(n_rounds=8).fit(clinic(1500))


def flag_one(model, **changes):
    row = {"pregnant": "no", "age": 40, "pain": "mild", "insured": True, "pulse": 70.0}
    row |= {"volts": 2.5, "amps": 2.0, "watts": 5.0}
    return model.flag(pd.DataFrame([row | changes])).iloc[0]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"watts": 1.5}, r"watts is 1.5, but (volts \* amps|amps \* volts) gives 5.0"),
        (
            {"pregnant": "yes", "age": 75},
            "age is 75, but where pregnant is yes it is 18 to 44"
            "|pregnant is yes, but where age is over 44 it is always no",
        ),
        ({"pain": "agony"}, 'pain is "agony", which was never seen in normal rows'),
        ({"age": "old"}, 'age is "old", which is not a number'),
        ({"pulse": np.inf}, 'pulse is "inf", which is not a number'),
        ({"age": None}, "age is missing, but normal rows always have it"),
        ({"pulse": 700}, r"pulse is 700, but its usual range is \d\d to \d+"),
    ],
)
def test_a_wrong_cell_gets_its_sentence(model, changes, reason):
    line = flag_one(model, **changes)
    assert line["flagged"] and line["column"] in changes and re.fullmatch(reason, line["reason"])


def test_categories_compare_without_regard_to_case_and_spaces(model):
    plain = flag_one(model, pain="Severe")
    assert not plain["flagged"] and plain[FLAG_COLUMNS[3:]].isna().all()
    assert flag_one(model, pain=" SEVERE ", insured="true", age="40")["score"] == plain["score"]


def test_flag_agrees_with_predict_and_gives_every_flagged_row_a_possible_value(model):
    rows, train = clinic(600, seed=1).set_axis(range(1200, 0, -2)), clinic(1500)
    rows[["watts", "age"]] = rows[["watts", "age"]].to_numpy()[::-1]
    table = model.flag(rows)
    assert list(table) == FLAG_COLUMNS and table.index.equals(rows.index)
    np.testing.assert_array_equal(table["flagged"], model.predict(rows) == -1)
    np.testing.assert_array_equal(table["p_value"], model.p_values(rows))
    flagged = table[table["flagged"]]
    assert len(flagged) > 400 and flagged["reason"].notna().all()
    assert flagged.notna().all(axis=1).mean() > 0.98
    assert flagged["reason"].str.len().median() <= 100 and flagged["reason"].str.len().max() <= 200
    for line in flagged[flagged["column"].isin(["watts", "volts", "amps", "age"])].itertuples():
        ends, known = [*map(float, re.split(" to ", line.expected))], train[line.column]
        assert line.value == rows.loc[line.Index, line.column]
        assert known.min() <= min(ends) <= max(ends) <= known.max()
        assert not min(ends) <= line.value <= max(ends)


def test_flag_matches_columns_by_name(model):
    rows = clinic(50, seed=1)
    other = rows[rows.columns[::-1]].rename(columns={"age": " Age"}).assign(note="x")
    pd.testing.assert_frame_equal(model.flag(other), model.flag(rows))
    assert list(model.flag(rows[:0])) == FLAG_COLUMNS
    with pytest.raises(ValueError, match="lack the column 'amps'"):
        model.flag(rows.drop(columns="amps"))
    with pytest.raises(ValueError, match="'age' must hold numbers.*'old'"):
        model.predict(rows.assign(age="old"))


def test_a_row_of_nothing_but_gaps_is_flagged():
    table = noise(1000, 5).mask(noise(1000, 5, seed=1) > 2.2)
    for n_centres in (0, 99):
        [line] = (
            small_detector(n_centres=n_centres).fit(table).flag(table[:1] * np.nan).itertuples()
        )
        assert line.flagged and "one of 5 gaps" in line.reason and line.value == "(missing)"


def test_rules_say_each_thing_once_and_how_often_it_held():
    train = clinic(1500)
    train["watts"] += noise(1500, 1)["a"] / 50  # So that it is no strict rule.
    rules = small_detector(n_rounds=8).fit(train).rules().query("not strict").reset_index()
    assert set(re.findall("[a-z]+", rules["rule"][0])) == {"watts", "volts", "amps"}
    [about_age] = rules[rules["rule"].str.contains("pregnant")].itertuples()
    assert "age" in about_age.rule and len(rules) < 8 and rules["rule"].is_unique
    column, formula, reach = re.split(" = | ± ", rules["rule"][0])
    held = (train[column] - train.eval(formula)).abs() <= float(reach)
    assert held.mean() == pytest.approx(rules["held"][0], abs=0.01)
    assert small_detector().fit(noise(500, 4)).rules().empty
