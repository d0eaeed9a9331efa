"""Without its notes in .snakemake/, Snakemake cannot see that a setting or the code has changed."""

from hashlib import sha256
from pathlib import Path
from uuid import uuid4


def stamp(results: Path, notes: Path = Path(".snakemake")) -> Path:
    """A file for the first rules' input, renewed unless these notes saw the results being made."""
    noted = notes / f"ocgp-{sha256(bytes(results)).hexdigest()[:16]}"
    path = results / ".made-under"
    if not (path.exists() and noted.exists() and path.read_text() == noted.read_text()):
        new = uuid4().hex
        for file in (path, noted):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(new)
    return path
