"""Remember how short programs fared on a block: the same pairs come up again and again.

A table of fixed size, in which a new entry replaces an old one. A hit needs the very same code.
"""

import numpy as np

from ocgp.compiling.jit import inlined
from ocgp.engine.membership import FIT
from ocgp.engine.program import Programs

N_ENTRIES, MAX_LENGTH = 65_521, 7  # The first is a prime.
ENTRY = np.dtype(
    [
        ("block", "i4"),  # 0 in an unused entry
        ("code", "i4", MAX_LENGTH),  # padded with -1
        ("fit", FIT),
    ]
)


@inlined
def entry_for(memo: np.ndarray, programs: Programs, p: int, block: int) -> np.void:
    return memo[(programs.key[p] + 40_503 * block) % N_ENTRIES]


@inlined
def instruction(programs: Programs, p: int, i: int) -> int:
    return programs.effective[p, i] if i < programs.effective_length[p] else -1


@inlined
def recall(memo: np.ndarray, programs: Programs, p: int, block: int, fit: np.ndarray) -> bool:
    """Copy an entry to `fit[0]`. Return whether it is this program's on this block."""
    entry = entry_for(memo, programs, p, block)
    known = (entry["block"] == block) & (programs.effective_length[p] <= MAX_LENGTH)
    for i in range(MAX_LENGTH):
        known &= entry["code"][i] == instruction(programs, p, i)
    fit[0] = entry["fit"]
    return known


@inlined
def remember(memo: np.ndarray, programs: Programs, p: int, block: int, fit: np.void) -> None:
    if programs.effective_length[p] <= MAX_LENGTH:
        entry = entry_for(memo, programs, p, block)
        entry["block"], entry["fit"] = block, fit
        for i in range(MAX_LENGTH):
            entry["code"][i] = instruction(programs, p, i)
