"""Everything a run holds in memory, allocated once before the first block."""

from typing import NamedTuple

import numpy as np

from ocgp.engine.axis import Axis, new_axis
from ocgp.engine.interpreter import Machine, new_machine, padded
from ocgp.engine.membership import FIT, cutoff_widths
from ocgp.engine.memo import new_memo
from ocgp.engine.objectives import N_OBJECTIVES
from ocgp.engine.program import Programs, new_programs
from ocgp.engine.sampling import History, Wheels, new_history, new_wheels
from ocgp.engine.settings import Settings
from ocgp.engine.variation import PLATEAU

TOURNAMENT_SIZE = 4
# A program on a subset: the ends of its region, the far ends of its neighbours, and its QUALITY.
CLAIM = np.dtype([(name, "f4") for name in ("low", "high", "under", "over", "quality")])


class Partitions(NamedTuple):
    """Level 0: one class of exemplars in partitions. Their difficulty is their error rate."""

    columns: np.ndarray
    bounds: np.ndarray
    history: History


class Archives(NamedTuple):
    """An archive for each target partition. The programs follow the population in `programs`."""

    size: np.ndarray
    fits: np.ndarray
    covered: np.ndarray  # for each target, how many programs of its archive accept it


class Contest(NamedTuple):
    """Scratch space for the programs that compete in a tournament or on a block."""

    entrants: np.ndarray  # rows of `programs`
    original: np.ndarray  # for each, the first entrant with its effective code
    by_key: np.ndarray  # a hash table of entrants
    alike: np.ndarray  # for each, an earlier entrant with the same objectives, or itself
    objectives: np.ndarray
    overlap: np.ndarray  # as a number of targets
    rank: np.ndarray
    fits: np.ndarray
    regions: np.ndarray  # in a tournament
    known: np.ndarray  # whether the memo gave the fit
    accepts: np.ndarray  # the targets that each entrant claims
    borders: np.ndarray  # the rows in and next to each tournament entrant's region
    bordering: np.ndarray  # the outliers among those, for one entrant
    claims: np.ndarray  # those that count for it on a block
    elsewhere: np.ndarray  # for each target, the votes of the other archives, if they count
    covered: np.ndarray  # for each target, the votes that make a claim to it an overlap
    votes: np.ndarray
    priority: np.ndarray
    front: np.ndarray
    chosen: np.ndarray


class State(NamedTuple):
    programs: Programs
    archives: Archives
    targets: Partitions
    outliers: Partitions
    exemplars: History  # of the outliers; targets are never sampled
    plateau: np.ndarray
    widths: np.ndarray
    block: Machine
    subset: Machine
    sampled: np.ndarray  # the outliers of the subset
    axis: Axis
    wheels: Wheels
    contest: Contest
    block_memo: np.ndarray
    subset_memo: np.ndarray


def partition(
    rng: np.random.Generator, X: np.ndarray, n_partitions: int, shuffle: bool = True
) -> Partitions:
    """Figure 1, step 2: shuffle the rows and cut them into near-equal partitions."""
    order = rng.permutation(len(X)) if shuffle else np.arange(len(X))
    columns = np.ascontiguousarray(X.T, np.float32).take(order, axis=1)
    bounds = np.arange(n_partitions + 1) * len(X) // n_partitions
    return Partitions(columns, bounds, new_history(n_partitions))


def new_state(
    rng: np.random.Generator, targets: np.ndarray, outliers: np.ndarray, settings: Settings
) -> State:
    s = settings
    n_features = targets.shape[1]
    quotient = settings.reading.quotient()
    n_partitions = -(-len(outliers) // s.outlier_partition_size)
    max_targets = -(-len(targets) // s.n_archives)
    max_outliers = -(-len(outliers) // n_partitions)
    # One archive more than needed: a new archive is gathered there.
    n_programs = s.population_size + (s.n_archives + 1) * s.archive_size
    n = s.population_size + s.archive_size
    return State(
        programs=new_programs(n_programs, s.max_pages * s.page_size, s.n_registers),
        archives=Archives(
            size=np.zeros(s.n_archives, np.int64),
            fits=np.zeros((s.n_archives, s.archive_size), FIT),
            covered=np.zeros(len(targets), np.int32),
        ),
        targets=partition(rng, targets, s.n_archives, not s.reading.ordered_partitions),
        outliers=partition(rng, outliers, n_partitions),
        exemplars=new_history(len(outliers)),
        plateau=np.array([(1, 0, 0, -1)], PLATEAU),
        widths=cutoff_widths(s.reading),
        block=new_machine(n_features, s.n_registers, max_targets + max_outliers, quotient),
        subset=new_machine(n_features, s.n_registers, max_targets + s.subset_size, quotient),
        sampled=np.zeros(s.subset_size, np.int64),
        axis=new_axis(max_targets, max(max_outliers, s.subset_size)),
        wheels=new_wheels(max(max_outliers, n_partitions, s.n_archives)),
        block_memo=new_memo(16, FIT),
        subset_memo=new_memo(6, CLAIM),
        contest=Contest(
            entrants=np.zeros(n, np.int64),
            original=np.zeros(n, np.int64),
            by_key=np.zeros(4 << int(n).bit_length(), np.int32),
            alike=np.zeros(n, np.int64),
            objectives=np.zeros((N_OBJECTIVES, padded(n)), np.float32),
            overlap=np.zeros(n, np.int64),
            rank=np.zeros(padded(n), np.int32),
            fits=np.zeros(n, FIT),
            regions=np.zeros(TOURNAMENT_SIZE, CLAIM),
            known=np.zeros(n, np.bool_),
            accepts=np.zeros((n, padded(max_targets)), np.int32),
            borders=np.zeros((TOURNAMENT_SIZE, padded(max_targets + s.subset_size)), np.int32),
            bordering=np.zeros(s.subset_size, np.uint64),
            claims=np.zeros((n, padded(max_targets)), np.int32),
            elsewhere=np.zeros(max_targets, np.int32),
            covered=np.zeros(padded(max_targets), np.int32),
            votes=np.zeros(max_targets + max_outliers, np.int32),
            priority=np.zeros(n, np.float32),
            front=np.zeros((N_OBJECTIVES + 1, padded(n + 1)), np.float32),
            chosen=np.zeros(max(s.archive_size, TOURNAMENT_SIZE), np.int64),
        ),
    )
