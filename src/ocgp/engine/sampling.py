"""Section 3.3: dynamic subset selection (DSS), used for partitions and for exemplars alike."""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import kernel
from ocgp.engine.settings import Reading

P_DIFFICULTY = 0.7  # The other draws go by age.


class History(NamedTuple):
    """What DSS knows of each item."""

    difficulty: np.ndarray
    age: np.ndarray


class Wheels(NamedTuple):
    """Scratch space: the two roulette wheels, each draw's point on one, and the items taken."""

    sums: np.ndarray  # cumulative: of the difficulties, then of the ages
    points: np.ndarray
    places: np.ndarray
    taken: np.ndarray


def new_history(n: int) -> History:
    return History(np.ones(n), np.zeros(n))


def new_wheels(n: int) -> Wheels:
    return Wheels(np.zeros(2 * n), np.zeros(n), np.zeros(n), np.zeros(n, np.bool_))


@kernel
def spin(sums: np.ndarray, n: int, points: np.ndarray, places: np.ndarray) -> None:
    """Move each place on to the first of its next `n` sums that lies above its point.

    All are bisected together, so that none waits for another. Places are floats, for which the
    compiler makes no branch.
    """
    while n > 1:
        half = n // 2
        middles = sums[n // 2 - 1 :]
        for k in range(len(points)):
            places[k] += float(half) if middles[np.uint32(places[k])] <= points[k] else 0.0
        n -= half


@kernel
def select(
    rng: np.random.Generator, history: History, wheels: Wheels, chosen: np.ndarray, reading: Reading
) -> None:
    """Fill `chosen` with distinct items, and age the others."""
    n = len(history.age)
    sums, points, places, taken = wheels
    by_difficulty = sums[:n]
    by_age = sums[n : 2 * n]
    difficulty = 0.0
    age = 0.0
    for i in range(n):
        difficulty += history.difficulty[i]
        age += history.age[i]
        by_difficulty[i] = difficulty
        by_age[i] = age
    if reading.summed_weights:  # Then both wheels are the same.
        for i in range(n):
            by_difficulty[i] += by_age[i]
            by_age[i] = by_difficulty[i]

    for k in range(len(chosen)):
        start = 0 if rng.random() < P_DIFFICULTY else n
        share = rng.random()
        total = sums[start + n - 1]
        places[k] = start
        points[k] = share * total
        if reading.uniform_sampling or total == 0:
            chosen[k] = int(share * n)
        else:
            chosen[k] = -1  # The wheel decides.
    spin(sums, n, points[: len(chosen)], places)

    taken[:n] = False
    for k in range(len(chosen)):
        i = chosen[k] if chosen[k] >= 0 else int(places[k]) % n
        while taken[i]:  # Drawing again could take for ever when few items have weight.
            i = (i + 1) % n
        taken[i] = True
        chosen[k] = i

    for i in range(n):
        history.age[i] = 0.0 if taken[i] else history.age[i] + 1
