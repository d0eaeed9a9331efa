"""Section 3.1, genetic operators: page crossover, mutation and swap, and the dynamic page size."""

import numpy as np

from ocgp.compiling.draws import draw
from ocgp.compiling.jit import kernel
from ocgp.engine.program import Programs, encode, find_effective
from ocgp.engine.settings import Settings

P_INPUT = 0.8  # Table 2's instruction types: no constants, 4/5 inputs, 1/5 registers.
WINDOW = 10  # tournaments
PLATEAU = np.dtype([(name, np.int64) for name in ("page_size", "seen", "total", "last_total")])


@kernel
def random_instruction(rng: np.random.Generator, settings: Settings, n_features: int) -> int:
    op = draw(rng, 4)
    dest = draw(rng, settings.n_registers)
    if (rng.random() < P_INPUT) != settings.reading.register_operands:
        return encode(op, dest, settings.n_registers + draw(rng, n_features))
    return encode(op, dest, draw(rng, settings.n_registers))


@kernel
def randomise(
    rng: np.random.Generator, programs: Programs, p: int, settings: Settings, n_features: int
) -> None:
    programs.length[p] = (1 + draw(rng, settings.max_pages)) * settings.page_size
    for i in range(programs.length[p]):
        programs.code[p, i] = random_instruction(rng, settings, n_features)
    find_effective(programs, p, settings, n_features)


@kernel
def crossover(rng: np.random.Generator, a: np.ndarray, b: np.ndarray, page_size: int) -> None:
    """Exchange one page. Both programs keep their length."""
    start_a = draw(rng, len(a) // page_size) * page_size
    start_b = draw(rng, len(b) // page_size) * page_size
    for i in range(page_size):
        a[start_a + i], b[start_b + i] = b[start_b + i], a[start_a + i]


@kernel
def mutate(rng: np.random.Generator, code: np.ndarray, settings: Settings, n_features: int) -> None:
    i = draw(rng, len(code))
    code[i] = random_instruction(rng, settings, n_features)


@kernel
def swap(rng: np.random.Generator, code: np.ndarray) -> None:
    i = draw(rng, len(code))
    j = draw(rng, len(code))
    code[i], code[j] = code[j], code[i]


@kernel
def breed(
    rng: np.random.Generator,
    programs: Programs,
    first: int,
    second: int,
    page_size: int,
    settings: Settings,
    n_features: int,
) -> None:
    """Apply the search operators to two children, which start as copies of their parents."""
    a = programs.code[first][: programs.length[first]]
    b = programs.code[second][: programs.length[second]]
    if rng.random() < settings.p_crossover:
        crossover(rng, a, b, page_size)
    for p, code in ((first, a), (second, b)):
        if rng.random() < settings.p_mutation:
            mutate(rng, code, settings, n_features)
        if rng.random() < settings.p_swap:
            swap(rng, code)
        find_effective(programs, p, settings, n_features)


@kernel
def update_page_size(plateau: np.void, best_count: int, max_page_size: int) -> None:
    """Double the working page size when two windows of tournaments score the same; then wrap."""
    plateau["total"] += best_count
    plateau["seen"] += 1
    if plateau["seen"] == WINDOW:
        if plateau["total"] == plateau["last_total"]:
            doubled = 2 * plateau["page_size"]
            plateau["page_size"] = doubled if doubled <= max_page_size else 1
        plateau["last_total"] = plateau["total"]
        plateau["total"] = 0
        plateau["seen"] = 0
