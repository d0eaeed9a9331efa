"""Figure 1, step by step. Step 1 is `ocgp.outliers` and step 5 `ocgp.gp.post_processing`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import entry, kernel, uninterrupted
from ocgp.engine.archive import (
    assess_on_block,
    cover_for_tournaments,
    enter_distinct,
    first_slot,
    fit_entrants,
    partition_errors,
    rank_entrants,
    update_archive,
)
from ocgp.engine.course import COURSE, note_archives, note_entrants, take_means
from ocgp.engine.interpreter import Machine
from ocgp.engine.memo import forget
from ocgp.engine.sampling import History, select
from ocgp.engine.settings import Settings
from ocgp.engine.state import Partitions, State, new_state
from ocgp.engine.tournament import tournament
from ocgp.engine.variation import randomise

ROWS_PER_CALL = 16_000_000  # Python regains control this often, so that Ctrl-C works.
NO_COURSE = np.zeros(0, COURSE)


class Archived(NamedTuple):
    """A program as evolution leaves it."""

    code: tuple[int, ...]  # its effective instructions
    mean: float
    deviation: float
    written: int  # a number that it shares with those whose code as written is the same


@kernel
def load_partition(partitions: Partitions, index: int, memory: np.ndarray, offset: int) -> int:
    """Copy a partition into a machine's memory. Return its number of rows."""
    start = partitions.bounds[index]
    stop = partitions.bounds[index + 1]
    for feature in range(len(partitions.columns)):
        source = partitions.columns[feature][start:stop]
        dest = memory[feature][offset:]
        for i in range(len(source)):
            dest[i] = source[i]
    return stop - start


@kernel
def load_sample(block: Machine, sampled: np.ndarray, memory: np.ndarray, n_targets: int) -> None:
    """Copy some of the block's outliers into a machine's memory, after the targets."""
    for feature in range(block.n_features):
        source = block.memory[feature][n_targets:]
        dest = memory[feature][n_targets:]
        for j in range(len(sampled)):
            dest[j] = source[np.uint64(sampled[j])]


@entry
def run_blocks(
    rng: np.random.Generator,
    state: State,
    settings: Settings,
    start: int,
    stop: int,
    course: np.ndarray,
) -> None:
    """Steps 3 and 4. One function, since numba optimises a kernel again in each of its callers."""
    targets = state.targets
    outliers = state.outliers
    reading = settings.reading
    block = state.block.memory
    subset = state.subset.memory
    pick = state.contest.chosen[:1]
    if start == 0:  # Step 3
        for p in range(settings.population_size):
            randomise(rng, state.programs, p, settings, state.block.n_features)

    for k in range(start, stop):  # Step 4
        # (a) Level 1: a target partition and an outlier partition make the block. Their
        # ages (g) change here too.
        select(rng, targets.history, state.wheels, pick, reading)
        t = pick[0]
        select(rng, outliers.history, state.wheels, pick, reading)
        o = pick[0]
        n_targets = load_partition(targets, t, block, 0)
        n_outliers = load_partition(outliers, o, block, n_targets)
        covered = state.archives.covered[targets.bounds[t] : targets.bounds[t + 1]]
        cover_for_tournaments(state, settings, t, covered)
        rows = slice(outliers.bounds[o], outliers.bounds[o + 1])
        exemplars = History(state.exemplars.difficulty[rows], state.exemplars.age[rows])

        # (h) The more errors these partitions last had, the more subsets they get.
        error = (targets.history.difficulty[t] + outliers.history.difficulty[o]) / 2
        if reading.all_subsets:
            error = 1.0
        n_subsets = max(1, int(np.ceil(settings.max_subsets * error)))

        # (b) Level 2: all the targets, filled up with outliers: at least half a subset of them.
        load_partition(targets, t, subset, 0)
        n_sampled = max(settings.subset_size - n_targets, settings.subset_size // 2)
        if reading.extra_outliers:
            n_sampled = settings.subset_size
        sampled = state.sampled[: min(n_sampled, n_outliers)]
        for _ in range(n_subsets):
            select(rng, exemplars, state.wheels, sampled, reading)
            load_sample(state.block, sampled, subset, n_targets)
            forget(state.subset_memo)
            for _ in range(settings.n_tournaments):
                tournament(rng, state, settings, n_targets, exemplars.difficulty, sampled)

        n_rows = n_targets + n_outliers
        number = 1 + o * settings.n_archives + t  # of this pair of partitions
        n_distinct = enter_distinct(state, settings, t)  # (c)
        fit_entrants(state, n_distinct, number, n_targets, n_rows, reading)
        n_entrants = assess_on_block(state, settings, t, n_distinct, n_targets)
        rank_entrants(state.contest, n_entrants)  # (d)
        if len(course):
            note_entrants(course[k], state, n_entrants)
        update_archive(state, settings, t, n_entrants, n_targets, n_outliers)  # (e), (f)
        errors = partition_errors(state, settings, t, covered, n_rows)  # (g)
        targets.history.difficulty[t], outliers.history.difficulty[o] = errors
        if len(course):
            note_archives(course[k], state, t, o)


def evolve(
    rng: np.random.Generator,
    targets: np.ndarray,
    outliers: np.ndarray,
    settings: Settings,
    n_blocks: int,
    on_progress: Callable[[int], object] = lambda n_done: None,
    course: np.ndarray = NO_COURSE,
) -> list[Archived]:
    """Steps 2 to 4. Return the archived programs, and fill `course` if it has a row per block."""
    state = new_state(rng, targets, outliers, settings)  # Step 2
    n_tournaments = settings.max_subsets * settings.n_tournaments
    rows_per_block = state.block.memory.shape[1] * (settings.population_size + targets.shape[1])
    rows_per_block += 4 * n_tournaments * state.subset.memory.shape[1]
    stride = max(1, ROWS_PER_CALL // rows_per_block)
    for start in range(0, n_blocks, stride):
        stop = min(start + stride, n_blocks)
        uninterrupted(run_blocks, rng, state, settings, start, stop, course)
        on_progress(stop - start)
    take_means(course)
    return archived_programs(state, settings)


def archived_programs(state: State, settings: Settings) -> list[Archived]:
    programs = state.programs
    archived = []
    numbers: dict[bytes, int] = {}
    for archive, size in enumerate(state.archives.size):
        for k, fit in enumerate(state.archives.fits[archive, :size]):
            p = first_slot(settings, archive) + k
            code = tuple(programs.effective[p, : programs.effective_length[p]].tolist())
            written = programs.code[p, : programs.length[p]].tobytes()
            number = numbers.setdefault(written, len(numbers))
            archived.append(Archived(code, float(fit["mean"]), float(fit["deviation"]), number))
    return archived
