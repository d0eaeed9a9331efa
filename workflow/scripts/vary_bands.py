"""Rescore the stored runs with other bands, and in pools. Nothing is fitted again."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ocgp.engine import vote
from ocgp.gp.parameters import switches
from ocgp.gp.post_processing import fence_around
from ocgp.study.data.splits import Split, stream
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.judging.bootstrap import bounds, row_weights
from ocgp.study.judging.outcomes import by_interval
from ocgp.study.judging.pools import over_rows, over_seeds, pooled
from ocgp.study.judging.stored import Stored, read_stored
from ocgp.study.replication.baselines import SVMs
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.rivals import REJECTED

SHARES = [0.1, 0.3, 0.5, 0.7, 0.9, 1.0]  # of the training targets, in a central band
WIDE = "0.9"  # the central band that `both` adds to a program's own
POOL_SIZES = [1, 2, 5, 10, 25]  # and all of a split's runs
SVM = "ocsvm"


class Way(NamedTuple):
    """A way to score the runs."""

    band: str  # `own`, a share, or `both`
    runs: int
    evolved: bool


def central_bands(outputs: np.ndarray, share: float) -> np.ndarray:
    """For each line of outputs, the ends of its middle `share`."""
    ordered = np.sort(outputs, axis=1)
    n_outside = int(ordered.shape[1] * round(1 - share, 9) / 2)
    return ordered[:, [n_outside, -1 - n_outside]]


def votes_by_band(
    programs: list, own_votes: np.ndarray, split: Split, gp: dict[str, Any]
) -> dict[str, np.ndarray]:
    """Each run's votes on the held-out rows, under each band. `gp` has the runs' parameters."""
    n_registers = gp["n_registers"]
    quotient = switches(gp["reading"]).quotient()
    fence = fence_around(split.targets)
    rows = split.held_out
    found = defaultdict(list)
    for codes in programs:
        outputs = vote.outputs(codes, n_registers, split.targets, quotient)
        for share in SHARES:
            bands = central_bands(outputs, share)
            found[str(share)].append(
                vote.count_votes(codes, n_registers, bands, fence, rows, quotient)
            )
    central = {band: np.array(votes) for band, votes in found.items()}
    return {"own": own_votes, **central, "both": own_votes + central[WIDE]}


def aurocs_on_split(
    one: Stored, unevolved: pd.DataFrame, reading: Assumptions, gp: dict, weights: np.ndarray
) -> Iterator[tuple[Way | str, np.ndarray]]:
    """The AUROC of each way, and of the one-class SVM, in each draw of the rows and seeds."""
    problem = Problem(one.split, one.split.targets[:0])
    scaled = problem.scaled(reading["scaling"]).split
    labels = one.split.labels
    n_runs = len(one.votes)
    sizes = [*(size for size in POOL_SIZES if size < n_runs), n_runs]
    by_evolution = {
        True: (one.programs, one.votes),
        False: (list(map(list, unevolved["programs"])), np.stack(unevolved["votes"])),
    }
    for evolved, (programs, own_votes) in by_evolution.items():
        by_band = votes_by_band(programs, own_votes, scaled, reading.parameters(gp))
        for band, votes in by_band.items():
            for size in sizes:
                rng = stream("pools", one.number, evolved)  # Every way draws the same seeds.
                rows = over_rows(pooled(votes, size), labels, weights)
                yield Way(band, size, evolved), rows + over_seeds(votes, size, labels, rng)
    svms = SVMs.under(reading, problem)
    scores = svms.fit(SVM, REJECTED, k=1).decision_function(svms.problem.split.held_out)
    yield SVM, over_rows(scores[None], labels, weights)


def aurocs(
    stored: list[Stored], unevolved: pd.DataFrame, reading: Assumptions, gp: dict[str, Any]
) -> dict[Way | str, np.ndarray]:
    """The same, as means over one data set's splits."""
    rows, weights = row_weights(one.scored()[0] for one in stored)
    found = defaultdict(list)
    for one in stored:
        own_weights = weights[rows.searchsorted(one.split.rows)]
        own_unevolved = unevolved[unevolved["split"] == one.number]
        for way, drawn in aurocs_on_split(one, own_unevolved, reading, gp, own_weights):
            found[way].append(drawn)
    return {way: np.nanmean(by_split, axis=0) for way, by_split in found.items()}


def comparisons(way: Way) -> dict[str, Way | str]:
    """What a way is compared with. Each of the first three differs from it in one thing."""
    others = {
        "own_band": way._replace(band="own"),
        "one_run": way._replace(runs=1),
        "unevolved": way._replace(evolved=False),
        SVM: SVM,
    }
    return {name: other for name, other in others.items() if other != way}


def tabulate(found: dict[Way | str, np.ndarray], key: dict[str, str]) -> tuple[list, list]:
    levels = []
    changes = []
    for way, drawn in found.items():
        if not isinstance(way, Way):
            continue
        row = key | way._asdict()
        auroc, low, high = bounds(drawn)
        levels.append(row | {"auroc": auroc, "low": low, "high": high})
        for against, other in comparisons(way).items():
            mean, low, high = np.round(bounds(drawn - found[other]), 5)
            change = {"mean": mean, "low": low, "high": high, "outcome": by_interval(low, high)}
            changes.append(row | {"against": against} | change)
    return levels, changes


def tables(
    stored: list[Stored], unevolved: pd.DataFrame, settings: dict
) -> dict[str, pd.DataFrame]:
    bands = []
    band_changes = []
    for (name, dataset), runs in unevolved.groupby(["reading", "dataset"], sort=False):
        own = [one for one in stored if (one.reading, one.dataset) == (name, dataset)]
        reading = Assumptions(settings["readings"][name])
        found = aurocs(own, runs, reading, settings["gp"][dataset])
        levels, changes = tabulate(found, {"reading": name, "dataset": dataset})
        bands += levels
        band_changes += changes
    return {"bands": pd.DataFrame(bands).round(5), "band_changes": pd.DataFrame(band_changes)}


if __name__ == "__main__":
    with logged(snakemake):
        files = snakemake.input
        stored = read_stored(files.splits, files.votes, files.runs)
        unevolved = pd.concat(map(pd.read_parquet, files.unevolved))
        write_tables(tables(stored, unevolved, snakemake.params.settings), snakemake.output)
