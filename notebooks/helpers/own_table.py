"""The results of a user's table, and its methods in words."""

from pathlib import Path
from typing import Any

from helpers.tables import Run
from ocgp.study.jobs.config import companion
from ocgp.study.names import METHODS
from ocgp.study.rivals import NEIGHBOURS

BESIDE_TABLES = ["fair", "fair_intervals", "explained"]
MEANINGS = {
    "gp": "Curry and Heywood's method. Small evolved programs each vote for some rows, and a "
    "row's score is its number of votes.",
    "gp_companion": "The same, under another reading.",
    "pooled_gp": "Many short runs of that method vote together.",
    "ocsvm": "A support vector machine (SVM) that draws a boundary around the targets.",
    "wocsvm": "The one-class SVM, with less weight on targets at the edge of their class.",
    "nusvm": "An SVM that learns to tell the targets from artificial outliers.",
    "nusvm_scaled": "The binary SVM, with outliers that are drawn after each column is scaled to "
    "the same range.",
    "iforest": "A row that a few random cuts set apart is unusual.",
    "knn": f"A row that is far from its {NEIGHBOURS} nearest training targets is unusual.",
    "no_programs": "A row that is many standard deviations from the columns' means is unusual.",
}


class OwnTable(Run):
    """The folder of one table: results/NAME."""

    def path(self, name: str) -> Path:
        if name in BESIDE_TABLES:
            return self.folder / f"{name}.csv"
        return super().path(name)


def baselines(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {name: spec for name, spec in config["fair"]["baselines"].items() if spec}


def method_names(config: dict[str, Any]) -> dict[str, str]:
    """As a figure takes them. For Markdown they must go through `text`."""
    names = METHODS | {
        "gp": f"Paper's GP ({config['reading']})",
        "gp_companion": f"Paper's GP ({companion(config)})",
    }
    for name, spec in baselines(config).items():
        names[name] = spec.get("label", name)
    return names


def method_meanings(config: dict[str, Any]) -> dict[str, str]:
    own = {name: f"Your baseline, {spec['estimator']}." for name, spec in baselines(config).items()}
    return MEANINGS | own
