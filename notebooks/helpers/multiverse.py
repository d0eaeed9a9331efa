"""The tables of the multiverse: this run's, or the published ones."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import pandas as pd

from helpers.results import Results
from ocgp.study.jobs.config import MULTIVERSE_KEYS
from ocgp.study.jobs.tables import read
from ocgp.study.judging.stats import OVERLAP, estimate
from ocgp.study.multiverse.robustness import ABOUT_AS_WELL
from ocgp.study.replication.readings import CHOICES

PUBLISHED = Path(__file__).parents[2] / "docs/multiverse/tables"
TABLES = ["replicas", "robustness", "conclusions", "svm_scaling", "mending", "tolerances", "runs"]
SWAY = 0.25  # A page says that a choice decides a claim if it moves its share this far.
# Claims that count for nothing: mere bookkeeping, our own wording, and a point of Table 5 again.
UNCOUNTED = ["table1", "table3", "more_votes", "gp_dr_at_fpr_0.01_breast"]
# Our own conclusions, by their ids in conclusions.csv.
CONCLUSIONS = {
    "loses_equal_looks": "With equal looks, the GP loses to the one-class SVM",
    "accepts_most": "It accepts over half of the other class",
    "trails_no_programs": "Its AUROC is lower than with no programs",
    "trails_iforest": "Its AUROC is lower than Isolation Forest's",
    "no_evolution": f"Evolution adds under {100 * ABOUT_AS_WELL:g} points to its best case",
    "no_evolution_auroc": f"Evolution adds under {ABOUT_AS_WELL:g} to its AUROC",
}


class Multiverse:
    """`multiverse["mending"]` is its table mending.csv."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.is_published = folder, folder.resolve() == PUBLISHED.resolve()
        self.replicas = self["replicas"]
        claims = read_shares(folder / "robustness.csv").set_index("id")
        self.robustness = claims.drop(UNCOUNTED, errors="ignore")
        self.conclusions = read_shares(folder / "conclusions.csv").set_index(["id", "dataset"])
        self.choices = [name for name in CHOICES if name in self.replicas]
        self.datasets = list(self.replicas["dataset"].unique())
        self.readings = self.replicas[self.replicas["dataset"] == self.datasets[0]]
        self.n_replicas, self.n_readings = self.readings["replica"].nunique(), len(self.readings)

    def __getitem__(self, name: str) -> pd.DataFrame:
        return read(self.folder / f"{name}.csv")

    @cached_property
    def n_seeds(self) -> int:
        return self["runs"]["seed"].nunique()

    @cached_property
    def n_voting(self) -> int:
        """The readings in which most runs cast a vote on every data set. Shares are of these."""
        return int(self.replicas.groupby(["replica", *self.choices])["votes"].all().sum())

    @cached_property
    def mended(self) -> pd.DataFrame:
        """For each score and kind of outliers: its mean AUROC, and its lead over no programs."""
        runs = self["mending"].fillna({"outliers": ""})
        splits = runs.pivot_table("auroc", "split", ["method", "outliers"], sort=False)
        leads = [estimate(splits[key] - splits["no_programs", ""], OVERLAP) for key in splits]
        return pd.DataFrame(leads, splits.columns).assign(auroc=splits.mean())

    def decisive(self, claims: Iterable[str]) -> pd.Series:
        """For each choice that decides some of these claims, their ids; the most decisive first."""
        swayed = self.robustness[self.robustness.eval("best_share - worst_share") >= SWAY]
        deciding = swayed["deciding_choice"].reindex(list(claims))
        ids = {name: list(deciding.index[deciding == name]) for name in self.choices}
        ranked = sorted(filter(ids.get, ids), key=lambda name: -len(ids[name]))
        return pd.Series({name: ids[name] for name in ranked}, dtype=object)


def read_shares(path: Path) -> pd.DataFrame:
    """With each level as `CHOICES` has it: a column of the file mixes words and numbers."""
    table = read(path)
    for column in ("best_level", "worst_level"):
        numbers = pd.to_numeric(table[column], errors="coerce")
        table[column] = table[column].astype(object).where(numbers.isna(), numbers)
    return table


def published_tolerances() -> pd.DataFrame:
    """Those by which the study's numbers are judged, even beside a local multiverse."""
    return read(PUBLISHED / "tolerances.csv")


def is_current(local: Path, results: Results) -> bool:
    """Whether a local multiverse was made by the report's version, with its settings."""
    if not (local / "config.yaml").exists():
        return False
    then = Results(local)
    same = all(then.config.get(key) == results.config[key] for key in MULTIVERSE_KEYS)
    return same and then.commit == results.commit


def find(results: Results) -> Multiverse | None:
    """The multiverse behind the full report. A local run takes the place of the published one."""
    if results.page == "report" and "claims" in results:
        local = results.folder / "multiverse"
        for folder in [local / "tables"] * is_current(local, results) + [PUBLISHED]:
            if all((folder / f"{name}.csv").exists() for name in TABLES):
                return Multiverse(folder)
    return None
