"""Copy a page for a git host: a README with its pictures and tables, beside the other pages."""

import gzip
import re
import shutil
from pathlib import Path

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import published_name

PACKED = ("shapes", "program_axis", "programs")  # too long to commit as text

with logged(snakemake):
    markdown, folder = Path(snakemake.input.markdown), Path(snakemake.output[0])
    folder.mkdir(parents=True, exist_ok=True)
    text = markdown.read_text(encoding="utf-8")
    for picture in re.findall(r"\]\((figures/[\w/]+\.png)\)", text):
        shutil.copy(markdown.parent / picture, folder)
        text = text.replace(f"]({picture})", f"]({Path(picture).name})")
    text = re.sub(r"\]\((\w+)\.html", r"](../\1/README.md", text)
    (folder / "README.md").write_text(text, encoding="utf-8")

    for path in map(Path, snakemake.input.tables):
        copy = folder / "tables" / f"{published_name(path)}.csv"
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.stem in PACKED:
            copy.with_suffix(".csv.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
        else:
            shutil.copyfile(path, copy)
