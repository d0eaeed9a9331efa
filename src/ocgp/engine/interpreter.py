"""Section 3.1, execution: run a program on many rows at once, an instruction at a time."""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import kernel
from ocgp.engine.program import ADD, MULTIPLY, SUBTRACT, Programs, decode

LANES = 32  # Rows are padded to a multiple of this, so that no loop has a scalar tail.


class Machine(NamedTuple):
    """A register machine whose every value is a float32 vector, with an entry per exemplar."""

    memory: np.ndarray  # a line for each input, then two for each register, then one of zeros
    line: np.ndarray  # the line of memory that holds each register now
    n_features: int
    quotient: np.float32  # of a division by zero; NaN leaves the register as it is


@kernel
def padded(n_rows: int) -> int:
    return (n_rows + LANES - 1) // LANES * LANES


def new_machine(
    n_features: int, n_registers: int, n_rows: int, quotient: float = np.nan
) -> Machine:
    shape = (n_features + 2 * n_registers + 1, -(-n_rows // LANES) * LANES)
    # Vectors that straddle cache lines load at half speed, so start on a 64-byte boundary.
    buffer = np.zeros(shape[0] * shape[1] + 16, np.float32)
    start = -buffer.ctypes.data % 64 // 4
    memory = buffer[start : start + shape[0] * shape[1]].reshape(shape)
    return Machine(memory, np.zeros(n_registers, np.int64), n_features, np.float32(quotient))


@kernel
def run(machine: Machine, programs: Programs, p: int, n_rows: int) -> int:
    """Run program `p` on the first `n_rows` rows in memory. Return the line that holds GP_out."""
    memory, line, n_features, quotient = machine
    n_registers, zeros = len(line), len(memory) - 1
    n = padded(n_rows)
    line[:] = zeros
    for step in range(programs.effective_length[p]):
        op, dest, source = decode(programs.effective[p, step])
        left = line[dest]
        right = line[source] if source < n_registers else source - n_registers
        if op == ADD and left == zeros and source >= n_registers:
            line[dest] = right  # 0 + input: point at the input.
            continue
        # A register alternates between two lines: a loop that wrote in place would not vectorise.
        line[dest] = n_features + 2 * dest + (left == n_features + 2 * dest)
        a, b, out = memory[left], memory[right], memory[line[dest]]
        if op == ADD:
            for i in range(n):
                out[i] = a[i] + b[i]
        elif op == SUBTRACT:
            for i in range(n):
                out[i] = a[i] - b[i]
        elif op == MULTIPLY:
            for i in range(n):
                out[i] = a[i] * b[i]
        else:
            for i in range(n):
                out[i] = a[i] / (b[i] if b[i] != 0 else np.float32(1))
            if not np.isnan(quotient):
                for i in range(n):  # A register that has overflowed stays undefined.
                    out[i] = out[i] if b[i] != 0 else out[i] * np.float32(0) + quotient
    return line[0]
