"""Saving, loading and exporting."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError

from ocgp import load
from ocgp.storage import checksum
from tests.conftest import ROOT, exported, python, small_gp

NAMES = ["a'); import os #", '<b>x</b>\n"""', "$x_$", "zero\\"]
ROWS = pd.DataFrame(np.random.default_rng(0).uniform(1, 3, (200, 4)), columns=NAMES)
ROWS[NAMES[3]] = ROWS[NAMES[0]] / ROWS[NAMES[1]]
AWKWARD = np.random.default_rng(1).choice([0, -0.0, 1e-320, 1e200, 1.5, 2, 2.5], (400, 4))
PROBES = pd.concat([ROWS, pd.DataFrame(AWKWARD, columns=NAMES)])


@pytest.fixture(scope="module")
def make():
    return small_gp


@pytest.fixture(scope="module")
def saved(make, tmp_path_factory):
    model = make().fit(ROWS)
    path = tmp_path_factory.mktemp("model") / "m.json"
    model.save(path)
    return model, path


def test_a_fresh_process_gives_the_same_scores(saved, tmp_path):
    model, path = saved
    PROBES.to_parquet(tmp_path / "rows")
    code = (
        "import sys, ocgp, pandas\n"
        "print(ocgp.load(sys.argv[1]).decision_function(pandas.read_parquet(sys.argv[2])).tolist())"
    )
    assert (
        json.loads(python(code, path, tmp_path / "rows"))
        == model.decision_function(PROBES).tolist()
    )


def test_a_loaded_model_is_whole(saved, tmp_path):
    model, path = saved
    loaded = load(path)
    assert loaded.get_params() == model.get_params()
    assert loaded.to_python() == model.to_python()
    pd.testing.assert_frame_equal(loaded.explain(PROBES), model.explain(PROBES))
    loaded.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == path.read_bytes()


def test_a_gp_of_format_1_still_opens():
    folder = ROOT / "tests/format_1"
    expected = pd.read_csv(folder / "scores.csv")
    scores = load(folder / "gp.json").score_samples(expected[["a", "b", "c"]])
    assert scores == pytest.approx(expected["gp"].to_numpy(), rel=1e-9)


def test_the_export_gives_the_models_scores_and_keeps_names_as_text(saved):
    model, _ = saved
    module = exported(model)
    assert module["FEATURES"] == NAMES and "os" not in module
    for rows in (PROBES, PROBES.to_numpy(), PROBES[NAMES[::-1]]):
        np.testing.assert_allclose(
            module["score_samples"](rows), model.score_samples(PROBES), rtol=1e-12, atol=1e-12
        )
    np.testing.assert_array_equal(module["predict"](PROBES), model.predict(PROBES))
    with pytest.raises(ValueError, match="finite"):
        module["score_samples"]([[np.inf] * 4])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: "[]", "not an ocgp model"),
        (lambda text: re.sub('"version":.', '"version":5', text), "version 5, from a newer"),
        (lambda text: text.replace('"named":true', '"named":false'), "edited"),
    ],
)
def test_a_damaged_file_is_refused_with_its_fault(saved, tmp_path, damage, message):
    (tmp_path / "m.json").write_text(damage(saved[1].read_text()))
    with pytest.raises(ValueError, match=message):
        load(tmp_path / "m.json")


junk = st.sampled_from(
    [None, -1, 10**6, 10**400, 0, 0.5, float("nan"), "", "os.system", [], [[]], {}, True]
)


@given(st.data(), junk)
def test_any_edit_with_a_matching_checksum_is_refused_or_harmless(saved, data, value):
    document = json.loads(saved[1].read_text())
    node, key = document["model"], data.draw(st.sampled_from(["fitted"] * 6 + [*document["model"]]))
    while isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 9)) < 9:
        node = node[key]
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
    node[key] = value
    document["sha256"] = checksum(document["model"])
    path = saved[1].with_name("edited.json")
    path.write_text(json.dumps(document))
    try:
        model = load(path)
    except ValueError as error:
        assert "edited" in str(error)
    else:
        rows = pd.DataFrame(ROWS.to_numpy(), columns=getattr(model, "feature_names_in_", None))
        assert np.isfinite(model.score_samples(rows)).all()
        assert exported(model)["score_samples"](rows) == pytest.approx(model.score_samples(rows))


@pytest.mark.parametrize("source", [-1, 12, 2**40])
def test_an_operand_out_of_range_is_refused(tmp_path, source):
    small_gp().fit(ROWS).save(tmp_path / "m.json")
    document = json.loads((tmp_path / "m.json").read_text())
    document["model"]["fitted"]["archive"][0]["code"][0][2] = source
    document["sha256"] = checksum(document["model"])
    (tmp_path / "m.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match="from 0 to 11"):
        load(tmp_path / "m.json")


def test_an_unfitted_model_does_not_overwrite_a_file(make, tmp_path):
    (tmp_path / "m.json").write_text("older")
    with pytest.raises(NotFittedError):
        make().save(tmp_path / "m.json")
    assert (tmp_path / "m.json").read_text() == "older"
