"""Instance weights for the one-class SVM, each in (0, 1].

All four formulas are reconstructions: docs/method.md gives the source of each.

LIBSVM turns a change in a weight's last bit into another solution. So nothing here calls BLAS,
LAPACK or NumPy's `exp`, whose rounding depends on the processor.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import exp2

WEIGHTINGS = ("neighbors", "density", "fuzzy", "possibilistic", "none")
LOG2_E = 1.4426950408889634
FLOOR = 1e-3  # LIBSVM drops rows of weight zero, which would shift its `support_`.


def product(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """`A @ B`, summed in one order on every processor."""
    return np.einsum("ij,j...->i...", A, B)


def distance_chunks(X: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """The distance matrix, about a million entries at a time."""
    step = max(1, 2**20 // len(X))
    for start in range(0, len(X), step):
        yield slice(start, start + step), cdist(X[start : start + step], X)


def neighbor_weights(X: np.ndarray, k: int, rounding: float) -> np.ndarray:
    """Zhu et al.: low at the boundary, where the neighbours all lie to one side."""
    cosine_sum = np.empty(len(X))
    for rows, distances in distance_chunks(X):
        np.fill_diagonal(distances[:, rows], np.inf)
        kth = np.partition(distances, k - 1, axis=1)[:, [k - 1]]
        # Rows tied for the last place share it, so that the order of the rows does not matter.
        nearer = distances < kth - rounding
        tied = ~nearer & (distances <= kth + rounding)
        share = nearer + tied * (k - nearer.sum(1, keepdims=True)) / tied.sum(1, keepdims=True)
        from_mean = X[rows] - product(share, X) / k
        # A copy of the row has no direction, and adds nothing.
        pull = np.divide(share, distances, out=np.zeros_like(share), where=distances > 0)
        directions = pull.sum(axis=1, keepdims=True) * X[rows] - product(pull, X)
        length = np.linalg.norm(from_mean, axis=1)
        is_at_mean = length <= 1e-9 * kth[:, 0] + rounding
        length[is_at_mean] = np.inf  # There is no direction.
        cosine_sum[rows] = (from_mean * directions).sum(axis=1) / length
    return 1 - cosine_sum / k


def density_weights(X: np.ndarray, k: int) -> np.ndarray:
    """Relative density: the mean distance to the k-th neighbour, over the row's own."""
    kth = np.concatenate([np.partition(d, k, axis=1)[:, k].copy() for _, d in distance_chunks(X)])
    return np.divide(kth.mean(), kth, out=np.ones(len(X)), where=kth > 0)


def principal_axis(X: np.ndarray) -> np.ndarray:
    """Of centred rows, by power iteration from the farthest. Its length is their spread on it."""
    axis = X[np.square(X).sum(axis=1).argmax()]
    for _ in range(100):
        unit = axis / np.sqrt(np.square(axis).sum())
        along = product(X, unit)
        axis = product(X.T, along / np.abs(along).max())
    return unit * along.std()


def fuzzy_weights(X: np.ndarray) -> np.ndarray:
    """The larger membership in two fuzzy c-means clusters, started on the first principal axis."""
    centres = np.outer([1, -1], principal_axis(X))
    for _ in range(50):
        squared = cdist(X, centres, "sqeuclidean") + np.finfo(float).tiny
        membership = squared[:, ::-1] / squared.sum(axis=1, keepdims=True)
        centres = product((membership**2).T, X) / (membership**2).sum(axis=0)[:, None]
    return membership.max(axis=1)


def possibilistic_weights(X: np.ndarray, gamma: float) -> np.ndarray:
    """Typicality for one possibilistic c-means cluster in the SVM's own kernel space."""
    typicality = np.ones(len(X))
    for step in range(10):
        centre = typicality**2 / (typicality**2).sum()
        kernels = (exp2(-gamma * LOG2_E * d**2) for _, d in distance_chunks(X))
        similarity = np.concatenate([product(kernel, centre) for kernel in kernels])
        squared = np.maximum(1 - 2 * similarity + (centre * similarity).sum(), 1e-12)
        if step == 0:
            reach = squared.mean()
        typicality = 1 / (1 + squared / reach)
    return typicality


def instance_weights(
    X: np.ndarray, weighting: str, n_neighbors: int, gamma: float, rounding: float = 0.0
) -> np.ndarray:
    """Distances that differ by no more than `rounding` are tied."""
    X = X - X.mean(axis=0)
    k = min(n_neighbors, len(X) - 1)
    match weighting:
        case "neighbors":
            weights = neighbor_weights(X, k, rounding)
        case "density":
            weights = density_weights(X, k)
        case "fuzzy":
            weights = fuzzy_weights(X)
        case "possibilistic":
            weights = possibilistic_weights(X, gamma)
        case "none":
            weights = np.ones(len(X))
        case _:
            raise ValueError(f"weighting must be one of {WEIGHTINGS}, not {weighting!r}.")
    return np.clip(weights, FLOOR, 1)
