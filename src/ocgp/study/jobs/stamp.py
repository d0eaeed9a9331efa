"""Snakemake's notes in .snakemake/ lie apart from the results, and may be about other ones.

So each run leaves the same mark in both places. Where they differ, the stamp is renewed, and with
it every result.
"""

import re
from collections.abc import Container
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from ocgp.errors import InputError

STAMP, NOTES = ".made-under", Path(".snakemake")
# What the study writes into its folder, beside a folder for each data set.
WRITTEN = re.compile(
    r"config\.yaml|(versions|commit)\.txt|(report|supplement|replication)\.(html|md|ipynb)"
    r"|tables|figures|logs|readings|multiverse|adbench|wrong_cells"
)


def marks(results: Path, notes: Path) -> tuple[Path, Path]:
    return results / ".last-run", notes / f"ocgp-{sha256(bytes(results)).hexdigest()[:16]}"


def write_afresh(*files: Path) -> None:
    mark = uuid4().hex
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(mark)


def mark_run(results: Path, notes: Path = NOTES) -> None:
    write_afresh(*marks(results, notes))


def stamp(results: Path, notes: Path = NOTES) -> Path:
    """A file for the input of each rule that reads no other result."""
    files = own, noted, path = (*marks(results, notes), results / STAMP)
    if not (all(map(Path.exists, files)) and own.read_text() == noted.read_text()):
        write_afresh(path)
        mark_run(results, notes)
    return path


def check_ours(results: Path, datasets: Container[str]) -> None:
    """Refuse a folder that the study did not make, if the study would write over a part of it."""
    if (results / STAMP).exists() or all((results / n).exists() for n in ("logs", "versions.txt")):
        return
    found = sorted(results.glob("*"))
    if taken := [str(p) for p in found if WRITTEN.fullmatch(p.name) or p.name in datasets]:
        raise InputError(
            f"The study would write over {', '.join(taken)}, which it did not make. Move that "
            "away, or choose another folder with --config 'pathvars={results: NAME}'."
        )
