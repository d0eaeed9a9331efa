"""Which readings are run: a balanced design over every choice that needs its own fits."""

from itertools import product
from typing import Any

import numpy as np

from ocgp.study.data.splits import stream
from ocgp.study.replication.readings import CHOICES, POST, REFUTED_FOR_SVMS, Assumptions

LEVELS = {name: choice.defensible for name, choice in CHOICES.items()}
FITTED = [name for name, choice in CHOICES.items() if choice.stage != POST]
CROSSED = [name for name in CHOICES if name not in FITTED]
# The multiverse's splits are numbered from here, so that none is a split of the study.
REPLICA_SPLITS = 100_000
SHORTLIST_SPLITS = 200_000
SVM_SPLITS = 400_000
MENDING_SPLITS = 500_000
SWAPS_PER_CELL = 100


def unrefuted(choices: dict[str, Any]) -> dict[str, Any]:
    """The SVMs get the GP's features only where Table 5 allows that."""
    return choices | {"svm_scaling": "own"} if choices["scaling"] in REFUTED_FOR_SVMS else choices


def design(n_replicas: int) -> list[dict[str, Any]]:
    """Each level as often as the others of its choice, and each pair of levels nearly so."""
    rng = stream("design", n_replicas)
    sizes = [len(LEVELS[name]) for name in FITTED]
    levels = np.column_stack([rng.permutation(np.arange(n_replicas) % size) for size in sizes])
    # With the levels balanced, pairs are most even where replicas agree as evenly as can be.
    agreement = (levels[:, None] == levels) @ np.array(sizes)
    for _ in range(SWAPS_PER_CELL * levels.size):
        k = rng.integers(len(sizes))
        (a, b) = rng.integers(n_replicas, size=2)
        column = levels[:, k]
        change = sizes[k] * ((column == column[b]) * 1 - (column == column[a]))
        change[[a, b]] = 0
        if change @ (agreement[a] - agreement[b] + change) <= 0:  # Half the change in their squares
            column[[a, b]] = column[[b, a]]
            for row, sign in ((a, 1), (b, -1)):
                agreement[row] += sign * change
                agreement[:, row] += sign * change
    return [
        unrefuted({name: LEVELS[name][level] for name, level in zip(FITTED, row, strict=True)})
        for row in levels
    ]


def crossed(choices: dict[str, Any]) -> list[Assumptions]:
    """A replica's readings: one for each way to post-process."""
    ways = product(*(LEVELS[name] for name in CROSSED))
    return [Assumptions(choices | dict(zip(CROSSED, way, strict=True))) for way in ways]
