"""A first numba version of Figure 1, as a yardstick: float32, no dead code, only targets sorted.

It evaluates every program, allocates freely and bisects for each outlier. For the steps that cost
little it borrows the engine's kernels, which favours it. It finds the same archive.
"""

import numpy as np
from numba import njit

from ocgp.engine.archive import first_slot, update_archive
from ocgp.engine.axis import LARGEST
from ocgp.engine.evolve import archived_programs
from ocgp.engine.pareto import pareto_rank
from ocgp.engine.program import copy_program, decode, same_effective
from ocgp.engine.sampling import History, select
from ocgp.engine.settings import Settings
from ocgp.engine.state import State, new_state
from ocgp.engine.tournament import draw_entrants
from ocgp.engine.variation import breed, randomise, update_page_size

jit = njit(error_model="numpy")
Array = np.ndarray


@jit
def run(code: Array, columns: Array, n_registers: int) -> Array:
    registers = np.zeros((n_registers, columns.shape[1]), np.float32)
    for instruction in code:
        op, dest, source = decode(instruction)
        a = registers[dest]
        b = registers[source] if source < n_registers else columns[source - n_registers]
        if op == 0:
            for i in range(len(a)):
                a[i] += b[i]
        elif op == 1:
            for i in range(len(a)):
                a[i] -= b[i]
        elif op == 2:
            for i in range(len(a)):
                a[i] *= b[i]
        else:
            for i in range(len(a)):
                a[i] = a[i] / b[i] if b[i] != 0 else a[i]
    return registers[0]


@jit
def best_region(out: Array, n: int) -> tuple[float, Array, Array]:
    """The CSD, the region's outputs, and which outliers are its neighbours."""
    targets, outliers = np.sort(out[:n][np.isfinite(out[:n])]), out[n:]
    gap = np.searchsorted(targets, outliers)
    pure = np.ones(len(targets), np.bool_)
    for j, g in enumerate(gap):
        while g < len(targets) and pure[g] and targets[g] == outliers[j]:
            pure[g] = False
            g += 1
    if not pure.all():
        targets = targets[pure]
        gap = np.searchsorted(targets, outliers)
    count, anchor, total, squares = np.zeros((4, len(targets) + 1))
    for j, g in enumerate(gap):
        if not np.isfinite(outliers[j]):
            gap[j] = -1
            continue
        anchor[g] = anchor[g] if count[g] else outliers[j]
        count[g] += 1
        total[g] += outliers[j] - anchor[g]
        squares[g] += (outliers[j] - anchor[g]) ** 2
    best, first, last = -1.0, 0, 0
    if len(targets):
        edges = [g for g in range(len(count)) if count[g] or g == 0 or g == len(targets)]
        min_size = min(n // 20 + 1, np.diff(np.array(edges)).max())
        for r in range(len(edges) - 1):
            if edges[r + 1] - edges[r] >= min_size:
                values, csd = targets[edges[r] : edges[r + 1]].astype(np.float64), np.inf
                for g in (edges[r], edges[r + 1]):
                    if count[g]:
                        shift = total[g] / count[g]
                        spread = values.var() + max(squares[g] / count[g] - shift**2, 0)
                        distance = abs(values.mean() - anchor[g] - shift)
                        csd = min(csd, distance / np.sqrt(spread) if spread else 0.0)
                csd = np.float64(np.float32(min(csd, LARGEST))) if csd < np.inf else 0.0
                if csd > best:
                    best, first, last = csd, edges[r], edges[r + 1]
    return best, targets[first:last], (gap == first) | (gap == last)


@jit
def knee(out: Array, n: int, mean: float, deviation: float, widths: Array) -> Array:
    """Which rows the best of the cutoffs accepts."""
    best, accepted = -np.inf, np.zeros(len(out), np.bool_)
    for width in widths:
        low = np.float32(max(mean - width * deviation, -LARGEST))
        high = np.float32(min(mean + width * deviation, LARGEST))
        inside = (out >= low) & (out <= high)
        gain = inside[:n].sum() * (len(out) - n) - inside[n:].sum() * n
        if gain > best:
            best, accepted = gain, inside
    return accepted


@jit
def tournament(
    rng: np.random.Generator, state: State, s: Settings, subset: Array, covered: Array
) -> list[tuple[float, Array]]:
    programs, entrants, n = state.programs, np.zeros(4, np.int64), len(covered)
    draw_entrants(rng, s.population_size, entrants)
    objectives, rank, found = np.full((4, 4), np.inf, np.float32), np.zeros(4, np.int32), []
    for k, p in enumerate(entrants):
        out = run(programs.effective[p, : programs.effective_length[p]], subset, s.n_registers)
        csd, values, neighbours = best_region(out, n)
        objectives[1, k] = -len(values)
        if len(values):
            overlap = ((out[:n] >= values[0]) & (out[:n] <= values[-1]) & (covered > 0)).sum()
            objectives[0, k], objectives[2, k], objectives[3, k] = overlap, -csd, programs.length[p]
        found.append((csd, neighbours))
    pareto_rank(objectives, 4, rank)
    order = np.argsort(4 * rank + np.arange(4))
    a, b, c, d = entrants[order]
    copy_program(programs, a, c)
    copy_program(programs, b, d)
    breed(rng, programs, c, d, state.plateau[0]["page_size"], s, len(subset))
    update_page_size(state.plateau[0], int(-objectives[1][order[:2]].min()), s.page_size)
    return [found[k] for k in order[:2] if objectives[1, k] < 0]


@jit
def judge_block(state: State, s: Settings, t: int, block: Array, n: int) -> Array:
    """Update the archive. Return its votes on the block."""
    programs, contest = state.programs, state.contest
    archive = [first_slot(s, t) + k for k in range(state.archives.size[t])]
    accepted, m, n_archived = np.zeros((len(contest.rank), block.shape[1]), np.bool_), 0, 0
    for p in archive + list(range(s.population_size)):
        out = run(programs.effective[p, : programs.effective_length[p]], block, s.n_registers)
        values = best_region(out, n)[1].astype(np.float64)
        if len(values) == 0:
            continue
        accepted[m] = knee(out, n, values.mean(), values.std(), state.widths)
        for k in range(m):
            q = contest.entrants[k]
            if programs.key[q] == programs.key[p] and same_effective(programs, p, q):
                contest.entrants[k] = p if programs.length[p] < programs.length[q] else q
                break
        else:
            contest.entrants[m] = p
            m += 1
            n_archived += p >= s.population_size
    cover = accepted[:n_archived, :n].sum(axis=0)
    for k in range(m):
        contest.objectives[0, k] = (accepted[k, :n] & (cover > (k < n_archived))).sum()
        contest.objectives[1, k] = -accepted[k, :n].sum()
        contest.objectives[2, k] = accepted[k, n:].sum()
        contest.objectives[3, k] = programs.length[contest.entrants[k]]
    pareto_rank(contest.objectives, m, contest.rank)
    update_archive(state, s, t, m, n, block.shape[1] - n)
    return accepted[contest.chosen[: state.archives.size[t]]].sum(axis=0)


@jit
def run_blocks(rng: np.random.Generator, state: State, s: Settings, n_blocks: int) -> None:
    targets, outliers, pick = state.targets, state.outliers, np.zeros(2, np.int64)
    for p in range(s.population_size):
        randomise(rng, state.programs, p, s, len(targets.columns))
    for _ in range(n_blocks):
        select(rng, targets.history, state.wheels, pick[:1], s.reading)
        select(rng, outliers.history, state.wheels, pick[1:], s.reading)
        t, o = pick
        own = slice(targets.bounds[t], targets.bounds[t + 1])
        rows = slice(outliers.bounds[o], outliers.bounds[o + 1])
        block = np.hstack((targets.columns[:, own], outliers.columns[:, rows]))
        covered, n = state.archives.covered[own], own.stop - own.start
        exemplars = History(state.exemplars.difficulty[rows], state.exemplars.age[rows])
        error = (targets.history.difficulty[t] + outliers.history.difficulty[o]) / 2
        sampled = np.zeros(max(s.subset_size - n, s.subset_size // 2), np.int64)
        for _ in range(max(1, int(np.ceil(s.max_subsets * error)))):
            select(rng, exemplars, state.wheels, sampled, s.reading)
            subset = np.ascontiguousarray(np.hstack((block[:, :n], block[:, n + sampled])))
            for _ in range(s.n_tournaments):
                for csd, neighbours in tournament(rng, state, s, subset, covered):
                    exemplars.difficulty[sampled[neighbours]] = 1 / (1 + csd)
        votes = judge_block(state, s, t, np.ascontiguousarray(block), n)
        covered[:] = votes[:n]
        targets.history.difficulty[t] = (votes[:n] == 0).mean()
        outliers.history.difficulty[o] = (votes[n:] > 0).mean()


def evolve(
    rng: np.random.Generator, targets: Array, outliers: Array, settings: Settings, n_blocks: int
) -> list:
    state = new_state(rng, targets, outliers, settings)
    run_blocks(rng, state, settings, n_blocks)
    return archived_programs(state, settings)
