"""Read the results of single jobs, and gather them into the study's tables."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ocgp.study.data.relabelled import RELABELLED, relabel

PACKED = ("shapes", "program_axis", "programs")  # too long to publish as text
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


def place(path: str | Path) -> tuple[str, int]:
    """The data set and the split of a file DATASET/split-K/NAME."""
    folder = Path(path).parent
    return folder.parent.name, int(folder.name.removeprefix("split-"))


def gather(paths: Iterable[str]) -> pd.DataFrame:
    """One table from the same file of several splits, which starts with `dataset` and `split`."""
    tables = pd.concat({place(path): read(path) for path in paths}, names=["dataset", "split", ""])
    return tables.reset_index(["dataset", "split"]).reset_index(drop=True)


def operating_points(gp: Iterable[str], svms: Iterable[str]) -> pd.DataFrame:
    """Both kinds in one table, with those of a split together."""
    points = pd.concat([gather(gp), gather(svms)], ignore_index=True)[POINT_COLUMNS]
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


def published_name(path: str | Path) -> str:
    """NAME for tables/NAME.csv, and READING/NAME for readings/READING/tables/NAME.csv."""
    match Path(path).with_suffix("").parts:
        case (*_, "readings", reading, "tables", name):
            return f"{reading}/{name}"
    return Path(path).stem


def published_file(path: str | Path) -> str:
    """Where a table lies within a published page's folder."""
    name = f"tables/{published_name(path)}.csv"
    if Path(path).stem in PACKED:
        return f"{name}.gz"
    return name
