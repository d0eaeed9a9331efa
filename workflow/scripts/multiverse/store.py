"""A replica's results as a folder of tables, and many such folders as one set of tables."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ocgp.study.replication.readings import Assumptions


def save(folder: Path, name: str, ways: list[Assumptions], tables: dict[str, pd.DataFrame]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    readings = [{"way": way, "name": name, **r.choices} for way, r in enumerate(ways)]
    for kind, table in (tables | {"readings": pd.DataFrame(readings)}).items():
        table.drop(columns="seconds", errors="ignore").to_parquet(folder / f"{kind}.parquet")


def load(folders: Iterable[str]) -> dict[str, pd.DataFrame]:
    """In each table `split` numbers the readings, so that claims take each for a case."""
    parts = defaultdict(list)
    first = 0
    for replica, folder in enumerate(map(Path, folders)):
        for path in sorted(folder.glob("*.parquet")):
            table = pd.read_parquet(path)
            parts[path.stem].append(table.assign(replica=replica, split=first + table["way"]))
        first += len(parts["readings"][-1])
    return {kind: pd.concat(frames, ignore_index=True) for kind, frames in parts.items()}
