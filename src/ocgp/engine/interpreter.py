"""Section 3.1, execution: run a program on many rows at once, an instruction at a time."""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import kernel
from ocgp.engine.program import ADD, Programs, decode
from ocgp.engine.vectors import LANES, calculate


class Machine(NamedTuple):
    """A register machine whose every value is a float32 vector, with an entry per exemplar."""

    memory: np.ndarray  # a line for each input, then one for each register, then one of zeros
    line: np.ndarray  # the line of memory that holds each register now
    n_features: int
    quotient: np.float32  # of a division by zero; NaN leaves the register as it is


@kernel
def padded(n_rows: int) -> int:
    return (n_rows + LANES - 1) // LANES * LANES


def new_machine(
    n_features: int, n_registers: int, n_rows: int, quotient: float = np.nan
) -> Machine:
    shape = (n_features + n_registers + 1, padded(n_rows))
    # Vectors that straddle cache lines load at half speed, so start on a 64-byte boundary.
    buffer = np.zeros(shape[0] * shape[1] + 16, np.float32)
    start = -buffer.ctypes.data % 64 // 4
    memory = buffer[start : start + shape[0] * shape[1]].reshape(shape)
    return Machine(memory, np.zeros(n_registers, np.int64), n_features, np.float32(quotient))


@kernel
def run(machine: Machine, programs: Programs, p: int, n_rows: int) -> int:
    """Run program `p` on the first `n_rows` rows in memory. Return the line that holds GP_out."""
    memory, line, n_features, quotient = machine
    n_registers = len(line)
    zeros = len(memory) - 1
    n = padded(n_rows)
    line[:] = zeros
    for step in range(programs.effective_length[p]):
        op, dest, source = decode(programs.effective[p, step])
        left = line[dest]
        right = line[source] if source < n_registers else source - n_registers
        if op == ADD and left == zeros and source >= n_registers:
            line[dest] = right  # 0 + input: point at the input.
            continue
        line[dest] = n_features + dest
        calculate(op, memory[left], memory[right], quotient, memory[n_features + dest][:n])
    return line[0]
