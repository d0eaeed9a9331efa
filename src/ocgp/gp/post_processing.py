"""Section 3.7, Figure 1's step 5: refit each cutoff, filter, remove duplicates, and vote."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ocgp.engine import vote
from ocgp.engine.axis import new_axis
from ocgp.engine.evolve import Archived
from ocgp.engine.membership import band_ends, cutoff_widths
from ocgp.engine.settings import Reading
from ocgp.gp.printing import Program, formula

FENCE_SPANS = 10  # A row this many training ranges beyond a feature's range gets no vote.


class Ensemble(NamedTuple):
    """Programs that vote, and the machine that they run on."""

    programs: Sequence[Program]
    n_registers: int
    reading: Reading

    def outputs(self, X: np.ndarray) -> np.ndarray:
        codes = [program.code for program in self.programs]
        return vote.outputs(codes, self.n_registers, X, self.reading.quotient())

    def bands(self) -> np.ndarray:
        return np.array([(p.low, p.high) for p in self.programs], np.float32).reshape(-1, 2)

    def half_widths(self) -> np.ndarray:
        """Each band's cutoff, in deviations from the mean; NaN for a program without spread."""
        widths = cutoff_widths(self.reading)
        found = np.full(len(self.programs), np.nan)
        for k, p in enumerate(self.programs):
            if p.deviation > 0:  # The band's own ends are rounded, and so cannot tell.
                fitting = (
                    w for w in widths if band_ends(p.mean, w * p.deviation) == (p.low, p.high)
                )
                found[k] = next(fitting, np.nan)
        return found

    def accepts(self, X: np.ndarray) -> np.ndarray:
        """Each program's vote on each row, with a line for each program. No fence applies."""
        outputs = self.outputs(X)
        low, high = self.bands().T[:, :, None]
        return (low <= outputs) & (outputs <= high)

    def votes(self, X: np.ndarray, fence: np.ndarray | tuple[()] = ()) -> np.ndarray:
        codes = [program.code for program in self.programs]
        quotient = self.reading.quotient()
        return vote.count_votes(codes, self.n_registers, self.bands(), fence, X, quotient)


def refit_cutoffs(
    archived: Sequence[Archived],
    targets: np.ndarray,
    outliers: np.ndarray,
    n_registers: int,
    reading: Reading,
    names: Sequence[str],
) -> list[Program]:
    """Each archived program with its best cutoff over the whole training data."""
    codes = [p.code for p in archived]
    widths = cutoff_widths(reading)
    programs = []
    outputs = (vote.outputs(codes, n_registers, X, reading.quotient()) for X in (targets, outliers))
    for (code, mean, deviation, written), hit, false in zip(archived, *outputs, strict=True):
        if reading.refit_gaussian and not reading.global_threshold:
            axis = new_axis(len(hit), len(false))
            region = vote.find_region(axis, hit, false, reading.keep_tied_targets)
            if region.stop:  # Without a region, the block's Gaussian stays.
                mean = region.mean
                deviation = math.sqrt(region.variance)
        band = vote.refit_cutoff(hit, false, mean, deviation, widths, reading)
        fit = mean, deviation, float(band.low), float(band.high)
        rates = band.hits / len(targets), band.false_positives / len(outliers)
        text = formula(code, n_registers, names, reading.quotient())
        programs.append(Program(text, *fit, *rates, code, written))
    return programs


def participants(archive: Sequence[Program], max_fpr: float, reading: Reading) -> list[Program]:
    """The programs that pass the FPR filter. Of duplicates, the one with the best knee stays."""
    kept: dict[object, Program] = {}
    for program in sorted(archive, key=lambda program: program.fpr - program.dr):
        if program.fpr <= max_fpr and (program.deviation > 0 or not reading.flat_is_removed):
            code = program.written if reading.written_duplicates else program.code
            band = (program.low, program.high) if reading.band_duplicates else None
            kept.setdefault((code, band), program)
    return list(kept.values())


def fence_around(targets: np.ndarray) -> np.ndarray:
    """For each feature, the values outside which a row gets no vote. The paper has no fence."""
    reach = FENCE_SPANS * np.ptp(targets, axis=0)
    return np.array([targets.min(axis=0) - reach, targets.max(axis=0) + reach], np.float32).T


def votes_required(on_targets: np.ndarray, on_outliers: np.ndarray) -> int:
    """The fewest votes that give the largest DR minus FPR.

    Count them without the fence: it can stop nearly all artificial outliers, and hardly a real row.
    """
    most = max(on_targets.max(), on_outliers.max())
    missed, stopped = (
        np.bincount(votes, minlength=most + 1).cumsum() / len(votes)
        for votes in (on_targets, on_outliers)
    )
    return int((stopped - missed).argmax()) + 1
