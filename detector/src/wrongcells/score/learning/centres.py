"""Place the centres that stand in for the training rows. None may give a row away."""

import numpy as np
from scipy.spatial.distance import cdist

from wrongcells.score.kernels.arithmetic import log
from wrongcells.score.kernels.distances import nearest
from wrongcells.score.scoring.density import BANDWIDTH, MAX_SQUARINGS, MIN_ROWS, Density

MAX_CELLS = 80_000  # centres times columns; it keeps a saved model under 1 MB


def learn_density(Z: np.ndarray, n_centres: int, rng: np.random.Generator) -> Density | None:
    """k-means, after which the rows of too small clusters are grouped anew."""
    distinct = np.unique(np.ascontiguousarray(Z).view(f"V{8 * Z.shape[1]}"), return_index=True)[1]
    centres = Z[rng.permutation(distinct)[: min(n_centres, max(8, MAX_CELLS // Z.shape[1]))]]
    for _ in range(4):
        labels = nearest(Z, centres)
        centres, _ = means(Z, labels)
    is_lone = np.bincount(labels)[labels] < MIN_ROWS
    labels[is_lone] = len(Z) + small_groups(Z[is_lone])
    centres, counts = means(Z, labels)
    if not (kept := counts >= MIN_ROWS).any():
        return None
    # Where rows repeat, being off by a little already means something.
    bandwidth = BANDWIDTH * max(len(distinct) / len(Z), 0.1)
    # Where the nearest row is hardly nearer than the typical one, the kernel must be sharp.
    logs = log(BANDWIDTH + np.sort(cdist(Z[:200], Z[:2000], "sqeuclidean")) / Z.shape[1])
    contrast = np.median(logs[:, logs.shape[1] // 2] - logs[:, 1])
    squarings = np.clip(np.ceil(np.log2(7 / max(contrast, 1e-3))), 3, MAX_SQUARINGS)
    return Density(centres[kept].round(2), counts[kept].astype(float), bandwidth, int(squarings))


def means(Z: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each label's rows, and their number."""
    order = np.argsort(labels, kind="stable")
    _, starts, counts = np.unique(labels[order], return_index=True, return_counts=True)
    return np.add.reduceat(Z[order], starts) / counts[:, None], counts


def small_groups(Z: np.ndarray) -> np.ndarray:
    """Labels. From the outermost inwards, each free row takes its nearest free neighbours."""
    labels = np.zeros(len(Z), int)
    free = np.argsort(-cdist(Z, np.zeros((1, Z.shape[1])), "sqeuclidean")[:, 0], kind="stable")
    while len(free) > MIN_ROWS:
        distances = cdist(Z[free[:1]], Z[free], "sqeuclidean")[0]
        # Which of tied rows `argpartition` picks depends on the processor.
        near = np.flatnonzero(distances <= np.partition(distances, MIN_ROWS)[MIN_ROWS])
        group = near[np.argsort(distances[near], kind="stable")[:MIN_ROWS]]
        labels[free[group]], free = len(free), np.delete(free, group)
    return labels
