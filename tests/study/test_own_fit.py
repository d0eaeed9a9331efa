"""The lines that end the page of a user's table run, and fit what the comparison fitted."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import compare_fairly
import ocgp
from compare_fairly import fits
from ocgp.outliers import sample_outliers
from ocgp.pool import PooledGP
from ocgp.study.data.splits import stream
from ocgp.study.replication.problem import split_under
from own_table.recipes import ON_FEW_TARGETS, reading_of, recipe_of
from own_table.source import call, with_imports
from write_fit import encoding_of, script
from wrongcells.tables.labelled import read_table

LABEL = "state'] + [print('ran')] #"
GOOD = 'o"k\\ ```'
CLOSEST = {"scaling": "symmetric", "gaps": "zero", "centre": "centroid", "svm_scaling": "gp"}
SETTINGS = {
    "gp": {"n_blocks": 30, "n_archives": 3, "max_fpr": 0.1},
    "n_outliers": 500,
    "nu_step": None,
    "max_targets": 600,
    "split_seed": 0,
    "seeds": 1,
    "k": 10,
    "readings": {"gp": {}, "gp_companion": CLOSEST},
    "baselines": {
        "lof": {"estimator": "sklearn.neighbors.LocalOutlierFactor", "params": {"p": np.inf}},
        "mine": {"estimator": "sklearn.ensemble.IsolationForest", "scale": False},
    },
}
OTHER_READING = {
    "scaling": "standard",
    "whole_numbers": "rounded",
    "partitions": "ordered",
    "centre": "centroid",
    "margin": 1.5,
    "max_fpr": 0.5,
    "svm_scaling": "none",
}


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    """A file that only its reading options make sense of."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"flow\n[l]": rng.normal(5, 1, 160), "</pre>": rng.integers(0, 30, 160)})
    rows["valve"] = rng.choice(["01", "1"], 160)
    rows["serial"] = range(160)
    rows[LABEL] = [GOOD, f" {GOOD.upper()}", "010", "10"] * 40
    rows.loc[3::4, "flow\n[l]"] += 4
    rows.loc[[5, 6], "</pre>"] = -999
    path = tmp_path_factory.mktemp("table") / "it's {a} table.csv"
    rows.to_csv(path, sep=";", decimal=",", index=False, encoding="cp1252")
    return {
        "path": str(path),
        "label": LABEL.upper(),
        "target": [GOOD, "010"],
        "decimal": ",",
        "encoding": "cp1252",
        "na_values": [-999],
        "categorical": ["valve"],
        "drop": ["serial"],
    }


@pytest.fixture(autouse=True)
def small_pool(monkeypatch):
    for module in (ocgp, compare_fairly):
        monkeypatch.setattr(module, "PooledGP", partial(PooledGP, n_runs=4))


def run(source, **names):
    exec(source, names)
    return names


@pytest.mark.filterwarnings("ignore:.*A cell in quotes runs on")
def test_every_method_fits_on_the_files_targets(spec, tmp_path, capsys):
    table = read_table(spec)
    settings = SETTINGS | {"table": spec, "max_targets": 100}
    path = str(tmp_path / "encoding.json")
    methods = [method for method, *_ in fits(table, 0, settings, {"gp": [], "gp_companion": []})]
    assert len(methods) == 12
    for method in methods:
        encoding = encoding_of(table, reading_of(method, settings))
        encoding.save(path)
        names = run(script(method, table, settings, path))
        assert table[LABEL][names["targets"].index].all()
        assert len(names["targets"]) == (100 if method in ON_FEW_TARGETS else 120)
        assert names["encoding"].apply(names["table"]).equals(encoding.apply(table))
        assert np.isfinite(names["score"](names["table"])).all()
        assert capsys.readouterr().out.endswith(" of 160 rows are rejected\n")


@pytest.mark.parametrize("reading", [{}, CLOSEST, OTHER_READING])
def test_on_a_splits_rows_the_lines_give_the_comparisons_scores(spec, reading, monkeypatch):
    def the_splits_outliers(X, n, random_state, **ball):
        return sample_outliers(X, n, stream("outliers", 0, 0), **ball)

    monkeypatch.setattr(ocgp, "sample_outliers", the_splits_outliers)
    table = read_table(spec)
    settings = SETTINGS | {"readings": {"gp": reading}}
    for method, scores, _ in fits(table, 0, settings, {"gp": []}):
        own = reading_of(method, settings)
        split, encoding = split_under(own, table, settings, 0)
        X = split.train
        if method == "gp" and own["partitions"] == "ordered":
            X = X[split.file_order.argsort()]
        recipe = recipe_of(method, settings, len(X))
        source = with_imports([*recipe.lines, "X = rows", f"found = {recipe.score}"])
        targets = table.iloc[split.file_order]
        found = run(source, X=X, rows=split.held_out, encoding=encoding, targets=targets)["found"]
        if method == "wocsvm":  # The public estimator may move its threshold.
            found += np.mean(scores - found)
        # The study rounds the SVMs' features, and their solver stops within a tolerance.
        tolerance = 0.1 if method.startswith("nusvm") else 0.005
        assert found == pytest.approx(scores, abs=tolerance * np.ptp(scores)), method


def test_names_and_values_stay_text_in_a_call():
    values = {"class": "'); x = ('", "a b": [np.inf, "\n"], "plain": None}
    assert run(with_imports([f"found = {call('dict', **values)}"]))["found"] == values
