"""The interpreter against Operon, gplearn and the processor's own limits."""

import json
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numba
import numpy as np

from benchmarks.common import ROOT, seconds
from ocgp.compiling.jit import OPTIONS
from ocgp.engine import interpreter, membership, pareto, vote
from ocgp.engine.program import ADD, DIVIDE, MAX_REGISTERS, encode

N_TREES = 1000
N_FEATURES = 9


def random_tree(rng: np.random.Generator, n_operations: int) -> list | int:
    if n_operations == 0:
        return int(rng.integers(N_FEATURES))
    right = int(rng.integers(n_operations))
    return [
        int(rng.integers(4)),
        random_tree(rng, n_operations - 1 - right),
        random_tree(rng, right),
    ]


def linear(tree: list | int, register: int = 0, free: list[int] | None = None) -> list[int]:
    """Instructions that leave the tree's value in a register that was zero."""
    free = list(range(1, MAX_REGISTERS)) if free is None else free
    if isinstance(tree, int):
        return [encode(ADD, register, MAX_REGISTERS + tree)]
    op, left, right = tree
    if isinstance(right, int):
        return [*linear(left, register, free), encode(op, register, MAX_REGISTERS + right)]
    other = free.pop(0)
    return [*linear(left, register, free), *linear(right, other, free), encode(op, register, other)]


def ours(codes: list[list[int]], X: np.ndarray) -> tuple[float, np.ndarray]:
    machine, _ = next(vote.chunks(X, MAX_REGISTERS))
    out = np.zeros((len(codes), len(X)), np.float32)
    return seconds(vote.run_all, machine, vote.pack(codes), len(X), out, 0, repeats=30), out


def peer(name: str, trees: list, X: np.ndarray) -> tuple[float, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "trees.json").write_text(json.dumps(trees))
        np.save(Path(folder, "X.npy"), X)
        command = [sys.executable, "-m", "benchmarks.peers", name, folder]
        return float(subprocess.check_output(command, cwd=ROOT)), np.load(Path(folder, "out.npy"))


@numba.njit
def squarings(x: int, n: int) -> int:
    for _ in range(n):
        x *= x
    return x


def limits(rng: np.random.Generator) -> None:
    # Each multiplication waits three cycles for the one before it.
    clock = 3 * 10**8 / seconds(squarings, 3, 10**8)
    for n_rows in (100, 550):
        X = rng.uniform(0.9, 1.1, (n_rows, N_FEATURES))
        for label, op in {"add": ADD, "divide": DIVIDE}.items():
            code = [encode(op if i else ADD, 0, MAX_REGISTERS + i % N_FEATURES) for i in range(201)]
            cycles = ours([code] * 100, X)[0] * clock / (100 * 200 * n_rows / 8)
            print(
                f"{label}, {n_rows} rows: {cycles:.1f} cycles per 8 rows at {clock / 1e9:.1f} GHz"
            )


def vector_instructions() -> None:
    values = np.zeros(128, np.float32)
    counts = np.zeros(128, np.uint32)
    band = np.float32(0)
    for function, args in [
        (interpreter.run, (interpreter.new_machine(1, 1, 1), vote.pack([[]]), 0, 1)),
        (membership.tally, (values, band, band, counts)),
        (pareto.pareto_rank, (np.zeros((4, 32), np.float32), np.arange(8), counts)),
    ]:
        compiled = numba.njit(**OPTIONS)(function)
        compiled(*args)
        assembly = compiled.inspect_asm(compiled.signatures[0])
        found = sorted(set(re.findall(r"\b(v(?:add|sub|mul|div|cmp)\w*ps)\s.*%[yz]mm", assembly)))
        print(f"{function.__name__}: {', '.join(found) or 'no AVX arithmetic'}")


def main() -> None:
    rng = np.random.default_rng(0)
    for n_operations in (4, 16):
        trees = [random_tree(rng, n_operations) for _ in range(N_TREES)]
        for n_rows in (100, 550):
            X = rng.uniform(1, 3, (n_rows, N_FEATURES)).astype(np.float32)
            time, out = ours([linear(tree) for tree in trees], X)
            line = f"{n_operations} operations, {n_rows} rows: "
            line += f"{time / (N_TREES * n_operations) * 1e9:.0f} ns an operation"
            for name in ("pyoperon", "gplearn"):
                if not find_spec(name):
                    line += f"; {name} is not installed"
                    continue
                peer_time, peer_out = peer(name, trees, X)
                # They part only where a divisor is zero or nearly so; each guards it differently.
                same = np.isclose(out, peer_out, rtol=1e-3, atol=1e-4).mean()
                line += f"; {peer_time / time:.1f}x {name} ({same:.0%} of outputs agree)"
            print(line)
    limits(rng)
    vector_instructions()
