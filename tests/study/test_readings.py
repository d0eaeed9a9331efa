"""A reading reaches every step of the experiment, and so do a variant's settings."""

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import NuSVC

from compare_fairly import compare
from ocgp import OneClassGP
from ocgp.engine import settings as engine
from ocgp.engine.program import ADD, encode
from ocgp.errors import InputError
from ocgp.gp.parameters import switches
from ocgp.gp.post_processing import Ensemble, participants
from ocgp.gp.printing import Program
from ocgp.outliers import enclosing_ball
from ocgp.study.data.uci import fetch
from ocgp.study.jobs.config import check_readings
from ocgp.study.metrics import auroc
from ocgp.study.replication import working_set
from ocgp.study.replication.baselines import SVMs, on_grid
from ocgp.study.replication.decomposition import decomposition
from ocgp.study.replication.problem import Problem, split_under
from ocgp.study.replication.readings import CHOICES, DEFAULT, EVOLUTION, Assumptions
from ocgp.study.replication.runs import Experiment
from ocgp.study.rivals import baseline
from tests.conftest import ROOT
from try_changes import graded

CONFIG = yaml.safe_load((ROOT / "config/config.yaml").read_text())
SOURCE = yaml.safe_load((ROOT / "data/sources.yaml").read_text())["breast"]
BREAST = fetch(SOURCE, ROOT / "data/breast.csv", None)
GP = {"n_blocks": 40, "n_archives": 2, "archive_size": 4, "max_fpr": 0.1}
SETTINGS = {
    "gp": GP,
    "seeds": 3,
    "n_outliers": 1500,
    "nu_step": 0.25,
    "split_seed": 0,
    "max_targets": None,
}
# What each level must switch on. tests/engine/test_twin.py checks what a switch does.
SWITCHES = {
    "partitions": {"ordered": "ordered_partitions"},
    "operands": {"registers": "register_operands"},
    "registers": {"inputs": "registers_from_inputs"},
    "division": {"zero": "zero_quotient", "one": "unit_quotient"},
    "selection": {"summed": "summed_weights"},
    "subset": {"outliers": "extra_outliers"},
    "subsets": {"all": "all_subsets"},
    "ties": {"kept": "keep_tied_targets"},
    "size": {"effective": "effective_size"},
    "overlap": {"share": "overlap_as_share", "peers": "overlap_with_peers"},
    "overlap_with": {"all": "overlap_across_archives"},
    "count": {"region": "region_count"},
    "gaussian": {"refitted": "refit_gaussian"},
    "cutoffs": {"narrow": "narrow_cutoffs", "even": "even_cutoffs"},
    "knee": {"corner": "corner_knee"},
    "flat": {"nothing": "flat_accepts_nothing", "dropped": "flat_is_dropped"},
    "clones": {"each": "clones_compete"},
    "crowding": {"raw": "unscaled_crowding"},
}


def posed(reading):
    return Experiment(reading, Problem.pose(reading, BREAST, SETTINGS, 0), GP)


def run(reading, seed):
    experiment = posed(reading)
    return experiment.sweep_votes(experiment.train(seed))


def test_ordered_partitions_get_the_targets_as_the_file_has_them(monkeypatch):
    given, experiment = [], posed(Assumptions({"partitions": "ordered"}))
    course = pd.DataFrame({"block": [1]})
    monkeypatch.setattr(OneClassGP, "fit_course", lambda _, X, outliers: given.append(X) or course)
    experiment.train(0)
    file = pd.read_csv(ROOT / "data/breast.csv").drop(columns="class")
    lines = sorted(experiment.problem.split.file_order)
    assert np.array_equal(
        given[0].drop(columns="bare_nuclei"), file.drop(columns="bare_nuclei").iloc[lines]
    )


@pytest.mark.parametrize("name", [n for n, choice in CHOICES.items() if choice.stage == EVOLUTION])
def test_a_level_of_evolution_reaches_the_engine_as_its_own_switch(name):
    beside = {"whole_numbers": "rounded"}  # Ties and divisions by zero need it.
    models = {
        v: posed(Assumptions(beside | {name: v})).train(0).model for v in CHOICES[name].levels
    }
    expected = {DEFAULT[name]: []} | {level: [on] for level, on in SWITCHES[name].items()}
    assert {level: model.reading for level, model in models.items()} == expected
    assert len({tuple(model.archive_) for model in models.values()}) == len(models)


def program(code, low=0.0, high=2.0, fpr=0.05, written=0, dr=0.9):
    return Program("", 1.0, (high - low) / 2, low, high, dr, fpr, code, written)


ARCHIVE = [
    program((1,)),
    program((1,), written=1, dr=0.8),
    program((1,), high=3.0, written=1, dr=0.7),
    program((2,), low=1.0, high=1.0, written=2, dr=0.6),
    program((3,), fpr=0.3, written=3, dr=0.5),
]


@pytest.mark.parametrize(
    ("choices", "kept"),
    [
        ({}, [0, 3]),
        ({"max_fpr": 0.01}, []),
        ({"max_fpr": 0.5}, [0, 3, 4]),
        ({"duplicates": "written"}, [0, 1, 3]),
        ({"duplicates": "band"}, [0, 2, 3]),
        ({"flat_programs": "removed"}, [0]),
    ],
)
def test_a_level_of_post_processing_keeps_the_programs_that_it_says(choices, kept):
    parameters = Assumptions(choices).parameters(GP)
    found = participants(ARCHIVE, parameters["max_fpr"], switches(parameters["reading"]))
    assert found == [ARCHIVE[k] for k in kept]


@pytest.mark.parametrize("centre", CHOICES["centre"].levels)
@pytest.mark.parametrize("margin", CHOICES["margin"].levels)
def test_the_outliers_fill_the_ball_that_the_levels_say(centre, margin):
    problem = posed(Assumptions({"centre": centre, "margin": margin})).problem
    targets = problem.split.targets
    middle = enclosing_ball(targets)[0] if centre == "smallest" else targets.mean(axis=0)
    ours, radius = (np.linalg.norm(X - middle, axis=1).max() for X in (problem.outliers, targets))
    assert 0.99 * margin < ours / radius <= margin


def test_the_controls_outliers():
    whole, few = (posed(Assumptions(few_outliers=few)).problem.outliers for few in (False, True))
    np.testing.assert_array_equal(few, whole[:150])
    near, shuffled = (posed(Assumptions(shape=shape)).problem for shape in ("near", "shuffled"))
    spread = near.split.targets.std(axis=0)
    np.testing.assert_allclose(near.outliers.std(axis=0), 2**0.5 * spread, rtol=0.1)
    np.testing.assert_allclose(shuffled.outliers.std(axis=0), spread, rtol=0.1)
    assert np.abs(np.corrcoef(shuffled.outliers.T) - np.eye(9)).max() < 0.15


@pytest.mark.parametrize(("level", "limits"), [("own", (-1, 1)), ("gp", (0, 1)), ("none", (1, 10))])
def test_the_svms_get_the_features_that_the_level_says(level, limits):
    reading = Assumptions({"scaling": "unit", "svm_scaling": level})
    vectors = (
        SVMs.under(reading, posed(reading).problem).fit("ocsvm", 0.5, 5)[-1].svm_.support_vectors_
    )
    assert (vectors.min(), vectors.max()) == limits


def test_dot_products_on_the_grid_are_the_same_in_any_order():
    raw = np.random.default_rng(0).uniform(-3, 3, (200, 13))
    for X, exact in [(raw, False), (on_grid(raw), True)]:
        assert np.array_equal(X @ X.T, np.einsum("ik,jk->ij", X[:, ::-1], X[:, ::-1])) == exact


def test_graded_scores_on_a_worked_example():
    first_feature = (encode(ADD, 0, 8),)
    programs = [program(first_feature), program(first_feature, low=1.0, high=1.0)]
    X = np.array([[1.0], [2.0], [4.0], [np.inf]])
    assert graded(Ensemble(programs, 8, switches([])), X).tolist() == [2, 0.5, 0.1, 0]


def test_every_switch_of_the_engine_is_a_choice_or_an_ablation():
    chosen = {switch for choice in CHOICES.values() for switch in choice.switches.values()}
    ablations = {"global_threshold", "single_objective", "uniform_sampling"}
    ablations |= {"no_overlap", "lower_cap", "higher_cap"}
    assert set(engine.Reading._fields) == chosen | ablations
    assert Assumptions(DEFAULT).parameters(GP) == GP | {"reading": []}


def test_a_choice_replaces_a_rival_switch_and_keeps_the_others():
    base = {"reading": ["narrow_cutoffs", "effective_size"], "max_fpr": 0.3}
    found = Assumptions({"cutoffs": "even"}).parameters(base)
    assert found == {"reading": ["effective_size", "even_cutoffs"], "max_fpr": 0.3}
    variant = Assumptions({"cutoffs": "even"}).varied({"gp": {"reading": ["narrow_cutoffs"]}})
    assert variant.parameters({})["reading"] == ["narrow_cutoffs"]


def test_gaps_are_filled_in_new_rows_as_they_were_in_training():
    _, encoding = split_under(Assumptions({"gaps": "zero"}), BREAST, SETTINGS, 0)
    assert set(encoding.apply(BREAST[BREAST["bare_nuclei"].isna()])["bare_nuclei"]) == {0}


def test_a_run_is_what_the_estimator_gives():
    reading = Assumptions({"scaling": "standard", "division": "one", "max_fpr": 0.3})
    problem = Problem.pose(reading, BREAST, SETTINGS, 0)
    scale = StandardScaler().fit(problem.split.train).transform
    model = OneClassGP(**GP | {"max_fpr": 0.3}, reading=["unit_quotient"], random_state=5)
    model.fit(scale(problem.split.train), outliers=scale(problem.outliers))
    found = run(reading, 5)
    np.testing.assert_array_equal(found.votes, model.votes(scale(problem.split.held_out)))
    assert (found.summary["min_votes"], found.summary["participants"]) == (
        model.min_votes_,
        len(model.programs_),
    )


def test_the_ball_is_drawn_after_scaling_and_rounded_in_the_tables_units():
    table = BREAST.assign(cell_size=BREAST["cell_size"] * 1000.5)
    raw, scaled = (
        Problem.pose(
            Assumptions({"scaling": scaling, "whole_numbers": "rounded"}), table, SETTINGS, 0
        )
        for scaling in ("none", "unit")
    )
    assert raw.outliers[:, 0].max() > 1000 > 30 > scaled.outliers[:, 0].max()
    assert (scaled.outliers % 1 == 0).all(axis=0).tolist() == [True, False] + [True] * 7
    expected = MinMaxScaler().fit(scaled.split.train).transform(scaled.split.test)
    np.testing.assert_allclose(scaled.scaled("unit").split.test, expected, atol=1e-12)


def variant_runs(variant):
    return [run(Assumptions().varied(variant), seed).votes.tolist() for seed in range(3)]


@pytest.mark.parametrize(
    "variant",
    [
        *CONFIG["variants"].values(),
        {"scale": True},
        {"outliers": {"margin": 1.5}},
        {"gp": {"population_size": 30}},
        {"gp": {"max_fpr": 0.01}},
        {"choices": {"knee": "corner"}},
    ],
    ids=str,
)
def test_a_variants_settings_are_not_ignored(variant):
    default = variant_runs({})
    assert variant_runs({"label": "x"}) == default != variant_runs(variant)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"reading": "mine"}, "no reading 'mine'. Valid choices: default, closest"),
        ({"readings": {"default": {"knee": "corner"}}}, "`default` is fixed"),
        (
            {"readings": {"default": {}, "a": {"nee": "corner"}}},
            "readings.a: no choice 'nee'.*knee",
        ),
        ({"readings": {"default": {}, "a": {"knee": "bent"}}}, "'bent'.*difference, corner"),
        ({"variants": {"v": {"choices": {"max_fpr": 2}}}}, "variants.v.choices.max_fpr"),
    ],
)
def test_a_misspelt_reading_is_named(change, message):
    with pytest.raises(InputError, match=message):
        check_readings(CONFIG | change)


def test_the_working_set_gives_libsvms_solution(monkeypatch):
    monkeypatch.setattr(working_set, "STEP", 50)
    problem = Problem.pose(
        Assumptions({"scaling": "symmetric"}), BREAST, SETTINGS | {"n_outliers": 4000}, 0
    )
    problem = problem.scaled("symmetric")
    targets, svm = problem.split.train, NuSVC(nu=0.03, gamma="auto", tol=1e-6)
    part = working_set.fit_on_working_set(svm, targets, problem.outliers)
    whole = svm.fit(np.vstack([targets, problem.outliers]), np.repeat([1, -1], [181, 4000]))
    assert 181 + 362 < part.shape_fit_[0] < 2000
    np.testing.assert_allclose(
        *(m.decision_function(problem.split.test) for m in (part, whole)), atol=1e-3
    )


def test_local_outlier_factor_joins_the_fair_comparison():
    added = {
        "lof": {"estimator": "sklearn.neighbors.LocalOutlierFactor", "params": {"n_neighbors": 9}}
    }
    readings = {"gp": {}, "gp_companion": {"scaling": "unit"}}
    settings = SETTINGS | {
        "readings": readings,
        "splits": 1,
        "seeds": 1,
        "k": 5,
        "baselines": added,
    }
    tables = compare(BREAST, settings, dict.fromkeys(readings, ()))
    found = tables["fair"].set_index("method")["auroc"]
    split = Problem.pose(Assumptions(), BREAST, SETTINGS, 0).split
    train, rows = map(StandardScaler().fit(split.train).transform, (split.train, split.held_out))
    scores = LocalOutlierFactor(9, novelty=True).fit(train).score_samples(rows)
    assert found["lof"] == pytest.approx(auroc(scores, split.labels))
    assert found["no_programs"] == pytest.approx(auroc(-np.linalg.norm(rows, axis=1), split.labels))
    assert found["gp"] != found["gp_companion"]
    gaps = tables["fair_intervals"].set_index(["method", "against", "measure"])["mean"]
    assert gaps["gp", "lof", "auroc"] == pytest.approx(found["gp"] - found["lof"], abs=1e-5)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"estimator": "sklearn.neighbors.Nothing"}, "cannot make"),
        ({"estimator": "sklearn.svm.OneClassSVM", "params": {"mu": 1}}, "'mu'"),
        ({"estimator": "sklearn.cluster.DBSCAN"}, "no decision_function"),
        ({"estimator": "sklearn.mixture.GaussianMixture"}, "no decision_function"),
        ({"estimator": "sklearn.svm.SVC"}, "without labels"),
    ],
)
def test_an_unfit_baseline_is_named(spec, message):
    with pytest.raises(InputError, match=f"fair.baselines.mine.*{message}"):
        baseline("mine", spec)


def test_the_manual_lists_every_choice_with_its_levels_and_switches():
    manual = (ROOT / "docs/method.md").read_text()
    for name, choice in CHOICES.items():
        [row] = [line for line in manual.splitlines() if line.startswith(f"| `{name}` |")]
        assert all(f"`{word}`" in row for word in (*choice.levels, *choice.switches)), name


def test_decomposition_on_a_worked_example():
    first_feature = (encode(ADD, 0, 8),)
    bands = [(0.0, 2.0), (1.5, 3.5), (1.0, 1.0)]
    ensemble = Ensemble([program(first_feature, *band) for band in bands], 8, switches([]))
    course = pd.DataFrame({"block": [1, 8], "front": [9, 2], "entrants": 10})
    found = decomposition(
        ensemble, np.arange(1.0, 5)[:, None], course.assign(overlap_equals_count=1)
    )
    assert (found["coverage"], found["widest_dr"], found["front_share"]) == (0.75, 0.5, 0.2)
    assert (found["participant_dr"], found["needed_share"]) == pytest.approx((5 / 12, 1 / 3))
