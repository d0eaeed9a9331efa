"""What the detector saves it loads, and what it prints it computes, however awkward the table."""

import json
import os
import re
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from detector.tests.conftest import small_detector
from detector.tests.score.test_explaining import clinic
from detector.tests.score.test_kernels import FUNCTIONS
from ocgp import load
from tests.conftest import exported, python
from wrongcells.score.learning import learner
from wrongcells.score.learning.columns import MAX_VALUES
from wrongcells.score.scoring import columns
from wrongcells.tables.kinds import MAX_CATEGORIES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def spoilt(values, share, value, rng):
    return np.where(rng.random(len(values)) < share, value, values)


# Each makes a column from two ordinary ones.
KINDS = {
    "product": lambda a, b, rng: (a * b).round(3),
    "ratio": lambda a, b, rng: a / np.maximum(b.round(), 0.5),
    "circle": lambda a, b, rng: rng.choice([-1, 1], len(a)) * np.sqrt(9 - a * a),
    "extreme": lambda a, b, rng: spoilt(a, 0.01, 32767, rng),
    "sentinel": lambda a, b, rng: spoilt(a + b, 0.1, -999, rng),
    "zeros": lambda a, b, rng: spoilt(b, 0.7, 0, rng),
    "gaps": lambda a, b, rng: spoilt(a - b, 0.4, np.nan, rng),
    "almost_empty": lambda a, b, rng: spoilt(a, 0.98, np.nan, rng),
    "flag": lambda a, b, rng: a > 2,
    "rare_flag": lambda a, b, rng: (a > 2.95).astype(int),
    "count": lambda a, b, rng: pd.array(spoilt((4 * a).round(), 0.1, np.nan, rng), "Int64"),
    "constant": lambda a, b, rng: np.full(len(a), -0.087),
    "tiny": lambda a, b, rng: a * 1e-200,
    "huge": lambda a, b, rng: b * 1e28,
    "offset": lambda a, b, rng: 1.7e9 + a.round(2),
    "single": lambda a, b, rng: a.astype(np.float32),
    "words": lambda a, b, rng: spoilt(
        np.array(["x'\\", "É {b}", "1.0"])[a.astype(int)], 0.1, None, rng
    ),
    "many_words": lambda a, b, rng: pd.Categorical((20 * b).astype(int)),
}


def awkward(kinds, n_rows, rng):
    a, b = rng.uniform(0, 3, (2, n_rows))
    return pd.DataFrame({"a": a, "b": b} | {kind: KINDS[kind](a, b, rng) for kind in kinds})


def check_whole(model, rows, path):
    """Its file, its export and its texts all agree with it."""
    flags, scores = model.flag(rows), model.score_samples(rows)
    assert np.isfinite(scores).all() and flags["reason"].notna().equals(flags["flagged"])
    assert not (flags["reason"].str.len() > 200).any()
    model.save(path)
    loaded, written = load(path), path.read_bytes()
    pd.testing.assert_frame_equal(loaded.flag(rows), flags)
    pd.testing.assert_frame_equal(loaded.rules(), model.rules())
    loaded.save(path)
    assert path.read_bytes() == written and len(written) < 1e6
    np.testing.assert_allclose(exported(model)["score_samples"](rows), scores, rtol=1e-7, atol=1e-7)

    lines, names = model.explain(rows), {**FUNCTIONS, "isnan": pd.isna}
    assert set(lines["row"]) >= set(rows.index[flags["flagged"]])
    for line in lines[~lines["formula"].str.contains("==|isnan")].itertuples():
        value = eval(line.formula, names | rows.loc[line.row].to_dict())
        assert value == pytest.approx(line.value, rel=1e-6, abs=1e-6 * (line.high - line.low))
        assert not line.low <= line.value <= line.high
    for label, reason in flags["reason"].dropna().items():
        if said := re.search(r", but (.*) gives (?:about )?([^;]*)", reason):
            value = eval(said[1], names | rows.loc[label].to_dict())
            assert abs(value - float(said[2])) < abs(value - float(flags["value"][label]))


@given(
    st.lists(st.sampled_from(list(KINDS)), min_size=1, max_size=5, unique=True),
    st.sampled_from([3, 9, 40, 150, 500]),
    st.sampled_from([0, 5, 2048]),
    st.integers(0, 2**32),
)
@settings(max_examples=8)
@np.errstate(all="ignore")
def test_any_awkward_table_gives_a_whole_model(tmp_path_factory, kinds, n_rows, n_centres, seed):
    rng = np.random.default_rng(seed)
    table, rows = awkward(kinds, n_rows, rng), awkward(kinds, 40, rng)
    rows = rows.assign(**{name: rows[name].array[::-1] for name in kinds[::2]})
    rows.loc[:2, "a"], rows.loc[2:4, "b"] = [0, -0.0, 1e-320], [np.nan, 1e200, -5]
    assume(len(table.drop_duplicates()) > 1)
    model = small_detector(n_centres=n_centres).fit(table)
    check_whole(model, rows, tmp_path_factory.getbasetemp() / "awkward.json")


@pytest.mark.parametrize("past", [0, 1])
def test_tables_on_both_sides_of_each_cap(past, tmp_path, monkeypatch):
    caps = {"MAX_ROWS": 875, "MAX_TARGETS": 7, "MAX_INPUTS": 6, "MAX_COLUMNS": 7}
    for name, cap in (caps | {"ROOM": 5000 if past else 10**6}).items():
        monkeypatch.setattr(learner, name, cap)
    n = np.arange(1000 + 8 * past)
    table = awkward(["product"] + ["zeros"] * past, len(n), np.random.default_rng(0)).assign(
        few=n % (columns.FEW_VALUES + past),
        recurring=n % (MAX_VALUES + past),
        indicated=pd.Categorical(n % (columns.MAX_INDICATORS + past)),
        kinds=[f"k{k}" for k in n % (MAX_CATEGORIES + past)],
    )
    model = small_detector(n_centres=50).fit(table)
    assert list(model.left_out_) == ["kinds"] * past
    check_whole(model, table[:30].assign(few=n[:30] // 2, a=2.0), tmp_path / "m.json")


def test_one_extreme_among_18000_rows_leaves_a_model_that_loads(tmp_path):
    X = np.random.default_rng(0).normal(size=(18000, 3))
    X[5, 0] = 32767
    model = small_detector(n_centres=20).fit(X)
    model.save(tmp_path / "m.json")
    assert (load(tmp_path / "m.json").score_samples(X[:9]) == model.score_samples(X[:9])).all()


def test_the_export_follows_a_change_to_the_score(monkeypatch):
    model, rows = small_detector().fit(clinic(200)), clinic(20, seed=1)
    before = model.score_samples(rows)
    monkeypatch.setattr("wrongcells.score.scoring.model.ODDS", 0.5)
    assert not np.allclose(model.score_samples(rows), before)
    np.testing.assert_allclose(exported(model)["score_samples"](rows), model.score_samples(rows))


def test_a_file_holds_the_rate_of_its_threshold(tmp_path):
    model, rates = small_detector().fit(clinic(200)).set_params(false_alarm_rate=0.3), []
    for _ in range(2):
        model.save(tmp_path / "m.json")
        loaded = load(tmp_path / "m.json")
        flags = loaded.flag(clinic(200, seed=1))
        assert flags["flagged"].equals(flags["p_value"] <= loaded.false_alarm_rate)
        rates.append(loaded.false_alarm_rate)
        model.calibrate(clinic(200, seed=2))
    assert rates == [0.05, 0.3]


def test_a_seed_gives_the_same_file_with_narrower_vector_instructions(tmp_path, monkeypatch):
    """On a processor without them the settings change nothing."""
    code = """
import sys, numpy as np
from made_up import invoices
from detector.tests.score.test_saving import KINDS, awkward, small_detector
table = awkward(KINDS, 400, np.random.default_rng(0))
table["wave"] = [round(__import__("math").sin(3 * a), 3) for a in table["a"]]
small_detector().fit(table).save(sys.argv[1] + "-awkward.json")
small_detector().fit(invoices(400, np.random.default_rng(0))).save(sys.argv[1] + ".json")
"""
    found = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    narrow = {"NPY_DISABLE_CPU_FEATURES": " ".join(found), "NUMBA_CPU_NAME": "nehalem"}
    narrow |= {"NUMBA_CPU_FEATURES": "", "PYTHONPATH": os.pathsep.join(sys.path)}
    monkeypatch.setattr("sys.argv", ["", str(tmp_path / "wide")])
    exec(code, {})
    python(code, tmp_path / "narrow", OPENBLAS_CORETYPE="Nehalem", **narrow)
    assert (tmp_path / "wide.json").read_bytes() == (tmp_path / "narrow.json").read_bytes()
    # Among exact copies of a column, last bits decide which identities are found.
    a, b = (json.loads(path.read_text())["model"] for path in tmp_path.glob("*-awkward.json"))
    del a["fitted"]["strict"], b["fitted"]["strict"]
    assert a == b


def test_the_export_takes_a_word_for_a_gap_as_the_model_does(X):
    model = small_detector().fit(X)
    rows = X[:2].astype(object)
    rows.loc[0, "a"] = "(blank)"
    assert exported(model)["score_samples"](rows) == pytest.approx(model.score_samples(rows))
