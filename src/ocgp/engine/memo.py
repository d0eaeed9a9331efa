"""Remember how short programs fared on a block: the same pairs come up again and again.

A table of fixed size, in which a new entry replaces an old one. A hit needs the very same code.
"""

import numpy as np

from ocgp.engine.jit import kernel
from ocgp.engine.membership import FIT
from ocgp.engine.program import Programs

N_ENTRIES, MAX_LENGTH = 65_521, 8  # The first is a prime.
ENTRY = np.dtype(
    [
        ("block", "i4"),  # 0 in an unused entry
        ("code", "i4", MAX_LENGTH),  # padded with -1
        ("fit", FIT),
    ]
)


@kernel
def claim_entry(memo: np.ndarray, programs: Programs, p: int, block: int) -> tuple[int, bool]:
    """The place for this program on this block, and whether its result is there already."""
    length = programs.effective_length[p]
    if length > MAX_LENGTH:
        return N_ENTRIES, False  # a spare entry, never found again
    place = (programs.key[p] + 40_503 * block) % N_ENTRIES
    entry = memo[place]
    known = entry["block"] == block
    entry["block"] = block
    for i in range(MAX_LENGTH):
        instruction = programs.effective[p, i] if i < length else -1
        known &= entry["code"][i] == instruction
        entry["code"][i] = instruction
    return place, known
