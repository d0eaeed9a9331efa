"""The study's results in summary. The figures, the prose and its conclusions all read them here."""

from functools import cached_property

import numpy as np
import pandas as pd

from helpers import claims, multiverse
from helpers.results import Results
from ocgp.study.judging.looks import equal_looks, expected_best
from ocgp.study.judging.stats import OVERLAP, estimates
from ocgp.study.names import THRESHOLDS

LEVEL = 0.05  # A difference is "clear" under this p-value.
KEY = ["reading", "dataset"]
# The order of the fair comparison. A user's own baselines come last.
METHOD_ORDER = ["gp", "gp_companion", "ocsvm", "wocsvm", "nusvm", "nusvm_scaled", "iforest"]
METHOD_ORDER += ["no_programs", "knn", "formula"]


def over_splits(values: pd.DataFrame) -> pd.DataFrame:
    levels = [n for n, name in enumerate(values.index.names) if name != "split"]
    return values.groupby(level=levels).mean()


class Study:
    """Tables are indexed by reading and data set, and are means over the splits."""

    def __init__(self, results: Results) -> None:
        self.results, self.multiverse = results, multiverse.find(results)
        self.runs = self.gathered("all_runs", "gp_runs")
        self.points = self.gathered("all_points", "operating_points")
        self.gps = {results.reading: "gp", results.companion: "gp_companion"}  # in fair.csv

    def gathered(self, judged: str, first_split: str) -> pd.DataFrame:
        """The paper's data under each reading, and a user's own, which have one split."""
        results, parts = self.results, []
        if results.paper_sets:
            parts += [results.under(r, judged).assign(reading=r) for r in results.readings]
        if results.own_sets:
            own = results[first_split].query("dataset in @results.own_sets")
            parts += [own.assign(split=0, reading=results.reading)]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def every_claim(self) -> pd.DataFrame:
        return claims.arranged(self.results, self.multiverse)

    @cached_property
    def claims(self) -> pd.DataFrame:
        return claims.counted(self.every_claim, self.results)

    @cached_property
    def failures(self) -> pd.DataFrame:
        return claims.failures(self.claims, self.results, self.multiverse)

    @cached_property
    def quartiles(self) -> pd.DataFrame:
        """The paper's Table 4. The index ends with the quantile."""
        runs = self.runs.groupby([*KEY, "split"])[["participants", *THRESHOLDS]]
        return over_splits(runs.quantile([0.25, 0.5, 0.75]))

    @cached_property
    def best(self) -> pd.DataFrame:
        """The paper's Table 5, with a column for each method."""
        return over_splits(self.points.pivot_table("accuracy", [*KEY, "split"], "method", "max"))

    @cached_property
    def curves(self) -> pd.DataFrame:
        """As equal_looks.csv, which leaves out a user's own data."""
        runs = self.runs.groupby("reading")
        return pd.concat(
            equal_looks(points, runs.get_group(reading)).assign(reading=reading)
            for reading, points in self.points.groupby("reading")
        ).reset_index(drop=True)

    @cached_property
    def looks(self) -> pd.DataFrame:
        """How many looks each method has."""
        return over_splits(self.curves.pivot_table("looks", [*KEY, "split"], "method", "max"))

    @cached_property
    def equal(self) -> pd.DataFrame:
        """Each method's best accuracy in as many looks as the one-class SVM has, or in one run."""
        curves = self.curves
        most = curves["looks"].where(curves["method"] == "ocsvm")
        most = most.groupby([curves[name] for name in [*KEY, "split"]]).transform("max")
        within = curves[(curves["looks"] <= most) | (curves["method"] == "gp_one_run")]
        return over_splits(within.pivot_table("accuracy", [*KEY, "split"], "method", "max"))

    def lost_with(self, n_seeds: int) -> pd.Series:
        """What the GP's best case loses with only so many seeds."""
        runs = self.runs.groupby([*KEY, "split"])["accuracy_best"]
        return over_splits(runs.max() - runs.agg(lambda own: expected_best(own.values, n_seeds)))

    @cached_property
    def controls(self) -> pd.DataFrame:
        """By data set: the main reading's best case as evolved, unevolved and shuffled."""
        ends = self.results["controls"].query("all_looks")
        return ends.pivot_table("accuracy", "dataset", "control")

    @cached_property
    def fair(self) -> pd.DataFrame:
        runs = self.results["fair"]
        order = list(dict.fromkeys([*METHOD_ORDER, *runs["method"]]))
        runs = runs.assign(
            problem=runs["dataset"].factorize()[0], place=runs["method"].map(order.index)
        )
        return runs.sort_values(["problem", "place"], kind="stable")

    def fairly(self, measure: str, against: str = "") -> pd.DataFrame:
        """Estimates of the fair comparison, by data set and method. A clear one has a `mark`."""
        dr, fpr = self.runs["dr_trained"], self.runs["fpr_trained"]
        seeds = self.runs.assign(
            method=self.runs["reading"].map(self.gps),
            dr=dr,
            fpr=fpr,
            balanced_accuracy=(dr + 1 - fpr) / 2,
        )
        found = estimates(self.fair, "method", measure, against, seeds)
        marks = np.where(found["mean"] > 0, "&nbsp;▲", "&nbsp;▼")
        found["mark"] = np.where(found["p"] < LEVEL, marks, "")
        return found.set_index(["dataset", "method"])

    def means(self, measure: str) -> pd.DataFrame:
        """Of the fair comparison, with a row for each method and a column for each data set."""
        return self.fair.pivot_table(measure, "method", "dataset", sort=False)[
            self.results.datasets
        ]

    @cached_property
    def accepted(self) -> pd.Series:
        """By data set: the share of the other class that the main GP accepts, with no looks."""
        if "fair" in self.results:
            return self.means("fpr").loc["gp"]
        return self.runs.groupby(KEY)["fpr_trained"].mean()[self.results.reading]

    def learning(self, reading: str, paired: bool = False) -> pd.DataFrame:
        """The AUROC by data set and blocks; if `paired`, its gain over the shortest run."""
        runs = self.results["learning_splits"].query("reading == @reading")
        runs = runs.assign(overlap=OVERLAP * (runs["dataset"] != "planted"))  # drawn afresh
        shortest, longest = runs["blocks"].agg(["min", "max"])
        seeds = self.runs.query("reading == @reading").assign(blocks=longest)
        if reading == self.results.reading:  # It has seeds at every length, and more relations.
            seeds = self.results["learning"].assign(split=0)
            planted = seeds.query("dataset == 'planted'").eval("split = seed").assign(overlap=0)
            runs = pd.concat([runs.query("dataset != 'planted'"), planted])
        return estimates(runs, "blocks", "auroc", shortest if paired else "", seeds)

    @cached_property
    def gains(self) -> pd.DataFrame:
        """The gain in AUROC from the `short` run to the `long` one."""
        parts = {}
        for reading in self.results.readings:
            means = self.learning(reading).groupby("dataset")["mean"]
            gain = self.learning(reading, paired=True).groupby("dataset", sort=False).last()
            parts[reading] = gain.assign(short=means.first(), long=means.last())
        return pd.concat(parts, names=KEY)

    def fpr_needed(self, reading: str, dataset: str, method: str, dr: float) -> float:
        """The lowest FPR at which a method reaches a DR."""
        own = self.points.query("reading == @reading and dataset == @dataset and method == @method")
        return float(own["fpr"].where(own["dr"] >= dr, 1).groupby(own["split"]).min().mean())

    def accuracy_by_votes(self, reading: str, dataset: str) -> pd.Series:
        """For each fixed number of votes, the median run's accuracy."""
        own = self.points.query("reading == @reading and dataset == @dataset and method == 'gp'")
        # Past the end of its sweep a run rejects every row, as at its last point.
        runs = own.pivot(index=["split", "seed"], columns="setting", values="accuracy").ffill(
            axis=1
        )
        return runs.groupby("split").median().mean()
