"""Run finished programs on any number of rows: their outputs, cutoffs and votes."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ocgp.compiling.jit import entry
from ocgp.engine.axis import Axis
from ocgp.engine.interpreter import Machine, new_machine, run
from ocgp.engine.membership import Band, above_zero, knee, tally
from ocgp.engine.program import Programs, new_programs
from ocgp.engine.regions import Region, best_region
from ocgp.engine.settings import Reading
from ocgp.engine.vectors import LANES

CHUNK = 2048  # rows; their features and registers stay in the processor's cache


def pack(codes: Sequence[Sequence[int]]) -> Programs:
    programs = new_programs(len(codes), max(map(len, codes), default=0), 0)
    for p, code in enumerate(codes):
        programs.effective[p, : len(code)] = code
        programs.effective_length[p] = len(code)
    return programs


def chunks(X: np.ndarray, n_registers: int, quotient: float) -> Iterator[tuple[Machine, slice]]:
    """Load X into one machine, a chunk of rows at a time."""
    # A line of exactly 8 KiB would put the same row of every feature in one cache set.
    machine = new_machine(X.shape[1], n_registers, min(len(X), CHUNK) + LANES, quotient)
    for start in range(0, len(X), CHUNK):
        rows = X[start : start + CHUNK]
        with np.errstate(over="ignore"):  # Beyond float32 a value is infinite, and gets no vote.
            machine.memory[: X.shape[1], : len(rows)] = rows.T
        yield machine, slice(start, start + len(rows))


@entry
def run_all(machine: Machine, programs: Programs, n_rows: int, out: np.ndarray, start: int) -> None:
    for p in range(len(out)):
        source = machine.memory[run(machine, programs, p, n_rows)]
        dest = out[p][start:]
        for i in range(n_rows):
            dest[i] = source[i]


@entry
def vote(
    machine: Machine, programs: Programs, bands: np.ndarray, fence: np.ndarray, votes: np.ndarray
) -> None:
    n_rows = len(votes)
    for p in range(len(bands)):
        out = machine.memory[run(machine, programs, p, n_rows)][:n_rows]
        for k in range(bands.shape[1]):
            tally(out, bands[p, k, 0], bands[p, k, 1], votes)
    for feature in range(len(fence)):
        values = machine.memory[feature]
        low = fence[feature, 0]
        high = fence[feature, 1]
        for i in range(n_rows):
            votes[i] = votes[i] if (values[i] >= low) & (values[i] <= high) else 0


@entry
def find_region(axis: Axis, targets: np.ndarray, outliers: np.ndarray, keep_tied: bool) -> Region:
    return best_region(axis, targets, outliers, keep_tied)[0]


@entry
def refit_cutoff(
    targets: np.ndarray,
    outliers: np.ndarray,
    mean: float,
    deviation: float,
    widths: np.ndarray,
    reading: Reading,
) -> Band:
    if reading.global_threshold:
        return above_zero(targets, outliers)
    return knee(targets, outliers, len(outliers), mean, deviation, widths, reading)


def outputs(
    codes: Sequence[Sequence[int]], n_registers: int, X: np.ndarray, quotient: float = np.nan
) -> np.ndarray:
    """GP_out, with a line for each program and a column for each row of X."""
    programs = pack(codes)
    out = np.empty((len(codes), len(X)), np.float32)
    for machine, rows in chunks(X, n_registers, quotient):
        run_all(machine, programs, rows.stop - rows.start, out, rows.start)
    return out


def count_votes(
    codes: Sequence[Sequence[int]],
    n_registers: int,
    bands: ArrayLike,
    fence: ArrayLike,
    X: np.ndarray,
    quotient: float = np.nan,
) -> np.ndarray:
    """How many bands hold each row. A program has one band, or all have equally many.

    A row with a feature outside `fence` gets no vote.
    """
    programs = pack(codes)
    votes = np.zeros(len(X), np.int32)
    if not codes:
        return votes
    band_ends = np.array(bands, np.float32, order="C").reshape(len(codes), -1, 2)
    fence_ends = np.array(fence, np.float32, order="C").reshape(-1, 2)
    for machine, rows in chunks(X, n_registers, quotient):
        vote(machine, programs, band_ends, fence_ends, votes[rows])
    return votes
