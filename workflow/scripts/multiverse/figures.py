"""The figures of each reading on each data set, and its distance from the paper."""

import pandas as pd

from multiverse.distance import distance, medians_distance
from ocgp.study.judging.looks import expected_best
from ocgp.study.names import THRESHOLDS
from ocgp.study.replication.readings import CHOICES

KEY = ["split", "dataset"]


def figures(tables: dict[str, pd.DataFrame], seeds: slice = slice(None)) -> pd.DataFrame:
    """Indexed by reading and data set, over some of the seeds."""
    runs = tables["runs"]
    points = tables["points"]
    counts = tables["counts"]
    runs = runs.reindex(columns=runs.columns.union(["best_unevolved", "auroc_unevolved"]))
    rivals = counts.set_index(KEY).reindex(columns=["auroc_iforest", "auroc_no_programs"])
    kept = runs["seed"].unique()[seeds]
    by_run = runs[runs["seed"].isin(kept)].groupby(KEY, sort=False)
    points = points[points["seed"].isin(kept) | (points["method"] != "gp")]
    spread = by_run[["participants", *THRESHOLDS]]
    best = points.groupby([*KEY, "method"])["accuracy"].max().unstack()
    certain = points["dr"].where((points["method"] == "gp") & (points["fpr"] == 0), 0)
    looks = points[points["method"] == "gp"].groupby(KEY)["accuracy"]
    n_looks = points.loc[points["method"] == "ocsvm", "setting"].nunique()
    parts = [
        spread.median(),
        spread.quantile(0.25).add_suffix("_q1"),
        spread.quantile(0.75).add_suffix("_q3"),
        best[["gp", "ocsvm", "nusvm"]].add_prefix("best_"),
        by_run[["best_unevolved", "capacity"]].max(),
        by_run[["auroc", "auroc_unevolved", "degenerate", "flat_share"]].mean(),
        rivals["auroc_iforest"],
        certain.groupby([points[name] for name in KEY]).max().rename("gp_dr_at_fpr_0"),
        looks.apply(lambda own: expected_best(own.to_numpy(), min(n_looks, len(own)))).rename(
            "gp_equal_looks"
        ),
        by_run[["fpr_trained", "no_better"]].mean(),
        rivals["auroc_no_programs"],
    ]
    return pd.concat(parts, axis=1)


def replica_table(tables: dict[str, pd.DataFrame], paper: pd.DataFrame) -> pd.DataFrame:
    """A row for each reading and data set, indexed by the reading's number."""
    found = figures(tables).reset_index("dataset")
    by_reading = {n: own.set_index("dataset") for n, own in found.groupby("split")}
    distances = pd.DataFrame(
        [(*distance(own, paper), medians_distance(own, paper)) for own in by_reading.values()],
        by_reading,
        ["distance", "threshold", "medians_distance"],
    )
    # Whether most runs cast a vote, on every data set.
    distances["votes"] = found.groupby("split")["degenerate"].max() < 0.5
    readings = tables["readings"].set_index("split")[["replica", *CHOICES]]
    return readings.join(found).join(distances).rename_axis("split")
