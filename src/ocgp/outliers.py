"""Section 3.2: Tax and Duin's artificial outliers."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def enclosing_ball(X: np.ndarray) -> tuple[np.ndarray, float]:
    """The centre and radius of the smallest ball around the rows, to about one part in a million.

    The centre is a weighted mean of rows. Each step moves weight from the nearest row that has
    some to the farthest row, until the two are equally far.
    """
    weights = np.zeros(len(X))
    weights[0] = 1
    centre = X[0].copy()
    for _ in range(2000):
        offsets = X - centre
        squared = np.einsum("ij,ij->i", offsets, offsets)
        far = squared.argmax()
        near = np.where(weights > 0, squared, np.inf).argmin()
        excess = squared[far] - squared[near]
        if excess <= 1e-6 * squared[far]:
            break
        direction = X[far] - X[near]
        step = min(excess / (2 * np.square(direction).sum()), weights[near])
        weights[far] += step
        weights[near] -= step
        centre += step * direction
    return centre, float(np.sqrt(np.square(X - centre).sum(axis=1).max()))


def sample_outliers(
    X: ArrayLike,
    n: int,
    random_state: Any = None,
    *,
    shape: str = "ball",
    margin: float = 1.1,
    centre: str = "smallest",
) -> np.ndarray:
    """Draw `n` rows uniformly from a ball or a box around X. Those among the targets stay.

    The smallest ball (or box) that encloses X is enlarged by the factor `margin`. With
    `centre="centroid"` the ball lies around the mean of X, and reaches its farthest row.
    """
    X = np.asarray(X, dtype=np.float64)
    if X.ndim != 2 or X.size == 0 or not (np.abs(X) < 1e150).all():
        raise ValueError("X must be a table of finite numbers, under 1e150, with at least one row.")
    if (X[0] == X).all():
        raise ValueError("All rows of X are identical, so there is no ball to draw outliers from.")
    if not isinstance(n, Integral) or n < 1:
        raise ValueError(f"n must be a positive integer, not {n!r}.")
    if not 0 < margin < np.inf:
        raise ValueError(f"margin must be a positive number, not {margin!r}.")
    if centre not in ("smallest", "centroid"):
        raise ValueError(f"centre must be 'smallest' or 'centroid', not {centre!r}.")
    rng = np.random.default_rng(random_state)
    n_features = X.shape[1]
    if shape == "box":
        middle = (X.max(axis=0) + X.min(axis=0)) / 2
        half = np.ptp(X, axis=0) / 2
        return middle + margin * half * rng.uniform(-1, 1, (n, n_features))
    if shape != "ball":
        raise ValueError(f"shape must be 'ball' or 'box', not {shape!r}.")
    middle = enclosing_ball(X)[0] if centre == "smallest" else X.mean(axis=0)
    radius = float(np.sqrt(np.square(X - middle).sum(axis=1).max()))
    points = rng.standard_normal((n, n_features))
    # Unlike `**`, `float_power` rounds alike at every vector width.
    lengths = margin * radius * np.float_power(rng.random(n), 1 / n_features)
    points *= (lengths / np.linalg.norm(points, axis=1))[:, None]
    points += middle
    return points
