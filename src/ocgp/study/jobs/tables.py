"""Gather the results of single jobs into the study's tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from ocgp.study.data.relabelled import relabel
from ocgp.study.names import RELABELLED

POINT_COLUMNS = ["dataset", "split", "method", "seed", "setting", "dr", "fpr", "accuracy", "status"]


def read(path: str | Path) -> pd.DataFrame:
    """A result table, exactly as it was written."""
    return pd.read_csv(
        path,
        dtype={"dataset": "str", "variant": "str", "formula": "str", "seed": "Int64"},
        keep_default_na=False,
        na_values=[""],
    )


def concatenate(paths: Iterable[str]) -> pd.DataFrame:
    return pd.concat(map(read, paths), ignore_index=True)


def gather(paths: Iterable[str], keys: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """One table, which starts with the columns of each file's key."""
    parts = (
        pd.concat([pd.DataFrame(key, table.index), table], axis=1)
        for table, key in zip(map(read, paths), keys, strict=True)
    )
    return pd.concat(parts, ignore_index=True)


def operating_points(gp: pd.DataFrame, svms: pd.DataFrame) -> pd.DataFrame:
    """Both kinds in one table, with those of a split together."""
    points = pd.concat([gp, svms], ignore_index=True).reindex(columns=POINT_COLUMNS)
    order = points.groupby(["dataset", "split"], sort=False).ngroup().argsort(kind="stable")
    return points.iloc[order].reset_index(drop=True)


def published(path: str | Path) -> pd.DataFrame:
    """The paper's figures: a row for each data set, a column for each quantity."""
    return pd.read_csv(path).pivot(index="dataset", columns="quantity", values="value")


def problem_tables(paths: Iterable[str], problems: Iterable[str] = ()) -> dict[str, pd.DataFrame]:
    """Each DATASET/table.parquet by its name, and those of the problems that relabel one."""
    tables = {Path(path).parent.name: pd.read_parquet(path) for path in paths}
    relabelled = (name for name in problems if RELABELLED.get(name) in tables)
    return tables | {name: relabel(tables[RELABELLED[name]], name) for name in relabelled}
