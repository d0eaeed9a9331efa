"""The statistics, and the rules that give verdicts."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy_stats
from sklearn.metrics import roc_auc_score

from ocgp.study.judging import stats, verdicts
from ocgp.study.judging.looks import equal_looks, expected_best
from ocgp.study.metrics import auroc
from ocgp.study.replication.runs import sweep


def test_a_worked_vote_sweep():
    points = sweep(np.array([2, 1, 0, 1]), np.array([True, True, False, False]))
    assert points.to_numpy().tolist() == [[1, 1, 0.5, 0.75], [2, 0.5, 0, 0.75], [3, 0, 0, 0.5]]


def test_auroc_with_ties():
    scores, labels = np.random.default_rng(0).integers(5, size=99), np.arange(99) < 30
    assert auroc(scores, labels) == pytest.approx(roc_auc_score(labels, scores))


@pytest.mark.parametrize("n", [1, 3, 6])
def test_the_expected_best_is_the_mean_over_all_subsets(n):
    values = np.array([0.5, 0.9, 0.6, 0.6, 0.1, 0.7])
    assert expected_best(values, n) == pytest.approx(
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


@pytest.mark.parametrize(
    ("paper", "ours", "verdict"),
    [
        (12, [9, 9, 11, 11], "replicated"),
        (13, [9, 9, 11, 11], "partly"),
        (5, [9, 9, 11, 11], "not replicated"),
        (5, [0, 20], "not replicated"),  # A noisier reading gets no wider tolerance.
        (12, [10], "replicated"),
        (10, [np.nan], "not testable"),
    ],
)
def test_the_rule_for_numbers(paper, ours, verdict):
    assert verdicts.number(paper, ours, deviation=1).verdict == verdict


def test_the_rule_for_statements():
    found = [verdicts.statement(np.arange(4) < n).verdict for n in range(5)]
    assert found == ["not replicated"] * 2 + ["partly"] + ["replicated"] * 2


def test_capped_splits_that_hardly_overlap_get_narrower_intervals():
    runs = pd.DataFrame({"dataset": "t", "method": "m", "split": range(21)})
    runs["auroc"] = 0.4 + runs["split"] / 100
    widths = [
        stats.estimates(runs.assign(overlap=overlap), "method", "auroc").eval("high - low")[0]
        for overlap in (1 / 3, 1 / 63, 0)
    ]
    assert np.square(widths) / widths[2] ** 2 == pytest.approx([8, 4 / 3, 1])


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


def test_the_variance_between_seeds_takes_no_correction_for_overlap():
    rng = np.random.default_rng(0)
    grid = pd.MultiIndex.from_product([range(20), range(200)], names=["split", "seed"])
    seeds = grid.to_frame(index=False).assign(dataset="t", method="gp")
    seeds["auroc"] = rng.normal(0.5, 0.05, len(seeds))  # The split makes no difference.
    runs = seeds.query("seed == 0")
    widths = [
        stats.estimates(runs, "method", "auroc", seeds=seeds.assign(auroc=scale * seeds["auroc"]))
        .eval("high - low")
        .item()
        for scale in (0, 2)
    ]
    plain = stats.estimate(runs["auroc"])
    assert np.square(widths) / (plain.high - plain.low) ** 2 == pytest.approx([1 + 20 / 3, 1])


def test_the_interval_of_an_auroc_ends_at_one():
    runs = pd.DataFrame({"dataset": "t", "method": "m", "split": range(3), "auroc": [0.9, 1, 1]})
    found = stats.estimates(runs, "method", "auroc").iloc[0]
    assert 0 < found["low"] < found["mean"] < found["high"] == 1
