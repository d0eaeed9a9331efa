"""The result files behind one page."""

import json
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from ocgp.study.jobs.config import companion
from ocgp.study.jobs.tables import published, read
from ocgp.study.names import METHODS, PAPER_SETS
from ocgp.study.replication.readings import DEFAULT


class Results:
    """`results["claims"]` is tables/claims.csv, and `"claims" in results` asks for it.

    The workflow lists the `inputs` of the page, so that a file left by an earlier run stays out of
    it. With None, every file in the folder counts.
    """

    def __init__(
        self, folder: str | Path, page: str = "report", inputs: Collection[str] | None = None
    ) -> None:
        self.folder, self.page, self.inputs = Path(folder), page, inputs
        if not (self.folder / "config.yaml").exists():
            raise FileNotFoundError(
                f"No results in {self.folder.resolve()}. Run the workflow first, or set RESULTS in "
                "the notebook's first cell."
            )
        text = (self.folder / "config.yaml").read_text(encoding="utf-8")
        self.config: dict[str, Any] = yaml.safe_load(text)
        self.datasets: list[str] = self.config["datasets"]
        self.paper_sets = [name for name in self.datasets if name in PAPER_SETS]
        self.own_sets = [name for name in self.datasets if name not in PAPER_SETS]
        self.reading: str = self.config["reading"]
        self.companion = companion(self.config)
        # The readings under which the paper's experiment was run, the main one first.
        both = self.has(f"readings/{self.companion}/tables/claims.csv")
        self.readings = [self.reading, self.companion] if both else [self.reading]

    def has(self, path: str) -> bool:
        return (self.folder / path).exists() if self.inputs is None else path in self.inputs

    def read(self, path: str) -> pd.DataFrame:
        if not self.has(path):
            raise FileNotFoundError(f"{path} is not among this page's inputs; see pages.smk.")
        return read(self.folder / path)

    def __contains__(self, name: str) -> bool:
        return self.has(f"tables/{name}.csv")

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.read(f"tables/{name}.csv")

    def under(self, reading: str, name: str) -> pd.DataFrame:
        """One of the tables that each reading has: claims, all_runs, all_points or equal_looks."""
        folder = "" if reading == self.reading else f"readings/{reading}/"
        return self.read(f"{folder}tables/{name}.csv")

    def levels(self, reading: str) -> dict[str, Any]:
        """The level that a reading takes for every choice."""
        filtered = {"max_fpr": self.config["gp"]["max_fpr"]}
        return DEFAULT | filtered | self.config["readings"][reading]

    def method(self, name: str) -> str:
        """What a method is called. A user's own baseline has its label from the config."""
        if name == "gp_companion":
            return f"GP, {self.companion}"
        if name == "gp" and "fair" in self:
            return f"GP, {self.reading}"
        baseline = self.config["fair"]["baselines"].get(name) or {}
        return baseline.get("label") or METHODS.get(name, name)

    def figure(self, name: str) -> str:
        """A figure's path, relative to the page."""
        return f"figures/{self.page}/{name}.png"

    @cached_property
    def paper(self) -> pd.DataFrame:
        """The paper's figures: a row for each data set, a column for each quantity."""
        return published(self.folder / "tables/paper.csv")

    @cached_property
    def reject_all(self) -> pd.Series:
        """For each data set, the accuracy of rejecting every row."""
        counts = self["splits"].set_index("dataset")
        return counts["test_others"] / (counts["test_others"] + counts["test_targets"])

    @property
    def commit(self) -> str:
        path = self.folder / "commit.txt"
        return path.read_text(encoding="utf-8").strip() if self.has(path.name) else ""

    def notes(self, dataset: str) -> list[str]:
        """What the reader had to say about a user's table."""
        return json.loads((self.folder / dataset / "notes.json").read_bytes())
