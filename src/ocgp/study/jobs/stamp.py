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

MARK, NOTES = "last-run.txt", Path(".snakemake")  # A hidden mark would escape `cp results/*`.
# What the study writes into its folder, beside a folder for each data set.
WRITTEN = re.compile(
    r"config\.yaml|(versions|commit)\.txt|(report|supplement|replication)\.(html|md|ipynb)"
    r"|tables|figures|logs|readings|multiverse|adbench|wrong_cells"
)


def noted(results: Path, notes: Path) -> Path:
    """Where the notes keep the mark of these results."""
    notes.mkdir(exist_ok=True)
    return notes / f"ocgp-{sha256(bytes(results)).hexdigest()[:16]}"


def mark_run(results: Path, notes: Path = NOTES) -> None:
    results.mkdir(parents=True, exist_ok=True)
    mark = uuid4().hex
    for file in results / MARK, noted(results, notes):
        file.write_text(mark)


def stamp(results: Path, notes: Path = NOTES) -> Path:
    """A file for the input of each rule that reads no other result.

    It lies among the notes, so that a dry run writes nothing into the results.
    """
    marks = results / MARK, noted(results, notes)
    path = marks[1].with_suffix(".stamp")
    if not all(map(Path.exists, [*marks, path])) or marks[0].read_text() != marks[1].read_text():
        path.write_text(uuid4().hex)
    return path


def check_ours(results: Path, datasets: Container[str]) -> None:
    """Refuse a folder that the study did not make, if the study would write over a part of it."""
    signs = (
        [MARK],
        [".made-under"],
        ["logs", "versions.txt"],
    )  # of this release, and of earlier ones
    if any(all((results / name).exists() for name in sign) for sign in signs):
        return
    found = sorted(results.glob("*"))
    if taken := [str(p) for p in found if WRITTEN.fullmatch(p.name) or p.name in datasets]:
        raise InputError(
            f"The study would write over {', '.join(taken)}, which it did not make. Move that "
            "away, or choose another folder with --config 'pathvars={results: NAME}'."
        )
