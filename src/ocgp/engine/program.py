"""Section 3.1, representation: linear programs of instructions `R[dest] = R[dest] op source`.

An instruction is one integer. A source below the number of registers is a register; from there
up it is an input feature. Registers start at zero and the output is R[0].
"""

from typing import NamedTuple

import numpy as np

from ocgp.engine.jit import kernel
from ocgp.engine.settings import Settings

ADD, SUBTRACT, MULTIPLY, DIVIDE = range(4)
MAX_REGISTERS = 32


class Programs(NamedTuple):
    """A row for each program: its code as written, and the part of it that reaches the output."""

    code: np.ndarray
    length: np.ndarray
    effective: np.ndarray
    effective_length: np.ndarray
    key: np.ndarray  # a hash of the effective code


def new_programs(n: int, max_length: int, n_registers: int) -> Programs:
    return Programs(
        code=np.zeros((n, max_length), np.int32),
        length=np.zeros(n, np.int64),
        effective=np.zeros((n, max_length + n_registers), np.int32),
        effective_length=np.zeros(n, np.int64),
        key=np.zeros(n, np.int64),
    )


@kernel
def encode(op: int, dest: int, source: int) -> int:
    return op | dest << 2 | source << 7


@kernel
def decode(instruction: int) -> tuple[int, int, int]:
    return instruction & 3, instruction >> 2 & 31, instruction >> 7


@kernel
def find_effective(programs: Programs, p: int, settings: Settings, n_features: int) -> None:
    """Cache the effective code of program `p`."""
    n_registers = settings.n_registers
    kept = programs.effective[p]
    n = 0
    written = 0  # a bit for each register that may differ from zero
    if settings.reading.registers_from_inputs:
        for register in range(n_registers):
            kept[register] = encode(ADD, register, n_registers + register % n_features)
        n, written = n_registers, -1

    # Forwards: drop what leaves a register as it is, since one operand is still zero.
    for i in range(programs.length[p]):
        op, dest, source = decode(programs.code[p, i])
        is_input = source >= n_registers
        source_is_zero = (not is_input) & (written >> (source & 31) & 1 == 0)
        dest_is_zero = written >> dest & 1 == 0
        idle = source_is_zero & ((op != MULTIPLY) | dest_is_zero)
        idle |= dest_is_zero & is_input & (op >= MULTIPLY)
        kept[n] = programs.code[p, i]
        n += not idle
        written |= (not idle) << dest

    # Backwards: drop what never reaches R[0].
    needed, first = 1, n
    for i in range(n - 1, -1, -1):
        _, dest, source = decode(kept[i])
        live = needed >> dest & 1
        kept[first - 1] = kept[i]
        first -= live
        needed |= (live & (source < n_registers)) << (source & 31)

    key = 0
    for i in range(n - first):
        kept[i] = kept[first + i]
        key = (key * 1_000_003 + int(kept[i]) + 1) & 0xFF_FFFF_FFFF
    programs.effective_length[p] = n - first
    programs.key[p] = key


@kernel
def same_effective(programs: Programs, p: int, q: int) -> bool:
    if programs.effective_length[p] != programs.effective_length[q]:
        return False
    for i in range(programs.effective_length[p]):
        if programs.effective[p, i] != programs.effective[q, i]:
            return False
    return True


@kernel
def copy_program(programs: Programs, source: int, dest: int) -> None:
    for i in range(programs.length[source]):
        programs.code[dest, i] = programs.code[source, i]
    for i in range(programs.effective_length[source]):
        programs.effective[dest, i] = programs.effective[source, i]
    programs.length[dest] = programs.length[source]
    programs.effective_length[dest] = programs.effective_length[source]
    programs.key[dest] = programs.key[source]
