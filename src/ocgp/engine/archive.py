"""Section 3.6: judge population and archive on the block (Figure 1, steps 4(c) to (g))."""

import numpy as np

from ocgp.compiling.jit import inlined, kernel
from ocgp.engine.interpreter import run
from ocgp.engine.membership import NOTHING, above_zero, band_ends, knee, mark, tally
from ocgp.engine.memo import recall, remember, slot
from ocgp.engine.objectives import COUNT, OVERLAP, QUALITY, SIZE, count_claims, overlap, size
from ocgp.engine.pareto import crowding, find_alike, pareto_rank, take_lowest
from ocgp.engine.program import copy_program, same_effective
from ocgp.engine.regions import best_region
from ocgp.engine.settings import Reading, Settings
from ocgp.engine.state import Contest, State
from ocgp.engine.vectors import gather


@kernel
def first_slot(settings: Settings, archive: int) -> int:
    return settings.population_size + archive * settings.archive_size


@kernel
def enter_distinct(state: State, settings: Settings, archive: int) -> int:
    """List each distinct effective program once, by its shortest copy; the archive comes first.

    Clones would be each other's nearest neighbours, and so both be trimmed from the front.
    """
    programs = state.programs
    contest = state.contest
    entrants = contest.entrants
    by_key = contest.by_key
    n = 0
    n_archived = state.archives.size[archive]
    by_key[:] = -1
    for k in range(n_archived + settings.population_size):
        if k < n_archived:
            p = first_slot(settings, archive) + k
        else:
            p = k - n_archived
        place = slot(programs.key[p], len(by_key))
        while by_key[place] >= 0 and not same_effective(programs, p, entrants[by_key[place]]):
            place = (place + 1) % len(by_key)
        if by_key[place] < 0:
            by_key[place] = n
        original = by_key[place]
        if original == n or settings.reading.clones_compete:
            entrants[n] = p
            contest.original[n] = original
            n += 1
        elif programs.length[p] < programs.length[entrants[original]]:
            entrants[original] = p
    return n


@inlined
def fit_membership(
    state: State, targets: np.ndarray, outliers: np.ndarray, reading: Reading, fit: np.void
) -> None:
    """Steps 4(c)ii and iii, from a program's outputs."""
    if reading.global_threshold:
        band = above_zero(targets, outliers)
        fit["competes"] = band.hits > 0
        fit["region_low"] = band.low
        fit["region_high"] = band.high
    else:
        region, _ = best_region(state.axis, targets, outliers, reading.keep_tied_targets)
        values = state.axis.targets[region.start : region.stop]
        band = NOTHING
        fit["competes"] = len(values) > 0
        if fit["competes"]:
            mean = region.mean
            variance = region.variance
            fit["mean"] = mean
            fit["deviation"] = np.sqrt(variance)
            fit["region_low"] = values[0]
            fit["region_high"] = values[-1]
            fit["competes"] = variance > 0 or not reading.flat_is_dropped
            deviation = fit["deviation"]
            near = state.axis.gathered
            low, high = band_ends(mean, state.widths[-1] * deviation)
            near = near[: gather(outliers, low, high, near)]
            band = knee(targets, near, len(outliers), mean, deviation, state.widths, reading)
    fit["low"] = band.low
    fit["high"] = band.high
    fit["false_positives"] = band.false_positives


@inlined
def fit_entrants(
    state: State, n: int, block: int, n_targets: int, n_rows: int, reading: Reading
) -> None:
    """Steps 4(c)i to iii: each entrant's band, and the targets that it accepts."""
    contest = state.contest
    programs = state.programs
    memo = state.block_memo
    for k in range(n):  # All at once, so that the waits for memory overlap.
        if contest.original[k] == k:
            contest.known[k] = recall(memo, programs, contest.entrants[k], block, contest.fits[k:])
    for k in range(n):
        if contest.original[k] < k:
            contest.fits[k] = contest.fits[contest.original[k]]
            continue
        p = contest.entrants[k]
        fit = contest.fits[k]
        known = contest.known[k]
        n_needed = n_targets if known else n_rows
        out = state.block.memory[run(state.block, programs, p, n_needed)]
        if not known:
            fit_membership(state, out[:n_targets], out[n_targets:n_rows], reading, fit)
            remember(memo, programs, p, block, fit)
        mark(out, n_targets, fit["low"], fit["high"], contest.accepts[k])
        if reading.region_count:
            mark(out, n_targets, fit["region_low"], fit["region_high"], contest.claims[k])


@kernel
def assess_on_block(
    state: State, settings: Settings, archive: int, n_distinct: int, n_targets: int
) -> int:
    """Step 4(c)iv. Return the number of entrants; a program without a region is none."""
    contest = state.contest
    reading = settings.reading
    n_archived = state.archives.size[archive]
    covered = contest.covered
    for i in range(n_targets):
        covered[i] = contest.elsewhere[i]
    for k in range(n_archived):  # They were entered first.
        for i in range(n_targets):
            covered[i] += contest.accepts[contest.original[k], i]

    n = 0
    for k in range(n_distinct):
        p = contest.entrants[k]
        fit = contest.fits[k]
        original = contest.original[k]
        if fit["competes"]:
            accepts = contest.accepts[original]
            claims = contest.claims[original] if reading.region_count else accepts
            shared, count = count_claims(claims, accepts, k < n_archived, covered, n_targets)
            contest.overlap[n] = shared
            contest.objectives[OVERLAP, n] = overlap(shared, count, reading)
            contest.objectives[COUNT, n] = -count
            contest.objectives[QUALITY, n] = fit["false_positives"]
            contest.objectives[SIZE, n] = size(state.programs, p, reading)
            contest.entrants[n] = p
            contest.fits[n] = fit
            n += 1
    return n


@kernel
def rank_entrants(contest: Contest, n: int) -> None:
    """Step 4(d)."""
    find_alike(contest.objectives, n, contest.by_key, contest.alike)
    pareto_rank(contest.objectives, contest.alike[:n], contest.rank)


@kernel
def update_archive(
    state: State, settings: Settings, archive: int, n: int, n_targets: int, n_outliers: int
) -> None:
    """Steps 4(e) and (f): the Pareto front, filled up by rank or trimmed by crowding."""
    contest = state.contest
    objectives = state.contest.objectives
    priority = state.contest.priority
    n_front = 0
    for k in range(n):
        priority[k] = contest.rank[k]
        n_front += contest.rank[k] == 0
    if settings.reading.single_objective:  # FPR minus DR
        for k in range(n):
            priority[k] = objectives[QUALITY, k] / n_outliers + objectives[COUNT, k] / n_targets
    elif n_front > settings.archive_size:
        scaled = not settings.reading.unscaled_crowding
        crowding(objectives, contest.alike[:n], contest.rank, contest.front, priority, scaled)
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
def cover_for_tournaments(
    state: State, settings: Settings, archive: int, covered: np.ndarray
) -> None:
    """Note which targets are classified already: by their own archive, or by any."""
    elsewhere = state.contest.elsewhere[: len(covered)]
    elsewhere[:] = 0
    if settings.reading.overlap_across_archives:
        for other in range(settings.n_archives):
            if other != archive:
                add_votes(state, settings, other, elsewhere)
    for i in range(len(covered)):
        state.contest.covered[i] = covered[i] + elsewhere[i]


@kernel
def partition_errors(
    state: State, settings: Settings, archive: int, covered: np.ndarray, n_rows: int
) -> tuple[float, float]:
    """Equation 6, for the new archive. Also notes which targets it covers."""
    votes = state.contest.votes[:n_rows]
    n_targets = len(covered)
    votes[:] = 0
    add_votes(state, settings, archive, votes)
    missed = 0
    accepted = 0
    for i in range(n_targets):
        covered[i] = votes[i]
        missed += votes[i] == 0
    for vote in votes[n_targets:]:
        accepted += vote > 0
    return missed / n_targets, accepted / (n_rows - n_targets)
