"""Section 3.6: judge population and archive on the block (Figure 1, steps 4(c) to (g))."""

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.interpreter import run
from ocgp.engine.membership import NOTHING, above_zero, knee, tally
from ocgp.engine.memo import recall, remember
from ocgp.engine.objectives import COUNT, OVERLAP, QUALITY, SIZE, overlap, size
from ocgp.engine.pareto import crowding, take_lowest
from ocgp.engine.program import copy_program, same_effective
from ocgp.engine.regions import best_region
from ocgp.engine.settings import Reading, Settings
from ocgp.engine.state import State


@kernel
def first_slot(settings: Settings, archive: int) -> int:
    return settings.population_size + archive * settings.archive_size


@kernel
def enter_distinct(state: State, settings: Settings, archive: int) -> int:
    """List each distinct effective program once, by its shortest copy; the archive comes first.

    Clones would be each other's nearest neighbours, and so both be trimmed from the front.
    """
    programs, entrants, keys = state.programs, state.contest.entrants, state.contest.keys
    n, n_archived = 0, state.archives.size[archive]
    for k in range(n_archived + settings.population_size):
        p = first_slot(settings, archive) + k if k < n_archived else k - n_archived
        key = programs.key[p]
        for j in range(0 if settings.reading.clones_compete else n):
            if keys[j] == key and same_effective(programs, p, entrants[j]):
                if programs.length[p] < programs.length[entrants[j]]:
                    entrants[j] = p
                break
        else:
            entrants[n], keys[n] = p, key
            n += 1
    return n


@inlined
def fit_membership(
    state: State, targets: np.ndarray, outliers: np.ndarray, reading: Reading, fit: np.void
) -> None:
    """Steps 4(c)ii and iii, from a program's outputs."""
    if reading.global_threshold:
        band = above_zero(targets, outliers)
        fit["competes"] = band.hits > 0
        fit["region_low"], fit["region_high"] = band.low, band.high
    else:
        region, _ = best_region(state.axis, targets, outliers, reading.keep_tied_targets)
        fit["mean"], fit["deviation"] = region.mean, np.sqrt(region.variance)
        fit["competes"] = region.stop > 0 and (region.variance > 0 or not reading.flat_is_dropped)
        band = NOTHING
        if fit["competes"]:
            fit["region_low"] = state.axis.targets[region.start]
            fit["region_high"] = state.axis.targets[region.stop - 1]
            band = knee(targets, outliers, fit["mean"], fit["deviation"], state.widths, reading)
    fit["low"], fit["high"], fit["false_positives"] = band.low, band.high, band.false_positives


@kernel
def fit_entrants(
    state: State, n: int, block: int, n_targets: int, n_rows: int, reading: Reading
) -> None:
    """Steps 4(c)i to iii: each entrant's band, and the targets that it accepts."""
    contest, programs = state.contest, state.programs
    for k in range(n):  # All at once, so that the waits for memory overlap.
        contest.known[k] = recall(
            state.memo, programs, contest.entrants[k], block, contest.fits[k:]
        )
    for k in range(n):
        p, fit, known = contest.entrants[k], contest.fits[k], contest.known[k]
        out = state.block.memory[run(state.block, programs, p, n_targets if known else n_rows)]
        if not known:
            fit_membership(state, out[:n_targets], out[n_targets:n_rows], reading, fit)
            remember(state.memo, programs, p, block, fit)
        contest.accepts[k][:n_targets] = 0
        tally(out[:n_targets], fit["low"], fit["high"], contest.accepts[k])
        if reading.region_count:
            contest.claims[k][:n_targets] = 0
            tally(out[:n_targets], fit["region_low"], fit["region_high"], contest.claims[k])


@kernel
def assess_on_block(
    state: State, settings: Settings, archive: int, block: int, n_targets: int, n_rows: int
) -> int:
    """Step 4(c). Return the number of entrants; a program without a region is none."""
    contest, reading, n_archived = state.contest, settings.reading, state.archives.size[archive]
    n_distinct = enter_distinct(state, settings, archive)
    fit_entrants(state, n_distinct, block, n_targets, n_rows, reading)

    covered = contest.votes[:n_targets]
    for i in range(n_targets):
        covered[i] = contest.elsewhere[i]
    for k in range(n_archived):  # They were entered first.
        for i in range(n_targets):
            covered[i] += contest.accepts[k, i]

    n = 0
    for k in range(n_distinct):  # iv
        p, fit, accepts = contest.entrants[k], contest.fits[k], contest.accepts[k][:n_targets]
        if fit["competes"]:
            claims = contest.claims[k] if reading.region_count else contest.accepts[k]
            shared = count = 0
            for i in range(n_targets):
                shared += claims[i] & (covered[i] > accepts[i] * (k < n_archived))
                count += claims[i]
            contest.overlap[n] = shared
            contest.objectives[OVERLAP, n] = overlap(shared, count, reading)
            contest.objectives[COUNT, n] = -count
            contest.objectives[QUALITY, n] = fit["false_positives"]
            contest.objectives[SIZE, n] = size(state.programs, p, reading)
            contest.entrants[n], contest.fits[n] = p, fit
            n += 1
    return n


@kernel
def update_archive(
    state: State, settings: Settings, archive: int, n: int, n_targets: int, n_outliers: int
) -> None:
    """Steps 4(e) and (f): the Pareto front, filled up by rank or trimmed by crowding."""
    contest, objectives, priority = state.contest, state.contest.objectives, state.contest.priority
    n_front = 0
    for k in range(n):
        priority[k] = contest.rank[k]
        n_front += contest.rank[k] == 0
    if settings.reading.single_objective:  # FPR minus DR
        for k in range(n):
            priority[k] = objectives[QUALITY, k] / n_outliers + objectives[COUNT, k] / n_targets
    elif n_front > settings.archive_size:
        scaled = not settings.reading.unscaled_crowding
        crowding(objectives, contest.rank[:n], contest.front, priority, scaled)
    chosen = contest.chosen[: min(n, settings.archive_size)]
    take_lowest(priority[:n], chosen)

    spare = first_slot(settings, settings.n_archives)
    for k in range(len(chosen)):
        copy_program(state.programs, contest.entrants[chosen[k]], spare + k)
    for k in range(len(chosen)):
        copy_program(state.programs, spare + k, first_slot(settings, archive) + k)
        state.archives.fits[archive, k] = contest.fits[chosen[k]]
    state.archives.size[archive] = len(chosen)


@kernel
def add_votes(state: State, settings: Settings, archive: int, votes: np.ndarray) -> None:
    """Let an archive vote on the first rows of the block."""
    for k in range(state.archives.size[archive]):
        line = run(state.block, state.programs, first_slot(settings, archive) + k, len(votes))
        fit = state.archives.fits[archive, k]
        tally(state.block.memory[line][: len(votes)], fit["low"], fit["high"], votes)


@kernel
def cover_from_elsewhere(
    state: State, settings: Settings, archive: int, covered: np.ndarray
) -> None:
    """Let the other archives vote on this one's targets too, for the length of the block."""
    elsewhere = state.contest.elsewhere[: len(covered)]
    elsewhere[:] = 0
    for other in range(settings.n_archives):
        if other != archive:
            add_votes(state, settings, other, elsewhere)
    for i in range(len(covered)):
        covered[i] += elsewhere[i]


@kernel
def partition_errors(
    state: State, settings: Settings, archive: int, covered: np.ndarray, n_rows: int
) -> tuple[float, float]:
    """Equation 6, for the new archive. Also notes which targets it covers."""
    votes, n_targets = state.contest.votes[:n_rows], len(covered)
    votes[:] = 0
    add_votes(state, settings, archive, votes)
    missed = accepted = 0
    for i in range(n_targets):
        covered[i] = votes[i]
        missed += votes[i] == 0
    for vote in votes[n_targets:]:
        accepted += vote > 0
    return missed / n_targets, accepted / (n_rows - n_targets)
