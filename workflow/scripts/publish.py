"""Copy a page for a git host: a README with its pictures and tables, beside the other pages."""

import gzip
import re
import shutil
from pathlib import Path

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import published_file

PICTURE = r"\]\((figures/[\w/]+\.png)\)"
OWN_TABLE = r"\]\(((?:readings/[\w-]+/)?tables/\w+\.csv)\)"
OTHER_TABLE = r"\]\([^)\s]*docs/(\w+/tables/\w+\.csv)\)"  # published with another page
OTHER_PAGE = r"\]\((\w+)\.html"


def with_published_links(text: str, tables_at: str) -> str:
    text = re.sub(PICTURE, lambda found: f"]({Path(found[1]).name})", text)
    text = re.sub(OWN_TABLE, lambda found: f"]({tables_at}{published_file(found[1])})", text)
    text = re.sub(OTHER_TABLE, r"](../\1)", text)
    return re.sub(OTHER_PAGE, r"](../\1/README.md", text)


def copy_table(path: Path, folder: Path) -> None:
    copy = folder / published_file(path)
    copy.parent.mkdir(parents=True, exist_ok=True)
    if copy.suffix == ".gz":
        copy.write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    else:
        shutil.copyfile(path, copy)


with logged(snakemake):
    markdown = Path(snakemake.input.markdown)
    folder = Path(snakemake.output[0])
    folder.mkdir(parents=True, exist_ok=True)
    text = markdown.read_text(encoding="utf-8")
    for picture in re.findall(PICTURE, text):
        shutil.copy(markdown.parent / picture, folder)
    for path in snakemake.input.tables:
        copy_table(Path(path), folder)
    tables_at = "" if snakemake.input.tables else "../report/"  # The supplement shares these.
    (folder / "README.md").write_text(with_published_links(text, tables_at), encoding="utf-8")
