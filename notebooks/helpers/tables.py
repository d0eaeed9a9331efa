"""Where a page's tables come from: one run, or else the published ones. Never both."""

import os
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote

import pandas as pd
import yaml
from IPython.display import Markdown

from ocgp.study.jobs.config import is_published_study
from ocgp.study.jobs.tables import published_file, read

ROOT = Path(__file__).absolute().parents[2]
DEFAULTS = ROOT / "config/config.yaml"


class Run:
    """The tables in a folder of results. `closest/claims` names one of another reading."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    def path(self, name: str) -> Path:
        reading, _, table = name.rpartition("/")
        if reading:
            return self.folder / "readings" / reading / "tables" / f"{table}.csv"
        return self.folder / "tables" / f"{table}.csv"

    def read(self, name: str) -> pd.DataFrame:
        return read(self.path(name))

    def both(self, name: str) -> pd.DataFrame:
        """A table of the default study under its two readings, with a column `reading`."""
        default = self.read(name).assign(reading="default")
        closest = self.read(f"closest/{name}").assign(reading="closest")
        return pd.concat([default, closest], ignore_index=True)

    def link(self, *names: str) -> str:
        """Markdown that leads from a notebook or its page to some tables."""
        links = (f"[{name}.csv]({quote(os.path.relpath(self.path(name)))})" for name in names)
        return ", ".join(links)

    def config(self) -> dict[str, Any]:
        return yaml.safe_load((self.folder / "config.yaml").read_bytes())

    def commit(self) -> str:
        return (self.folder / "commit.txt").read_text("utf-8").strip()

    def drawing_folder(self) -> Path:
        return self.folder

    def origin(self) -> Markdown:
        return Markdown(f"This notebook shows your own run, in `{self.folder}`.")


class Published(Run):
    """The tables that were published with a page of docs/."""

    def __init__(self, page: str, why: str = "") -> None:
        super().__init__(ROOT / "docs" / page)
        self.why = why

    def path(self, name: str) -> Path:
        return self.folder / published_file(super().path(name))

    def config(self) -> dict[str, Any]:
        return yaml.safe_load(DEFAULTS.read_bytes())

    def commit(self) -> str:
        return "published"

    def drawing_folder(self) -> Path:
        """A figure that is only tried out must change neither docs/ nor results/."""
        return Path(mkdtemp(prefix="ocgp-figures-"))

    def origin(self) -> Markdown:
        place = f"docs/{self.folder.name}/tables"
        return Markdown(f"This notebook shows **the published tables**, in `{place}`. {self.why}")


def is_whole(folder: Path) -> bool:
    """Whether a run finished here, and none of its tables has been made again or lost since."""
    listing = folder / "checksums.txt"
    if not listing.exists():
        return False
    for line in listing.read_text("utf-8").splitlines():
        checksum, name = line.split("  ", 1)
        file = folder / name
        if not file.exists() or sha256(file.read_bytes()).hexdigest() != checksum:
            return False
    return True


def run_or_published(results: str | Path, page: str) -> Run:
    if is_whole(Path(results)):
        return Run(results)
    return Published(page, f"There is no whole run in `{results}`.")


def default_study(results: str | Path) -> Run:
    """For the article and its supplement, whose sentences are about the default settings."""
    found = run_or_published(results, "report")
    if is_published_study(found.config(), DEFAULTS):
        return found
    why = f"The run in `{results}` has other settings than the article; `results.ipynb` shows it."
    return Published("report", why)
