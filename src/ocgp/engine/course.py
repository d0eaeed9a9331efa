"""The course of a run: what happened on each block. Nothing in evolution reads it."""

import numpy as np

from ocgp.compiling.jit import kernel
from ocgp.engine.objectives import COUNT, QUALITY
from ocgp.engine.state import State

COUNTED = (
    "archive",  # the block's target partition
    "targets",  # in that partition
    "entrants",
    "front",  # entrants on the Pareto front
)
OF_ARCHIVES = (  # after the block
    "coverage",  # the share of all targets that their own partition's archive accepts
    "target_error",  # Equation 6
    "outlier_error",
)
MEANS = (  # over the entrants
    "count",
    "overlap",  # a number of targets, whatever the reading makes of it
    "overlap_equals_count",
    "count_is_zero",
    "false_positives",
    "length",
    "effective_length",
)
COURSE = np.dtype(
    [(name, "i8" if name in COUNTED else "f8") for name in COUNTED + OF_ARCHIVES + MEANS]
)


@kernel
def note_entrants(row: np.void, state: State, n: int) -> None:
    """Call it before the archive is replaced, while the entrants are still in their places."""
    contest = state.contest
    programs = state.programs
    row["entrants"] = n
    for k in range(n):
        count = -contest.objectives[COUNT, k]
        row["front"] += contest.rank[k] == 0
        row["count"] += count
        row["overlap"] += contest.overlap[k]
        row["overlap_equals_count"] += contest.overlap[k] == count
        row["count_is_zero"] += count == 0
        row["false_positives"] += contest.objectives[QUALITY, k]
        row["length"] += programs.length[contest.entrants[k]]
        row["effective_length"] += programs.effective_length[contest.entrants[k]]


@kernel
def note_archives(row: np.void, state: State, t: int, o: int) -> None:
    row["archive"] = t
    row["targets"] = state.targets.bounds[t + 1] - state.targets.bounds[t]
    row["target_error"] = state.targets.history.difficulty[t]
    row["outlier_error"] = state.outliers.history.difficulty[o]
    covered = 0
    for votes in state.archives.covered:
        covered += votes > 0
    row["coverage"] = covered / len(state.archives.covered)


@np.errstate(invalid="ignore")
def take_means(course: np.ndarray) -> None:
    """Turn the sums into means; NaN on a block without an entrant."""
    for name in MEANS:
        course[name] /= course["entrants"]
