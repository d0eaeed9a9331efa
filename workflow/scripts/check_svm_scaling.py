"""Table 5 as a test of the SVMs' scaling: the one-class SVM has no random part but its split."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.svm import OneClassSVM

from multiverse.design import SVM_SPLITS
from ocgp.study.data.splits import Split, make_split
from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import problem_tables, published
from ocgp.study.replication.baselines import on_grid
from ocgp.study.replication.problem import scaler
from ocgp.study.replication.readings import CHOICES

LEVEL = 0.01  # A scaling is refuted if the paper's count lies in so small a tail of its splits.


def best_count(split: Split, scaling: str, nus: list[float]) -> int:
    """The most test rows that some ν gets right."""
    factor, shift = scaler(split.targets, scaling)
    train, test = (on_grid(X * factor + shift) for X in (split.targets, split.test))
    decisions = (OneClassSVM(nu=nu, gamma="auto").fit(train).decision_function(test) for nu in nus)
    return max(int(((found >= 0) == split.is_target).sum()) for found in decisions)


def scalings_against_table_5(
    tables: dict[str, pd.DataFrame], paper: pd.DataFrame, seed: int, nus: list[float], n_splits: int
) -> pd.DataFrame:
    def rows() -> Iterator[dict[str, Any]]:
        settings = {"split_seed": seed, "max_targets": None}
        for name, table in tables.items():
            splits = [make_split(table, settings, SVM_SPLITS + n)[0] for n in range(n_splits)]
            published = round(paper.loc[name, "best_ocsvm"] * len(splits[0].test))
            for scaling in CHOICES["scaling"].levels:
                counts = np.array([best_count(split, scaling, nus) for split in splits])
                at_least = np.mean(counts >= published)
                at_most = np.mean(counts <= published)
                yield {
                    "dataset": name,
                    "scaling": scaling,
                    "splits": n_splits,
                    "published": published,
                    "low": counts.min(),
                    "median": np.median(counts),
                    "high": counts.max(),
                    "share_at_least": at_least,
                    "share_at_most": at_most,
                    "refuted": min(at_least, at_most) < LEVEL,
                }

    return pd.DataFrame(rows())


if __name__ == "__main__":
    with logged(snakemake):
        tables = problem_tables(snakemake.input.tables)
        paper = published(snakemake.input.paper)
        own = snakemake.params.settings
        found = scalings_against_table_5(
            tables, paper, own["split_seed"], own["nus"], own["splits"]
        )
        found.to_csv(snakemake.output[0], index=False)
