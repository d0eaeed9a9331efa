"""Place the centres that stand in for the training rows."""

import numpy as np
from scipy.spatial.distance import cdist

from wrongcells.score.kernels.arithmetic import log
from wrongcells.score.kernels.distances import nearest
from wrongcells.score.scoring.density import BANDWIDTH, MAX_SQUARINGS, Density

MAX_CELLS = 80_000  # centres times columns; it keeps a saved model under 1 MB


def learn_density(Z: np.ndarray, n_centres: int, rng: np.random.Generator) -> Density:
    centres, counts = kmeans(Z, most_centres(n_centres, Z), rng)
    # Where rows repeat, being off by a little already means something.
    bandwidth = BANDWIDTH * max(len(distinct(Z)) / len(Z), 0.1)
    # Where the nearest row is hardly nearer than the typical one, the kernel must be sharp.
    logs = log(BANDWIDTH + np.sort(cdist(Z[:200], Z[:2000], "sqeuclidean")) / Z.shape[1])
    contrast = np.median(logs[:, logs.shape[1] // 2] - logs[:, 1])
    squarings = np.clip(np.ceil(np.log2(7 / max(contrast, 1e-3))), 3, MAX_SQUARINGS)
    return Density(centres, counts, bandwidth, int(squarings))


def including(density: Density, Z: np.ndarray, n_centres: int) -> Density:
    """With these rows as further centres, while there is room. No row gets sparser by it."""
    new = Z[: most_centres(n_centres, Z) - len(density.centres)].round(2)
    centres, place = np.unique(np.vstack([density.centres, new]), axis=0, return_inverse=True)
    counts = np.bincount(place, np.append(density.counts, np.ones(len(new))))
    return density._replace(centres=centres, counts=counts)


def distinct(Z: np.ndarray) -> np.ndarray:
    """The place of one copy of each row."""
    return np.unique(np.ascontiguousarray(Z).view(f"V{8 * Z.shape[1]}"), return_index=True)[1]


def kmeans(Z: np.ndarray, k: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """At most k centres, to two decimals, and how many rows each stands for."""
    centres = Z[rng.permutation(distinct(Z))[:k]]
    for _ in range(4):
        labels = nearest(Z, centres)
        order = np.argsort(labels, kind="stable")
        _, starts, counts = np.unique(labels[order], return_index=True, return_counts=True)
        centres = np.add.reduceat(Z[order], starts) / counts[:, None]
    return centres.round(2), counts.astype(np.float64)


def most_centres(n_centres: int, Z: np.ndarray) -> int:
    return min(n_centres, max(8, MAX_CELLS // Z.shape[1]))
