"""The results folder: what the study writes there, and that it writes over nothing else."""

import re
from collections.abc import Container
from pathlib import Path

from ocgp.errors import InputError
from ocgp.study.jobs.stamp import MARK

# What the study writes, beside a folder for each data set.
WRITTEN = re.compile(
    r"config\.yaml|(versions|commit|checksums)\.txt|(report|supplement|replication)\.(html|md|ipynb)"
    r"|tables|figures|logs|readings|multiverse|adbench|wrong_cells"
)


def holds_data(path: Path) -> bool:
    """Snakemake makes a job's folders before the job can leave its mark."""
    return path.is_file() or any(inner.is_file() for inner in path.rglob("*"))


def check_ours(results: Path, datasets: Container[str]) -> None:
    """Refuse a folder that the study did not make, if the study would write over a part of it."""
    if (results / MARK).exists():
        return
    wanted = [
        p for p in sorted(results.glob("*")) if WRITTEN.fullmatch(p.name) or p.name in datasets
    ]
    taken = [str(path) for path in wanted if holds_data(path)]
    if taken:
        raise InputError(
            f"The study would write over {', '.join(taken)}, which it did not make. Move that "
            "away, or choose another folder with --config 'pathvars={results: NAME}'."
        )
