"""Remember how short programs fared on some rows: the same pairs come up again and again.

A table of fixed size, in which a new entry replaces an old one. A hit needs the very same code.
"""

import numpy as np

from ocgp.compiling.jit import inlined
from ocgp.engine.program import Programs

MAX_LENGTH = 7


def new_memo(n_bits: int, result: np.dtype) -> np.ndarray:
    """`rows` numbers the rows that were judged, from 1. `code` is padded with -1."""
    return np.zeros(2**n_bits, [("rows", "i4"), ("code", "i4", MAX_LENGTH), ("result", result)])


@inlined
def slot(key: int, n_slots: int) -> int:
    """Scatter keys under 2**41 over a power of two of slots."""
    return key * 2_654_435 >> 21 & n_slots - 1


@inlined
def entry_for(memo: np.ndarray, programs: Programs, p: int, rows: int) -> np.void:
    return memo[slot(programs.key[p] + 40_503 * rows % 2**40, len(memo))]


@inlined
def instruction(programs: Programs, p: int, i: int) -> int:
    return programs.effective[p, i] if i < programs.effective_length[p] else -1


@inlined
def recall(memo: np.ndarray, programs: Programs, p: int, rows: int, result: np.ndarray) -> bool:
    """Copy an entry to `result[0]`. Return whether it is this program's on these rows."""
    entry = entry_for(memo, programs, p, rows)
    known = (entry["rows"] == rows) & (programs.effective_length[p] <= MAX_LENGTH)
    for i in range(MAX_LENGTH):
        known &= entry["code"][i] == instruction(programs, p, i)
    result[0] = entry["result"]
    return known


@inlined
def forget(memo: np.ndarray) -> None:
    for i in range(len(memo)):
        memo[i]["rows"] = 0


@inlined
def remember(memo: np.ndarray, programs: Programs, p: int, rows: int, result: np.void) -> None:
    if programs.effective_length[p] <= MAX_LENGTH:
        entry = entry_for(memo, programs, p, rows)
        entry["rows"] = rows
        entry["result"] = result
        for i in range(MAX_LENGTH):
            entry["code"][i] = instruction(programs, p, i)
