"""Sections 3.5 and 3.6: the four objectives, all turned so that less is better."""

import numpy as np

from ocgp.compiling.jit import inlined
from ocgp.engine.interpreter import padded
from ocgp.engine.program import Programs
from ocgp.engine.settings import Reading

# QUALITY is minus the CSD in a tournament, and the false positives on a block.
OVERLAP, COUNT, QUALITY, SIZE = range(4)
N_OBJECTIVES = 4


@inlined
def count_claims(
    claims: np.ndarray, votes: np.ndarray, has_voted: bool, covered: np.ndarray, n_targets: int
) -> tuple[int, int]:
    """The claimed targets that are covered by more than a program's own vote, and all of them."""
    shared = np.int32(0)  # Twice as many of these fit in a vector.
    count = np.int32(0)
    for i in range(padded(n_targets)):
        shared = np.int32(shared + (claims[i] & (covered[i] > votes[i] & has_voted)))
        count = np.int32(count + claims[i])
    return int(shared), int(count)


@inlined
def overlap(shared: int, count: int, reading: Reading) -> float:
    """From the number of a program's targets, and of those that others accept too."""
    if reading.no_overlap:
        return 0.0
    if reading.overlap_as_share:
        return shared / max(count, 1)
    return shared


@inlined
def size(programs: Programs, p: int, reading: Reading) -> int:
    if reading.effective_size:
        return programs.effective_length[p]
    return programs.length[p]
