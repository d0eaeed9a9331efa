"""Section 3.5: one steady-state tournament on the level 2 subset (Figure 1, steps 4(b)ii to vi)."""

import numpy as np

from ocgp.compiling.draws import draw
from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.axis import gap_limits
from ocgp.engine.interpreter import run
from ocgp.engine.membership import above_zero, tally
from ocgp.engine.objectives import COUNT, OVERLAP, QUALITY, SIZE, overlap, size
from ocgp.engine.pareto import pareto_rank, take_lowest
from ocgp.engine.program import copy_program
from ocgp.engine.regions import best_region
from ocgp.engine.settings import Reading, Settings
from ocgp.engine.state import TOURNAMENT_SIZE, State
from ocgp.engine.variation import breed, update_page_size


@kernel
def draw_entrants(rng: np.random.Generator, population_size: int, entrants: np.ndarray) -> None:
    k = 0
    while k < TOURNAMENT_SIZE:
        entrants[k] = draw(rng, population_size)
        is_new = True
        for j in range(k):
            is_new &= entrants[j] != entrants[k]
        k += is_new


@inlined
def assess(state: State, k: int, n_targets: int, n_rows: int, reading: Reading) -> None:
    """Steps A to E for entrant `k`, but for its overlap."""
    contest, axis = state.contest, state.axis
    p = contest.entrants[k]
    out = state.subset.memory[run(state.subset, state.programs, p, n_rows)]
    targets, outliers = out[:n_targets], out[n_targets:n_rows]
    accepts, borders = contest.accepts[k][:n_targets], contest.borders[k][: len(outliers)]
    accepts[:] = 0
    borders[:] = False
    if reading.global_threshold:
        low, high, count, false_positives = above_zero(targets, outliers)
        contest.objectives[QUALITY, k] = false_positives
        tally(targets, low, high, accepts)
    else:
        region, n = best_region(axis, targets, outliers, reading.keep_tied_targets)
        count = region.stop - region.start
        contest.objectives[QUALITY, k] = -region.csd
        if count:
            tally(targets, axis.targets[region.start], axis.targets[region.stop - 1], accepts)
            for g in (region.start, region.stop):
                low, high = gap_limits(axis, n, g)
                tally(outliers, low, high, borders)
    contest.objectives[COUNT, k] = -count
    contest.objectives[SIZE, k] = size(state.programs, p, reading)


@kernel
def tournament(
    rng: np.random.Generator,
    state: State,
    settings: Settings,
    covered: np.ndarray,
    difficulty: np.ndarray,
    sampled: np.ndarray,
) -> None:
    contest, reading, n_targets = state.contest, settings.reading, len(covered)
    entrants, objectives, order = contest.entrants, contest.objectives, contest.chosen
    draw_entrants(rng, settings.population_size, entrants)  # ii
    for k in range(TOURNAMENT_SIZE):  # iii
        assess(state, k, n_targets, n_targets + len(sampled), reading)
    if reading.overlap_with_peers:
        covered = contest.votes[:n_targets]
        for i in range(n_targets):
            covered[i] = contest.accepts[:TOURNAMENT_SIZE, i].sum()
    for k in range(TOURNAMENT_SIZE):
        shared = 0
        for i in range(n_targets):  # Among peers, one of the votes is its own.
            shared += contest.accepts[k, i] & (covered[i] > reading.overlap_with_peers)
        objectives[OVERLAP, k] = overlap(shared, int(-objectives[COUNT, k]), reading)
        if objectives[COUNT, k] == 0:  # Claiming nothing would otherwise win on overlap.
            objectives[OVERLAP, k] = objectives[QUALITY, k] = objectives[SIZE, k] = np.inf

    pareto_rank(objectives, TOURNAMENT_SIZE, contest.rank)  # iv
    for k in range(TOURNAMENT_SIZE):
        contest.priority[k] = objectives[COUNT, k] if reading.single_objective else contest.rank[k]
    take_lowest(contest.priority[:TOURNAMENT_SIZE], order[:TOURNAMENT_SIZE])

    first, second = entrants[order[2]], entrants[order[3]]  # v: the children replace the losers.
    copy_program(state.programs, entrants[order[0]], first)
    copy_program(state.programs, entrants[order[1]], second)
    page_size = state.plateau[0]["page_size"]
    breed(rng, state.programs, first, second, page_size, settings, state.subset.n_features)
    best_count = -min(objectives[COUNT, order[0]], objectives[COUNT, order[1]])
    update_page_size(state.plateau[0], int(best_count), settings.page_size)

    for k in order[:2]:  # vi, Equation 3
        value = 1 / (1 - np.float64(objectives[QUALITY, k]))  # QUALITY is minus the CSD.
        for j in range(len(sampled)):
            if contest.borders[k, j]:
                difficulty[sampled[j]] = value
