"""Section 3.5: one steady-state tournament on the level 2 subset (Figure 1, steps 4(b)ii to vi)."""

import numpy as np

from ocgp.compiling.draws import draw
from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.axis import Axis, gap_limits
from ocgp.engine.interpreter import padded, run
from ocgp.engine.membership import NOTHING, above_zero, mark
from ocgp.engine.memo import recall, remember
from ocgp.engine.objectives import COUNT, OVERLAP, QUALITY, SIZE, count_claims, overlap, size
from ocgp.engine.pareto import count_dominators, take_lowest
from ocgp.engine.program import copy_program
from ocgp.engine.regions import best_region
from ocgp.engine.settings import Reading, Settings
from ocgp.engine.state import TOURNAMENT_SIZE, State
from ocgp.engine.variation import breed, update_page_size

THIS_SUBSET = 1  # in the memo, which forgets each subset when the next is drawn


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
def find_claim(
    axis: Axis, targets: np.ndarray, outliers: np.ndarray, reading: Reading, claim: np.void
) -> None:
    """Steps B to D, from a program's outputs."""
    claim["low"] = NOTHING.low
    claim["high"] = NOTHING.high
    claim["under"] = NOTHING.low
    claim["over"] = NOTHING.high
    if reading.global_threshold:
        claim["low"], claim["high"], _, claim["quality"] = above_zero(targets, outliers)
        return
    region, n = best_region(axis, targets, outliers, reading.keep_tied_targets)
    claim["quality"] = -region.csd
    if region.stop:
        claim["low"] = axis.targets[region.start]
        claim["high"] = axis.targets[region.stop - 1]
        claim["under"] = gap_limits(axis.targets[:n], region.start)[0]
        claim["over"] = gap_limits(axis.targets[:n], region.stop)[1]


@inlined
def assess(state: State, k: int, n_targets: int, n_rows: int, reading: Reading) -> None:
    """Steps A to E for entrant `k`, but for its count and overlap."""
    contest = state.contest
    programs = state.programs
    p = contest.entrants[k]
    claim = contest.regions[k]
    out = state.subset.memory[run(state.subset, programs, p, n_rows)]
    if not recall(state.subset_memo, programs, p, THIS_SUBSET, contest.regions[k:]):
        find_claim(state.axis, out[:n_targets], out[n_targets:n_rows], reading, claim)
        remember(state.subset_memo, programs, p, THIS_SUBSET, claim)
    mark(out, n_targets, claim["low"], claim["high"], contest.accepts[k])
    under = claim["under"]
    over = claim["over"]
    borders = contest.borders[k]
    for i in range(padded(n_rows)):
        borders[i] = (out[i] >= under) & (out[i] < over)
    contest.objectives[QUALITY, k] = claim["quality"]
    contest.objectives[SIZE, k] = size(programs, p, reading)


@inlined
def tournament(
    rng: np.random.Generator,
    state: State,
    settings: Settings,
    n_targets: int,
    difficulty: np.ndarray,
    sampled: np.ndarray,
) -> None:
    contest = state.contest
    reading = settings.reading
    entrants = contest.entrants
    objectives = contest.objectives
    order = contest.chosen
    draw_entrants(rng, settings.population_size, entrants)  # ii
    for k in range(TOURNAMENT_SIZE):  # iii
        assess(state, k, n_targets, n_targets + len(sampled), reading)
    covered = contest.covered
    accepts = contest.accepts
    peers = reading.overlap_with_peers
    if peers:
        for i in range(n_targets):
            covered[i] = accepts[0, i] + accepts[1, i] + accepts[2, i] + accepts[3, i]
    for k in range(TOURNAMENT_SIZE):
        shared, count = count_claims(accepts[k], accepts[k], peers, covered, n_targets)
        objectives[OVERLAP, k] = overlap(shared, count, reading)
        objectives[COUNT, k] = -count
        if objectives[COUNT, k] == 0:  # Claiming nothing would otherwise win on overlap.
            objectives[OVERLAP, k] = np.inf
            objectives[QUALITY, k] = np.inf
            objectives[SIZE, k] = np.inf

    for k in range(TOURNAMENT_SIZE):  # iv
        if reading.single_objective:
            contest.priority[k] = objectives[COUNT, k]
        else:
            contest.priority[k] = count_dominators(objectives, k, TOURNAMENT_SIZE, TOURNAMENT_SIZE)
    take_lowest(contest.priority[:TOURNAMENT_SIZE], order[:TOURNAMENT_SIZE])

    # v: the children replace the losers.
    first = entrants[order[2]]
    second = entrants[order[3]]
    copy_program(state.programs, entrants[order[0]], first)
    copy_program(state.programs, entrants[order[1]], second)
    page_size = state.plateau[0]["page_size"]
    breed(rng, state.programs, first, second, page_size, settings, state.subset.n_features)
    best_count = -min(objectives[COUNT, order[0]], objectives[COUNT, order[1]])
    update_page_size(state.plateau[0], int(best_count), settings.page_size)

    for k in order[:2]:  # vi, Equation 3
        value = 1 / (1 - np.float64(objectives[QUALITY, k]))  # QUALITY is minus the CSD.
        n = 0
        borders = contest.borders[k][n_targets:]
        bordering = contest.bordering
        for j in range(len(sampled)):  # Listed first, which spares a branch for each.
            bordering[np.uint64(n)] = sampled[j]
            n += borders[j]
        for j in range(n):
            difficulty[bordering[j]] = value
