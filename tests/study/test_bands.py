"""Other bands, pools of runs, and kernels from narrow to wide."""

import numpy as np
import pytest
from scipy.special import logsumexp
from sklearn.metrics import roc_auc_score

import vary_widths
from ocgp.study.data.splits import make_split
from ocgp.study.judging.outcomes import by_interval
from ocgp.study.judging.pools import mean_auroc, over_rows, over_seeds, pooled
from ocgp.study.metrics import auroc
from tests.conftest import small_gp
from tests.study.test_data import SETTINGS, bundled
from vary_bands import Way, central_bands, comparisons, votes_by_band

SPLIT, _ = make_split(bundled("breast"), SETTINGS, 0)
IS_TARGET = np.arange(60) < 20
VOTES = np.random.default_rng(0).poisson(2 + IS_TARGET, (50, 60))


def test_a_central_band_leaves_out_as_much_on_each_side():
    outputs = np.random.default_rng(0).permutation(100)[None]
    assert central_bands(outputs, 0.9).tolist() == [[5, 94]]
    assert central_bands(outputs, 1.0).tolist() == [[0, 99]]


def test_the_votes_are_those_of_the_same_programs_with_the_new_band():
    model = small_gp().fit(SPLIT.targets)
    own = model.votes(SPLIT.held_out)
    codes = [program.code for program in model.programs_]
    found = votes_by_band([codes], own[None], SPLIT, model.get_params())
    trained, held_out = map(model._ensemble().outputs, (SPLIT.targets, SPLIT.held_out))
    expected = 0
    for on_targets, on_rows in zip(trained, held_out, strict=True):
        kept = sorted(on_targets)[9:-9]  # a twentieth of 181 at each end
        expected = expected + ((kept[0] <= on_rows) & (on_rows <= kept[-1]))
    assert (found["0.9"] == expected).all() and (found["both"] == expected + own).all()


def test_pools_are_sums_of_separate_runs():
    assert pooled(np.arange(5)[:, None], 2).tolist() == [[1], [5]]


@pytest.mark.parametrize("size", [1, 7, 50])
def test_the_auroc_is_scikit_learns(size):
    pools = pooled(VOTES // 3, size)
    weights = np.random.default_rng(1).integers(3, size=(60, 2))
    for column, found in zip(weights.T, over_rows(pools, IS_TARGET, weights), strict=True):
        each = [roc_auc_score(IS_TARGET, own, sample_weight=column) for own in pools]
        assert found == pytest.approx(np.mean(each))
    plain = np.mean([roc_auc_score(IS_TARGET, own) for own in pools])
    assert mean_auroc(pools, IS_TARGET) == pytest.approx(plain)


@pytest.mark.parametrize("size", [1, 50])
def test_the_draws_of_the_seeds_spread_as_fresh_seeds_do(size):
    rng = np.random.default_rng(2)
    is_target = np.arange(300) < 100
    samples = rng.poisson(rng.uniform(1, 3, 300) + 0.3 * is_target, (200, 50, 300))
    fresh = [mean_auroc(pooled(votes, size), is_target) for votes in samples]
    drawn = over_seeds(samples[0], size, is_target, rng)
    assert drawn[0] == 0 and drawn.std() == pytest.approx(np.std(fresh), rel=0.3)


def test_a_way_is_compared_with_those_that_differ_in_one_thing():
    assert comparisons(Way("0.9", 1, True)) == {
        "own_band": Way("own", 1, True),
        "unevolved": Way("0.9", 1, False),
        "ocsvm": "ocsvm",
    }


def test_an_interval_that_touches_zero_is_a_tie():
    ends = [(0.1, 0.2), (0, 0.2), (-0.1, 0.1), (-0.2, -0.1)]
    assert [by_interval(*own) for own in ends] == ["win", "tie", "tie", "loss"]


@pytest.mark.parametrize("width", [0.25, 2])
def test_the_kernel_density_is_a_sum_of_gaussians(width):
    offsets = (SPLIT.held_out[:, None] - SPLIT.targets) / SPLIT.targets.std(axis=0)
    density = logsumexp(-np.square(offsets).sum(axis=2) / (2 * width**2), axis=1)
    found = vary_widths.scores(SPLIT)["kernel_density", width]
    assert auroc(found, SPLIT.labels) == pytest.approx(auroc(density, SPLIT.labels), abs=1e-3)
