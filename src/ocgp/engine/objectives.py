"""Sections 3.5 and 3.6: the four objectives, all turned so that less is better."""

from ocgp.compiling.jit import inlined
from ocgp.engine.program import Programs
from ocgp.engine.settings import Reading

# QUALITY is minus the CSD in a tournament, and the false positives on a block.
OVERLAP, COUNT, QUALITY, SIZE = range(4)
N_OBJECTIVES = 4


@inlined
def overlap(shared: int, count: int, reading: Reading) -> float:
    """From the number of a program's targets, and of those that others accept too."""
    if reading.no_overlap:
        return 0.0
    return shared / max(count, 1) if reading.overlap_as_share else shared


@inlined
def size(programs: Programs, p: int, reading: Reading) -> int:
    return programs.effective_length[p] if reading.effective_size else programs.length[p]
