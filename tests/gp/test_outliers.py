import numpy as np
import pytest
from scipy import optimize, stats

from ocgp import sample_outliers
from ocgp.outliers import enclosing_ball


def test_the_ball_is_the_smallest_and_not_the_centroids():
    X = np.random.default_rng(0).exponential(size=(60, 4))
    inside = {"type": "ineq", "fun": lambda v: v[-1] - np.linalg.norm(X - v[:-1], axis=1)}
    best = optimize.minimize(lambda v: v[-1], [*X.mean(0), 10], constraints=inside, tol=1e-10).x
    centre, radius = enclosing_ball(X)
    assert radius == pytest.approx(best[-1], rel=1e-5)
    assert centre == pytest.approx(best[:-1], abs=1e-2)


def test_outliers_are_uniform_in_the_ball_times_1_1():
    points = sample_outliers([[1, 5, 5], [9, 5, 5], [4, 5, 6]], 5000, random_state=0) - 5
    volume_share = (np.linalg.norm(points, axis=1) / 4.4) ** 3
    assert volume_share.max() <= 1
    assert stats.kstest(volume_share, "uniform").pvalue > 0.01
    assert np.cov(points.T) == pytest.approx(np.eye(3) * 4.4**2 / 5, abs=0.25)


def test_a_box_follows_each_feature():
    points = sample_outliers([[0, 0], [2, 200]], 5000, 0, shape="box", margin=2)
    assert points.min(0) == pytest.approx([-1, -100], rel=0.01)
    assert points.max(0) == pytest.approx([3, 300], rel=0.01)


@pytest.mark.parametrize(
    ("X", "n", "message"),
    [([[1, 2]] * 3, 5, "identical"), ([[1, np.nan]], 5, "finite"), ([[1], [2]], 0, "positive")],
)
def test_refusals(X, n, message):
    with pytest.raises(ValueError, match=message):
        sample_outliers(X, n)
