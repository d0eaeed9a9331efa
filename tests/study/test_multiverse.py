"""The multiverse's design and statistics, on made-up figures with a known cause."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from multiverse.closest import COMPOSITE, candidates, shortlist
from multiverse.design import LEVELS, crossed, design
from multiverse.distance import QUARTILES, SVM_FIGURES, distance, medians_distance
from multiverse.effects import effects
from multiverse.robustness import robustness
from ocgp.study.jobs.tables import published
from ocgp.study.judging.cases import Number, Statement, exceeds
from ocgp.study.names import THRESHOLDS
from ocgp.study.replication.readings import CHOICES, REFUTED_FOR_SVMS
from tests.conftest import ROOT

PAPER = published(ROOT / "data/paper.csv")


@pytest.fixture(scope="module")
def readings():
    return pd.DataFrame(
        {"replica": replica, "way": way, "votes": True, **reading.choices}
        for replica, choices in enumerate(design(48))
        for way, reading in enumerate(crossed(choices))
    ).rename_axis("split")


def test_the_design_is_balanced_in_levels_and_nearly_so_in_pairs(readings):
    free = [name for name in CHOICES if name != "svm_scaling"]
    for name in free:
        counts = readings[name].value_counts()
        assert set(counts.index) == set(LEVELS[name]) and counts.nunique() == 1
    for a, b in combinations(free, 2):
        replicas = pd.crosstab(readings[a], readings[b]).to_numpy() * 48 / len(readings)
        assert np.abs(replicas - replicas.mean()).max() <= 2


def test_the_design_holds_nothing_that_the_paper_rules_out(readings):
    for name, choice in CHOICES.items():
        assert not readings[name].isin(list(choice.excluded)).any()
    assert set(readings.query("svm_scaling == 'gp'")["scaling"]) == {"symmetric", "unit"}
    tested = pd.read_csv(ROOT / "docs/multiverse/tables/svm_scaling.csv")
    assert set(tested.query("refuted")["scaling"]) == set(REFUTED_FOR_SVMS)


def test_effects_find_planted_causes_and_credit_noise_to_none(readings):
    noise = np.random.default_rng(0).normal(0, 0.1, 48)[readings["replica"]]
    values = (readings["knee"] == "corner") + 0.5 * (readings["flat_programs"] == "kept") + noise
    found = effects(values, readings, CHOICES)
    planted = np.array([0.5**2, 0.25**2]) / (0.5**2 + 0.25**2 + 0.1**2)
    assert found.loc[["knee", "flat_programs"], "share"].array == pytest.approx(planted, abs=0.1)
    assert set(found.index[found["p"] < 0.002]) == {"knee", "flat_programs"}
    assert found.drop(["knee", "flat_programs"])["share"].sum() < 0.05
    assert effects(values * 0, readings, CHOICES)["share"].sum() == 0


def test_shares_percentiles_and_deciding_choices(readings):
    ours = 0.6 + 0.2 * (readings["cutoffs"] == "narrow")

    def claims(figure):
        about = {"text": "", "paper": ""}
        return [
            Number(family="near", ours=figure, published=0.75, step=0.01, tolerance=0.03, **about),
            Number(family="far", ours=figure, published=0.87, step=0.01, tolerance=0.03, **about),
            Statement(family="beats", cases={"": exceeds(0.7 + 0 * figure, figure)}, **about),
        ]

    # Between splits the deviation is 0.03, so a number holds within 0.06.
    found = robustness(claims(ours), readings)
    assert found["share"].tolist() == pytest.approx([1 / 3, 0, 2 / 3])
    assert found["percentile"][:2].tolist() == pytest.approx([2 / 3, 1])
    assert found["deciding_choice"].fillna("").tolist() == ["cutoffs", "", "cutoffs"]
    assert (found["best_level"][0], found["worst_level"][2]) == ("narrow", "narrow")
    # 16 of 48 replicas, however many ways each is post-processed.
    assert found.loc[0, ["share_low", "share_high"]].tolist() == pytest.approx(
        [0.217, 0.475], abs=1e-3
    )

    apart = robustness(claims(ours), readings.assign(votes=readings["cutoffs"] != "even")).loc[0]
    assert (apart["share"], apart["share_without_votes"]) == (0.5, 0)
    assert apart["readings"] == 2 * apart["readings_without_votes"]


def test_the_distance_uses_table_4_and_the_svms_alone():
    figures = PAPER[SVM_FIGURES].assign(capacity=10 * PAPER["n_archives"], best_gp=0)
    for ours, theirs in QUARTILES.items():
        figures[f"participants{ours}"] = PAPER[f"participants{theirs}"]
        for threshold in THRESHOLDS:
            figures[threshold + ours] = PAPER[f"accuracy{theirs}"] * (
                threshold == "accuracy_trained"
            )
    assert distance(figures, PAPER) == (0, "accuracy_trained")
    figures[SVM_FIGURES] += 0.15
    assert distance(figures, PAPER)[0] == pytest.approx(3**0.5)


def test_the_miss_of_table_4s_medians():
    figures = pd.DataFrame(
        {
            "participants": PAPER["participants_median"] + 6,
            "accuracy_best": PAPER["accuracy_median"],
        }
    )
    assert medians_distance(figures, PAPER) == pytest.approx(2**0.5)


def test_a_lucky_split_does_not_win(readings):
    first = readings.assign(distance=5.0 - (readings["knee"] == "corner"))
    first.loc[(first["replica"] == 7) & (first["way"] == 3), "distance"] = 0.1
    listed = candidates(first, 2, {"mine": {"scaling": "standard", "svm_scaling": "gp"}})
    assert next(iter(listed)) == "replica 7" and listed[COMPOSITE]["knee"] == "corner"
    assert (listed["mine"]["scaling"], listed["mine"]["svm_scaling"]) == ("standard", "own")
    again = pd.DataFrame(
        {
            "name": name,
            "medians_distance": 0,
            **reading.choices,
            "distance": (2 if name == COMPOSITE else 4) + abs(way - 5) + split,
        }
        for name, choices in listed.items()
        for split in range(3)
        for way, reading in enumerate(crossed(choices))
    ).rename_axis("split")
    [chosen] = shortlist(first, again, again).query("chosen").to_dict("records")
    assert (chosen["candidate"], chosen["distance"]) == (COMPOSITE, 3)
    assert crossed(listed[COMPOSITE])[5].choices.items() <= chosen.items()
