"""One short run of the paper's GP, and the bands in which its programs vote."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ocgp.engine import vote
from ocgp.engine.axis import LARGEST
from ocgp.engine.evolve import evolve
from ocgp.engine.membership import WIDTHS
from ocgp.engine.settings import Settings

# Table 2, but for programs of at most 16 instructions, which pool better than long ones.
N_REGISTERS = 2
SETTINGS = Settings(max_pages=2, n_registers=N_REGISTERS)
N_OUTLIERS = 1000
OUTLIER_DEVIATION = 1.5  # in each column, where the targets have 1
TAIL = 0.02  # the share of targets on either side of the central band
N_BANDS = 4
OWN, CENTRAL, FULL, DOUBLE = range(N_BANDS)


class Voters(NamedTuple):
    """Programs, each with a vote for every one of its bands that holds its output."""

    codes: list[tuple[int, ...]]
    bands: np.ndarray  # by program, then by band: the two ends

    @classmethod
    def pooled(cls, runs: Sequence[Self]) -> Self:
        codes = [code for run in runs for code in run.codes]
        return cls(codes, np.concatenate([run.bands for run in runs]))

    def n_votes(self) -> int:
        """The most that a row can get."""
        return N_BANDS * len(self.codes)

    def votes(self, X: np.ndarray) -> np.ndarray:
        return vote.count_votes(self.codes, N_REGISTERS, self.bands, (), X)

    def outputs(self, X: np.ndarray) -> np.ndarray:
        return vote.outputs(self.codes, N_REGISTERS, X)


def wide_bands(outputs: np.ndarray) -> np.ndarray:
    """The central, the full and the double band, from a line of outputs for each program."""
    ordered = np.sort(np.nan_to_num(outputs), axis=1).astype(np.float64)
    n_tail = int(TAIL * ordered.shape[1])
    central = ordered[:, [n_tail, -1 - n_tail]]
    full = ordered[:, [0, -1]]
    half = (ordered[:, [-1]] - ordered[:, [0]]) / 2
    double = np.clip(full + half * [-1, 1], -LARGEST, LARGEST)
    return np.stack([central, full, double], axis=1)


def short_run(
    rng: np.random.Generator, targets: np.ndarray, n_blocks: int, evolves: bool
) -> Voters:
    """The distinct programs that a run on these standardised targets leaves in its archives."""
    settings = SETTINGS
    if not evolves:
        settings = settings._replace(n_tournaments=0)
    draws = rng.standard_normal((N_OUTLIERS, targets.shape[1]))
    outliers = (OUTLIER_DEVIATION * draws).astype(np.float32)
    archived = evolve(rng, targets, outliers, settings, n_blocks)
    distinct = {program.code: program for program in archived}

    voters = Voters(list(distinct), np.zeros((len(distinct), N_BANDS, 2), np.float32))
    on_targets = voters.outputs(targets)
    on_outliers = voters.outputs(outliers)
    for p, program in enumerate(distinct.values()):
        own = vote.refit_cutoff(
            on_targets[p], on_outliers[p], program.mean, program.deviation, WIDTHS, settings.reading
        )
        voters.bands[p, OWN] = own.low, own.high
    voters.bands[:, CENTRAL:] = wide_bands(on_targets)
    return voters
