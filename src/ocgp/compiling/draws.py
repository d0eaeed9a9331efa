"""Random numbers inside kernels."""

import numpy as np

from ocgp.compiling.jit import kernel


@kernel
def draw(rng: np.random.Generator, n: int) -> int:
    """A uniform integer below `n`. (`rng.integers` allocates under numba.)"""
    return int(rng.random() * n)
