"""Sections 3.5 and 3.6: the four objectives, all turned so that less is better."""

import numpy as np

from ocgp.compiling.jit import inlined
from ocgp.engine.program import Programs
from ocgp.engine.settings import Reading

# QUALITY is minus the CSD in a tournament, and the false positives on a block.
OVERLAP, COUNT, QUALITY, SIZE = range(4)
N_OBJECTIVES = 4


@inlined
def overlap(accepts: np.ndarray, covered: np.ndarray, own_votes: int, reading: Reading) -> float:
    """The accepted targets that are covered by more than the program's own votes."""
    shared, count = 0, 0
    for i in range(len(covered)):
        shared += accepts[i] & (covered[i] > own_votes)
        count += accepts[i]
    return shared / max(count, 1) if reading.overlap_as_share else shared


@inlined
def size(programs: Programs, p: int, reading: Reading) -> int:
    return programs.effective_length[p] if reading.effective_size else programs.length[p]
