"""How crowded a row's surroundings are, from a few centres that stand in for the training rows."""

from typing import Any, NamedTuple, Self

import numpy as np

from ocgp.storage import index, numbers
from wrongcells.score.kernels.distances import sparseness
from wrongcells.score.scoring.scaling import FAR

BANDWIDTH = 0.1
MAX_SQUARINGS = 7
MIN_ROWS = 5  # that a centre is the mean of. Formats 1 to 3 had centres of one row.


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
