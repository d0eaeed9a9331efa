"""Without its notes in .snakemake/, Snakemake cannot see that a setting or the code has changed."""

from pathlib import Path
from uuid import uuid4


def stamp(results: Path, notes: Path = Path(".snakemake")) -> Path:
    """A file for the first rules' input, renewed unless these notes saw the results being made."""
    name, path = notes / "ocgp-id", results / ".made-under"
    if not name.exists():
        notes.mkdir(exist_ok=True)
        name.write_text(uuid4().hex)
    if not path.exists() or not path.read_text().startswith(name.read_text()):
        results.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{name.read_text()} {uuid4().hex}")  # never a checksum that was noted
    return path
