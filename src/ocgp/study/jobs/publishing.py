"""Copy a run's tables to where they are published."""

import gzip
from collections.abc import Iterable
from pathlib import Path

PACKED = ("shapes", "program_axis")  # The points of two figures, too many to commit as text.


def table_name(path: str | Path) -> str:
    """NAME for tables/NAME.csv, and READING/NAME for readings/READING/tables/NAME.csv."""
    match Path(path).with_suffix("").parts:
        case (*_, "readings", reading, "tables", name):
            return f"{reading}/{name}"
    return Path(path).stem


def publish_tables(paths: Iterable[str], folder: Path) -> None:
    for path in paths:
        name, content = table_name(path), Path(path).read_bytes()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in PACKED:
            (folder / f"{name}.csv.gz").write_bytes(gzip.compress(content, mtime=0))
        else:
            (folder / f"{name}.csv").write_bytes(content)
