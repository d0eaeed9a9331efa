"""Section 3.3: dynamic subset selection (DSS), used for partitions and for exemplars alike."""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.draws import draw
from ocgp.compiling.jit import kernel
from ocgp.engine.settings import Reading

P_DIFFICULTY = 0.7  # The other draws go by age.


class History(NamedTuple):
    """What DSS knows of each item."""

    difficulty: np.ndarray
    age: np.ndarray


class Wheels(NamedTuple):
    """Scratch space: the two roulette wheels, and which items are taken."""

    by_difficulty: np.ndarray
    by_age: np.ndarray
    taken: np.ndarray


def new_history(n: int) -> History:
    return History(np.ones(n), np.zeros(n))


def new_wheels(n: int) -> Wheels:
    return Wheels(np.zeros(n), np.zeros(n), np.zeros(n, np.bool_))


@kernel
def spin(wheel: np.ndarray, point: float) -> int:
    """The first entry of a cumulative sum that lies above `point`, by branch-free bisection."""
    low, n = np.uint64(0), np.uint64(len(wheel))  # Unsigned indices need no wrap-around check.
    while n > 1:
        half = n >> np.uint64(1)
        low += half * np.uint64(wheel[low + half - np.uint64(1)] <= point)
        n -= half
    return np.int64(low)  # type: ignore[return-value]


@kernel
def select(
    rng: np.random.Generator, history: History, wheels: Wheels, chosen: np.ndarray, reading: Reading
) -> None:
    """Fill `chosen` with distinct items, and age the others."""
    n = len(history.age)
    difficulty, age = 0.0, 0.0
    for i in range(n):
        difficulty += history.difficulty[i]
        age += history.age[i]
        wheels.by_difficulty[i], wheels.by_age[i] = difficulty, age
    if reading.summed_weights:  # Then both wheels are the same.
        for i in range(n):
            wheels.by_age[i] = wheels.by_difficulty[i] = wheels.by_difficulty[i] + wheels.by_age[i]
    wheels.taken[:n] = False

    for k in range(len(chosen)):
        wheel = wheels.by_difficulty[:n] if rng.random() < P_DIFFICULTY else wheels.by_age[:n]
        total = wheel[n - 1]
        uniform = reading.uniform_sampling or total == 0
        i = draw(rng, n) if uniform else spin(wheel, rng.random() * total)
        while wheels.taken[i]:  # Drawing again could take for ever when few items have weight.
            i = (i + 1) % n
        wheels.taken[i] = True
        chosen[k] = i

    for i in range(n):
        history.age[i] = 0.0 if wheels.taken[i] else history.age[i] + 1
