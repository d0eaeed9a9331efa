"""A model file of each older format scores as it did, also after it is saved again."""

import json
import pickle

import pandas as pd
import pytest

from detector.tests.score.test_saving import check_whole
from ocgp import check_rules, load, write_rules
from tests.conftest import ROOT, exported

pytestmark = pytest.mark.filterwarnings("ignore:This model has format")


@pytest.mark.parametrize(
    ("folder", "name"), [("format_1", "detector"), ("format_1", "glitch"), ("format_2", "detector")]
)
def test_a_stored_file_scores_as_it_did_and_is_whole(folder, name, tmp_path):
    path = ROOT / "detector/tests" / folder / f"{name}.json"
    model, known = load(path), pd.read_csv(path.with_name("scores.csv"))
    rows = known[list(model.feature_names_in_)]
    assert model.score_samples(rows) == pytest.approx(known[name].to_numpy(), rel=1e-9)
    assert model.flag(rows)["flagged"].any()
    check_whole(model, rows, tmp_path / "m.json")
    assert json.loads((tmp_path / "m.json").read_bytes()) == json.loads(path.read_bytes())


def test_format_3_gives_the_findings_that_it_gave(tmp_path):
    folder = ROOT / "detector/tests/format_3"
    rows, model = pd.read_csv(folder / "new.csv"), load(folder / "detector.json")
    flags = model.flag(rows)
    known = pd.read_csv(folder / "scores.csv")
    pd.testing.assert_frame_equal(flags.drop(columns="value"), known.drop(columns="value"))
    cells = ["row", "column", "expected", "kind"]
    known = pd.read_csv(folder / "wrong_cells.csv")
    assert model.wrong_cells(rows)[cells].values.tolist() == known[cells].values.tolist()
    readable = rows["net"] != "ERROR"
    scores = exported(model)["score_samples"](rows[readable])
    assert scores == pytest.approx(flags["score"][readable].to_numpy())
    model.save(tmp_path / "m.json")
    assert (tmp_path / "m.json").read_bytes() == (folder / "detector.json").read_bytes()


@pytest.mark.parametrize(
    ("version", "held"),
    [(1, "training rows"), (2, "training rows"), (3, "digests.*sample of rows")],
)
def test_saving_says_what_it_still_holds(version, held, tmp_path):
    with pytest.warns(
        UserWarning, match=f"format {version}, and still holds .*{held}.*Fit it again"
    ):
        load(ROOT / f"detector/tests/format_{version}/detector.json").save(tmp_path / "m.json")


FOURTH = ROOT / "detector/tests/format_4"


@pytest.mark.parametrize("name", ["detector.json", "detector.pickle"])
def test_a_model_or_a_pickle_of_format_4_gives_what_it_gave(name, tmp_path):
    is_pickle = name.endswith("pickle")
    model = pickle.loads((FOURTH / name).read_bytes()) if is_pickle else load(FOURTH / name)
    rows = pd.read_csv(FOURTH / "new.csv")
    known = pd.read_csv(FOURTH / "wrong_cells.csv")
    scores = pd.read_csv(FOURTH / "scores.csv")["score"].to_numpy()
    assert model.score_samples(rows) == pytest.approx(scores, rel=1e-9)
    model.save(tmp_path / "m.json")
    assert (tmp_path / "m.json").read_bytes() == (FOURTH / "detector.json").read_bytes()
    write_rules(model, tmp_path / "r.yaml")
    for found in (model.wrong_cells(rows), check_rules(rows, tmp_path / "r.yaml")):
        assert found[list(known)].values.tolist() == known.values.tolist()


def test_a_learnt_rules_file_of_version_1_finds_what_it_found():
    """It does not say that `cash` is rounded to 0.05, which the table shows."""
    found = check_rules(pd.read_csv(FOURTH / "new.csv"), FOURTH / "rules.yaml")
    known = pd.read_csv(FOURTH / "wrong_cells.csv")
    assert found[["row", "column"]].values.tolist() == known[["row", "column"]].values.tolist()
