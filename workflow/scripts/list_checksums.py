"""As `sha256sum` lists them. A notebook can then tell a whole run from the remains of several."""

from hashlib import sha256
from pathlib import Path

from ocgp.study.jobs.job import logged

with logged(snakemake):
    listing = Path(snakemake.output[0])
    lines = [
        f"{sha256(path.read_bytes()).hexdigest()}  {path.relative_to(listing.parent).as_posix()}\n"
        for path in map(Path, snakemake.input.files)
    ]
    listing.write_text("".join(lines), encoding="utf-8")
