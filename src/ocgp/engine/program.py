"""Section 3.1, representation: linear programs of instructions `R[dest] = R[dest] op source`.

An instruction is one integer. A source below the number of registers is a register; from there
up it is an input feature. Registers start at zero and the output is R[0].
"""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import kernel
from ocgp.engine.settings import Reading, Settings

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
def holds(registers: int, register: int) -> bool:
    """Whether a set of registers, kept as the bits of an integer, has this one."""
    return registers >> register & 1 == 1


@kernel
def including(registers: int, register: int) -> int:
    return registers | 1 << register


@kernel
def is_idle(instruction: int, written: int, n_registers: int, reading: Reading) -> bool:
    """Whether it leaves its register as it is, because an operand has never been written."""
    op, dest, source = decode(instruction)
    dest_is_zero = not holds(written, dest)
    is_input = source >= n_registers
    source_is_zero = (not is_input) & (not holds(written, source % MAX_REGISTERS))
    zero_clears = (op == MULTIPLY) | (op == DIVIDE) & reading.zero_quotient
    stays_zero = is_input & dest_is_zero & (op >= MULTIPLY)  # 0 times an input, or 0 over one
    gives_one = (op == DIVIDE) & reading.unit_quotient  # even 0 / 0
    return (stays_zero | source_is_zero & (dest_is_zero | (not zero_clears))) & (not gives_one)


@kernel
def drop_idle(code: np.ndarray, kept: np.ndarray, settings: Settings, n_features: int) -> int:
    """Copy to `kept` the instructions that change a register. Return their number."""
    n_registers = settings.n_registers
    n = 0
    written = 0
    if settings.reading.registers_from_inputs:
        for register in range(n_registers):
            kept[register] = encode(ADD, register, n_registers + register % n_features)
            n += 1
            written = including(written, register)
    for i in range(len(code)):
        instruction = int(code[i])
        kept[n] = instruction  # No branch: it could not be predicted.
        busy = not is_idle(instruction, written, n_registers, settings.reading)
        n += busy
        written |= busy << decode(instruction)[1]
    return n


@kernel
def drop_unused(code: np.ndarray, n_registers: int) -> int:
    """Move what reaches R[0] to the end of the code, going backwards. Return where it starts."""
    needed = including(0, 0)
    start = len(code)
    for i in range(len(code) - 1, -1, -1):
        _, dest, source = decode(int(code[i]))
        code[start - 1] = code[i]
        used = holds(needed, dest)
        start -= used
        needed |= (used & (source < n_registers)) << source % MAX_REGISTERS
    return start


@kernel
def find_effective(programs: Programs, p: int, settings: Settings, n_features: int) -> None:
    """Cache the effective code of program `p`, and its hash."""
    kept = programs.effective[p]
    stop = drop_idle(programs.code[p][: programs.length[p]], kept, settings, n_features)
    start = drop_unused(kept[:stop], settings.n_registers)
    key = 0
    for i in range(stop - start):
        kept[i] = kept[start + i]
        key = (key * 1_000_003 + int(kept[i]) + 1) % 2**40
    programs.effective_length[p] = stop - start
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
