"""Test sets that are drawn from the held-out rows, and the looks at them."""

import numpy as np
import pandas as pd
import pytest

from compare_looks import best_cases, halves, rival_looks, validated
from find_leads import COMPARED, leads
from ocgp.study.data.splits import make_split
from ocgp.study.judging.held_out import Looks, draw_test_sets, shuffled
from ocgp.study.replication.runs import operating_points
from tests.study.test_data import SETTINGS, bundled

SPLIT, _ = make_split(bundled("liver"), SETTINGS, 1)
SETS = draw_test_sets(SPLIT, 50, 0)


def test_each_has_table_1s_size_and_all_targets_and_the_first_is_the_splits_own():
    assert ((SETS > 0) == SPLIT.labels).all() and set((SETS < 0).sum(axis=1)) == {50}
    assert np.flatnonzero(SETS[0]).tolist() == list(range(86))
    assert len(np.unique(SETS, axis=0)) == 50 and SETS.any(axis=0).all()


def test_shuffling_keeps_the_rows_and_the_sizes_of_the_classes():
    dealt = shuffled(SETS, 0)
    assert ((dealt != 0) == (SETS != 0)).all() and (dealt.sum(axis=1) == 36 - 50).all()
    assert (dealt[:, SPLIT.labels] > 0).mean() == pytest.approx(36 / 86, abs=0.03)


@pytest.mark.parametrize("sets", [SETS, shuffled(SETS, 0)], ids=["real", "shuffled"])
def test_the_points_are_those_of_a_vote_sweep_on_each_test_set_alone(sets):
    votes = np.random.default_rng(0).poisson(2, (3, len(SPLIT.labels)))
    points = Looks.of_votes(votes).points(sets)
    for (number, seed), found in points.groupby(["test_set", "seed"]):
        inside = sets[number] != 0
        expected = pd.DataFrame(operating_points(votes[seed, inside], sets[number, inside] > 0))
        np.testing.assert_allclose(found[expected.columns], expected)


def test_halves_part_each_class_evenly():
    one, other = halves(SETS, np.random.default_rng(0))
    assert (one + other == SETS).all() and not (one * other).any()
    assert set((one > 0).sum(axis=1)) == {18} and set((one < 0).sum(axis=1)) == {25}


def test_honest_selection_gains_nothing_from_many_looks_at_noise_but_finds_a_real_one():
    scores = np.random.default_rng(0).normal(size=(500, len(SPLIT.labels)))
    sets, noise = shuffled(SETS, 0), Looks.of_scores(np.arange(500), scores)
    assert noise.rates(sets)["accuracy"].max(axis=1).mean() > 0.64
    assert validated(noise, sets, 0).mean() == pytest.approx(0.5, abs=0.02)
    scores[7] = SPLIT.labels - 0.5
    assert set(validated(Looks.of_scores(np.arange(500), scores), SETS, 0)) == {1}


def test_equal_looks_go_both_ways():
    accuracy = {
        "gp": [0.5, 0.5, 0.9, np.nan],
        "gp_trained": [0.4, 0.6],
        "ocsvm": [0.7],
        "ocsvm_grid": [0.6, 0.6, 0.6, 1],
    }
    found = best_cases({m: np.array([a]) for m, a in accuracy.items()}, np.array([0, 0, 1, 1]))
    expected = {"gp_looks": 3, "gp_few": 1.9 / 3, "gp_one_run": 0.7, "gp_trained_few": 0.5}
    expected |= {"gp_many": 0.9, "ocsvm_many": 0.9}
    assert found.loc[0, list(expected)].to_dict() == pytest.approx(expected)


def test_a_rivals_looks_are_thresholds_on_its_score():
    looks = rival_looks(SPLIT, 0)
    spread = SPLIT.targets.std(axis=0)
    trained, held_out = (
        np.linalg.norm((rows - SPLIT.targets.mean(axis=0)) / spread, axis=1)
        for rows in (SPLIT.targets, SPLIT.held_out)
    )
    assert (looks["no_programs"].accepted[0] == (held_out <= trained.max())).all()
    assert (looks["no_programs"].accepted[50] == (held_out <= np.median(trained))).all()
    for name in ("no_programs", "iforest"):
        assert (np.diff(looks[name].accepted.astype(int), axis=0) <= 0).all()
    under_the_median = SPLIT.held_out[:, 4] <= np.median(SPLIT.targets[:, 4])
    assert (looks["one_column"].accepted == under_the_median).all(axis=1).any()


@pytest.mark.parametrize(
    ("gp", "outcome", "mean"),
    [([7, 7, 7, 3], "win", 10), ([7, 7, 5, 5], "tie", 10), ([4, 4, 4, 9], "loss", 2.5)],
)
def test_a_lead_wins_on_three_quarters_of_the_test_sets(gp, outcome, mean):
    cases = pd.DataFrame({name: [0.5] * 4 for pair in COMPARED.values() for name in pair})
    cases = cases.assign(dataset="liver", gp_validated=np.array(gp) / 10)
    found = leads({"default": cases}).set_index(["selection", "rival"])
    assert found.loc[("honest", "iforest"), ["outcome", "mean"]].tolist() == [outcome, mean]
    assert found.loc[("best_case", "ocsvm"), "outcome"] == "tie"
