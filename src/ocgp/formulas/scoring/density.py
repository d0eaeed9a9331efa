"""How crowded a row's surroundings are, from a few centres that stand in for the training rows."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.spatial.distance import cdist

from ocgp.formulas.kernels.arithmetic import log
from ocgp.formulas.kernels.distances import nearest, sparseness
from ocgp.formulas.scoring.scaling import FAR
from ocgp.storage import index, numbers

BANDWIDTH = 0.1
MAX_CELLS = 80_000  # centres times columns; it keeps a saved model under 1 MB
MAX_SQUARINGS = 7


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


def restore_centres(value: Any, n_features: int) -> np.ndarray:
    centres = numbers(value, -1, n_features)
    if np.abs(centres).max() > FAR:
        raise ValueError("a centre is out of range")
    return centres


class Density(NamedTuple):
    centres: np.ndarray
    counts: np.ndarray
    bandwidth: float
    squarings: int

    @classmethod
    def learn(cls, Z: np.ndarray, n_centres: int, rng: np.random.Generator) -> Self:
        centres, counts = kmeans(Z, most_centres(n_centres, Z), rng)
        # Where rows repeat, being off by a little already means something.
        bandwidth = BANDWIDTH * max(len(distinct(Z)) / len(Z), 0.1)
        # Where the nearest row is hardly nearer than the typical one, the kernel must be sharp.
        logs = log(BANDWIDTH + np.sort(cdist(Z[:200], Z[:2000], "sqeuclidean")) / Z.shape[1])
        contrast = np.median(logs[:, logs.shape[1] // 2] - logs[:, 1])
        squarings = np.clip(np.ceil(np.log2(7 / max(contrast, 1e-3))), 3, MAX_SQUARINGS)
        return cls(centres, counts, bandwidth, int(squarings))

    def including(self, Z: np.ndarray, n_centres: int) -> Self:
        """With these rows as further centres, while there is room. No row gets sparser by it."""
        new = Z[: most_centres(n_centres, Z) - len(self.centres)].round(2)
        centres, place = np.unique(np.vstack([self.centres, new]), axis=0, return_inverse=True)
        counts = np.bincount(place, np.append(self.counts, np.ones(len(new))))
        return self._replace(centres=centres, counts=counts)

    def sparseness(self, Z: np.ndarray) -> np.ndarray:
        return sparseness(Z, *self)

    @classmethod
    def restore(cls, state: dict[str, Any], n_features: int) -> Self:
        centres = restore_centres(state["centres"], n_features)
        counts, bandwidth = (
            numbers(state["counts"], len(centres)),
            float(numbers(state["bandwidth"])),
        )
        if counts.min() < 1 or not 0 < bandwidth <= BANDWIDTH:
            raise ValueError("a count or the bandwidth is out of range")
        return cls(centres, counts, bandwidth, index(state["squarings"], MAX_SQUARINGS + 1))
