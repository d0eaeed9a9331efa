"""Rates, looks and intervals, against slow and obvious ways to get them."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy_stats
from sklearn.metrics import roc_auc_score

from make_tables import equal_looks
from ocgp.study.judging import stats
from ocgp.study.judging.bootstrap import Scored, intervals, measured, measures
from ocgp.study.judging.looks import expected_best
from ocgp.study.metrics import auroc, quality
from ocgp.study.replication.runs import operating_points


def test_a_worked_vote_sweep():
    points = pd.DataFrame(operating_points(np.array([2, 1, 0, 1]), np.arange(4) < 2))
    assert points.to_numpy().tolist() == [[1, 1, 0.5, 0.75], [2, 0.5, 0, 0.75], [3, 0, 0, 0.5]]


def test_auroc_with_ties():
    scores, labels = np.random.default_rng(0).integers(5, size=99), np.arange(99) < 30
    assert auroc(scores, labels) == pytest.approx(roc_auc_score(labels, scores))


@pytest.mark.parametrize("n", [1, 3, 6])
def test_the_expected_best_is_the_mean_over_all_subsets(n):
    values = np.array([0.5, 0.9, 0.6, 0.6, 0.1, 0.7])
    assert expected_best(np.append(values, np.nan), n) == pytest.approx(
        np.mean([max(c) for c in combinations(values, n)])
    )


def test_overlapping_splits_widen_the_t_interval():
    values = pd.Series(np.random.default_rng(0).normal(0.3, 1, 21))
    plain, corrected = stats.estimate(values), stats.estimate(values, 1 / 3)
    test = scipy_stats.ttest_1samp(values, 0)
    assert plain[1:] == pytest.approx((*test.confidence_interval(), test.pvalue))
    assert (corrected.high - corrected.low) / (plain.high - plain.low) == pytest.approx(8**0.5)


def test_holm():
    assert stats.holm(pd.Series([0.04, 0.01, 0.03])).tolist() == pytest.approx([0.06, 0.03, 0.06])


def test_equal_looks_on_a_worked_example():
    key = {"dataset": "d", "split": 0}
    accuracies = {"gp": [0.5, 0.5, 0.5, 0.5, 0.5, 1], "ocsvm": [0.6, 0.7, 0.8, np.nan]}
    points = pd.DataFrame(
        key | {"method": m, "accuracy": a} for m, own in accuracies.items() for a in own
    )
    runs = pd.DataFrame(key | {"accuracy_trained": [0.5, 0.5], "accuracy_best": [0.5, 1]})
    found = equal_looks(points, runs).set_index(["method", "looks"])["accuracy"]
    assert found["gp"].to_dict() == pytest.approx({1: 7 / 12, 2: 2 / 3, 3: 0.75, 4: 5 / 6, 6: 1})
    assert (found["ocsvm", 3], found["gp_one_run", 3], found["gp_trained", 2]) == (0.8, 0.75, 0.5)


@pytest.mark.parametrize("hits", [0, 7, 48])
def test_a_shares_interval_is_wilsons(hits):
    expected = scipy_stats.binomtest(hits, 48).proportion_ci(method="wilson")
    assert stats.wilson(hits / 48, 48) == pytest.approx(tuple(expected))


def test_a_weighted_row_counts_as_so_many_rows():
    rng = np.random.default_rng(0)
    scores, labels, weights = rng.integers(-3, 4, 60), np.arange(60) < 25, rng.integers(4, size=60)
    found = measures(Scored(0, np.arange(60), labels, scores), weights[:, None])[:4, 0]
    repeated = quality(scores.repeat(weights), labels.repeat(weights))
    assert found == pytest.approx(list(repeated.values()))


def test_the_fpr_at_a_matched_dr_mixes_two_thresholds():
    scores, labels = np.array([2, 2, 1, 1, 2, 1, 1, 0]), np.arange(8) < 4
    found = measured(Scored(0, np.arange(8), labels, scores))
    assert (found["fpr_at_dr_50"], found["fpr_at_dr_90"]) == pytest.approx((0.25, 0.25 + 0.8 * 0.5))


def aurocs(methods, pairs=(), redraw=()):
    found = intervals(methods, pairs, redraw).query("measure == 'auroc'")
    return found.set_index(["method", "against"]).eval("width = high - low")


def test_the_bootstrap_over_rows_has_the_width_of_delongs_interval_and_is_paired():
    labels = np.arange(400) < 150
    scores = np.random.default_rng(0).normal(labels, 1)
    fit = Scored(0, np.arange(400), labels, scores)
    found = aurocs({"a": [fit], "b": [fit._replace(scores=2 * scores)]}, [("a", "b")])
    wins = scores[labels, None] > scores[~labels]
    error = np.sqrt(wins.mean(axis=1).var() / 150 + wins.mean(axis=0).var() / 250)
    assert found.loc[("a", ""), "mean"] == pytest.approx(wins.mean(), abs=1e-5)
    assert found.loc[("a", ""), "width"] == pytest.approx(2 * 1.96 * error, rel=0.1)
    assert found.loc[("a", "b"), ["mean", "width"]].tolist() == [0, 0]


def test_the_bootstrap_draws_seeds_and_each_split_counts_alike():
    labels = np.arange(10) < 5
    right, wrong = (Scored(0, np.arange(10), labels, sign * (labels - 0.5)) for sign in (1, -1))
    fits = {"gp": [right, wrong] * 50}
    assert aurocs(fits)["width"].item() == 0
    assert aurocs(fits, redraw={"gp"})["width"].item() == pytest.approx(0.196, abs=0.03)
    by_split = {"gp": [right, right, wrong._replace(split=1), wrong._replace(split=1)]}
    assert aurocs(by_split, redraw={"gp"})["width"].item() == 0  # The splits are not drawn.
    assert aurocs({"gp": [right] * 9 + [wrong._replace(split=1)]})["mean"].item() == 0.5
