"""Does any method that rewards local density fail where the GP does? Two, from narrow to wide."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.neighbors import KernelDensity
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

from ocgp.study.data.splits import Split
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import place
from ocgp.study.judging.bootstrap import MEASURES, Scored, bounds, draws
from ocgp.study.judging.outcomes import by_interval
from ocgp.study.replication.baselines import on_grid
from ocgp.study.rivals import REJECTED

WIDTHS = [0.25, 0.5, 1, 2, 4, 8]  # of a Gaussian kernel, in the targets' standard deviations


class Kernel(NamedTuple):
    method: str
    width: float


def scores(split: Split) -> dict[Kernel, np.ndarray]:
    scaler = StandardScaler().fit(split.targets)
    targets = on_grid(scaler.transform(split.targets))
    rows = on_grid(scaler.transform(split.held_out))
    found = {}
    for width in WIDTHS:
        density = KernelDensity(bandwidth=width, leaf_size=len(targets))  # so that it is exact
        found[Kernel("kernel_density", width)] = density.fit(targets).score_samples(rows)
        svm = OneClassSVM(nu=REJECTED, gamma=1 / (2 * width**2))
        found[Kernel("ocsvm", width)] = svm.fit(targets).score_samples(rows)
    return found


def by_width(splits: dict[int, Split]) -> pd.DataFrame:
    """Each kernel's AUROC, and its `gain` over the same method at the narrowest width."""
    fits = defaultdict(list)
    for number, split in splits.items():
        for kernel, own in scores(split).items():
            fits[kernel].append(Scored(number, split.rows, split.labels, own))
    auroc = {kernel: own[MEASURES.index("auroc")] for kernel, own in draws(fits, []).items()}
    rows = []
    for kernel, drawn in auroc.items():
        gain, low, high = bounds(drawn - auroc[kernel._replace(width=WIDTHS[0])])
        rows.append((*kernel, *bounds(drawn), gain, low, high, by_interval(low, high)))
    columns = [
        "method",
        "width",
        "auroc",
        "low",
        "high",
        "gain",
        "gain_low",
        "gain_high",
        "outcome",
    ]
    return pd.DataFrame(rows, columns=columns)


def modal_share(rows: np.ndarray) -> float:
    """The share of the cells that hold their column's commonest value."""
    commonest = [np.unique(column, return_counts=True)[1].max() for column in rows.T]
    return np.mean(commonest) / len(rows)


def by_class(split: Split) -> pd.DataFrame:
    """How far each class piles up on a few values."""
    classes = {"targets": split.targets, "others": split.held_out[~split.labels]}
    return pd.DataFrame({"rows": classes.keys(), "modal_share": map(modal_share, classes.values())})


def joined(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(parts, names=["dataset"]).reset_index("dataset").round(5)


if __name__ == "__main__":
    with logged(snakemake):
        splits = defaultdict(dict)
        for path in snakemake.input.splits:
            dataset, number = place(path)
            splits[dataset][number] = Split.load(path)
        tables = {
            "widths": joined({name: by_width(own) for name, own in splits.items()}),
            "classes": joined({name: by_class(own[0]) for name, own in splits.items()}),
        }
        write_tables(tables, snakemake.output)
