"""Snakemake's notes in .snakemake/ lie apart from the results, and may be about other ones.

So the jobs of each run leave the same mark in both places. Where the marks differ, the stamp is
renewed, and with it every result: it is an input of every rule.
"""

import json
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from ocgp.atomic import replacing

MARK = "last-run.txt"  # A hidden mark would escape `cp results/*`.
NOTES = Path(".snakemake")


def stamp_of(results: Path, notes: Path = NOTES) -> Path:
    """It lies among the notes, so that a dry run writes nothing into the results."""
    return notes / f"ocgp-{sha256(bytes(results)).hexdigest()[:16]}.stamp"


def begin_run(results: Path, stamp: Path) -> None:
    """Renew the stamp if need be, and choose the mark that this run's jobs will leave."""
    stamp.parent.mkdir(exist_ok=True)
    in_results = results / MARK
    in_notes = stamp.with_suffix(".mark")
    all_exist = stamp.exists() and in_results.exists() and in_notes.exists()
    if not all_exist or in_results.read_text() != in_notes.read_text():
        stamp.write_text(uuid4().hex)
    run = {"mark": uuid4().hex, "files": [str(in_results), str(in_notes)]}
    with replacing(stamp.with_suffix(".run")) as draft:
        draft.write_text(json.dumps(run))


def leave_mark(stamp: Path) -> None:
    run = json.loads(stamp.with_suffix(".run").read_bytes())
    for file in map(Path, run["files"]):
        if not file.exists() or file.read_text() != run["mark"]:
            with replacing(file) as draft:
                draft.write_text(run["mark"])
