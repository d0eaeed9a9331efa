"""In what share of the readings each claim holds, and which choice decides that."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from multiverse.effects import effects
from ocgp.study.judging.cases import Claim, Number
from ocgp.study.judging.stats import holm, wilson
from ocgp.study.judging.verdicts import MOST
from ocgp.study.replication.readings import CHOICES, DATA, OUTLIERS, SVM

LEVEL = 0.05
LEAST_EXPLAINED = 0.05  # Within replicas even a trifling effect is clear, but it decides nothing.
ABOUT_AS_WELL = 0.03  # of accuracy or AUROC; two or three test rows
COLUMNS = [
    *("share", "share_low", "share_high", "readings", "low", "median", "high"),
    *("share_without_votes", "readings_without_votes", "deciding_choice", "explained"),
    *("best_level", "best_share", "worst_level", "worst_share"),
]
ONE_CLASS = [name for name, choice in CHOICES.items() if choice.stage in (DATA, SVM)]
BINARY = [name for name, choice in CHOICES.items() if choice.stage in (DATA, OUTLIERS, SVM)]
GP = [name for name, choice in CHOICES.items() if choice.stage != SVM]
# The choices that can move a figure or a family of claims. The others have no chance to seem to.
BEARING = {
    **dict.fromkeys(["best_ocsvm", "table5_ocsvm", "ocsvm_dr_at_fpr_0"], ONE_CLASS),
    **dict.fromkeys(["best_nusvm", "table5_nusvm", "zero_fpr_svms"], BINARY),
    **dict.fromkeys(["participants", "accuracy_best", "best_gp", "auroc"], GP),
    **dict.fromkeys(["table4_participants", "table4_accuracy", "table5_gp"], GP),
    **dict.fromkeys(["gp_dr_at_fpr_0", "gp_dr_at_fpr_0.01", "degenerate"], GP),
    **dict.fromkeys(["participation", "more_votes"], GP),
}


def summarise(
    holds: pd.Series, amount: pd.Series, readings: pd.DataFrame, among: Collection[str]
) -> dict[str, Any]:
    """`amount` is the figure or margin behind `holds`. It tells choices apart where that cannot.

    Where most runs cast no vote there is no method to judge, so those readings are counted apart.
    """
    votes = readings["votes"]
    silent = holds[~votes[holds.index]]
    holds = holds[votes[holds.index]]
    amount = amount[votes[amount.index]].dropna()
    by_replica = holds.groupby(readings["replica"]).mean()  # Its readings share their fits.
    row: dict[str, Any] = {"share": by_replica.mean(), "readings": len(holds)}
    row["share_low"], row["share_high"] = wilson(row["share"], len(by_replica))
    row |= {"share_without_votes": silent.mean(), "readings_without_votes": len(silent)}
    row |= dict(zip(["low", "median", "high"], amount.quantile([0.05, 0.5, 0.95]), strict=True))
    if not 0 < holds.mean() < 1:  # No choice can decide what is always the same.
        return row
    for values in (holds, amount):
        if values.empty:
            continue
        found = effects(values, readings, among)
        clear = found[(holm(found["p"]) < LEVEL) & (found["share"] >= LEAST_EXPLAINED)]
        if len(clear):
            choice = clear["share"].idxmax()
            by_level = holds.groupby(readings[choice].astype(str)).mean()
            return row | {
                "deciding_choice": choice,
                "explained": clear["share"].max(),
                "best_level": by_level.idxmax(),
                "best_share": by_level.max(),
                "worst_level": by_level.idxmin(),
                "worst_share": by_level.min(),
            }
    return row


def between_splits(values: pd.Series, reruns: pd.DataFrame) -> float:
    """The variance of a figure between splits under one reading, from the shortlist's reruns."""
    return float(values.groupby([reruns["name"], reruns["way"]]).var().mean())


def robustness(claims: list[Claim], readings: pd.DataFrame) -> pd.DataFrame:
    """A row for each claim that some reading can test."""
    rows = []
    for claim in claims:
        holds, amount = (by_case.groupby(level=0).mean() for by_case in claim.outcome())
        if holds.empty:
            continue
        holds = holds >= MOST
        row = summarise(holds, amount, readings, BEARING.get(claim.family, CHOICES))
        if isinstance(claim, Number):
            amount = amount[readings["votes"]]
            under = (amount < claim.published).mean() + (amount <= claim.published).mean()
            row |= {"published": claim.published, "percentile": under / 2}
        row |= {"claim": claim.text, "family": claim.family, "dataset": claim.dataset}
        rows.append({"id": claim.id, **row, "kind": claim.kind})
    about = ["claim", "family", "dataset", "kind", "published", "percentile"]
    return pd.DataFrame(rows, columns=["id", *about, *COLUMNS])


def conclusions(replicas: pd.DataFrame, readings: pd.DataFrame) -> pd.DataFrame:
    """This project's own conclusions, judged like the paper's. A margin is the rival's lead."""
    rows = []
    for dataset, own in replicas.groupby("dataset", sort=False):
        for name, margin, least in [
            ("no_evolution", own["best_unevolved"] - own["best_gp"], -ABOUT_AS_WELL),
            ("no_evolution_auroc", own["auroc_unevolved"] - own["auroc"], -ABOUT_AS_WELL),
            ("trails_iforest", own["auroc_iforest"] - own["auroc"], 0),
            ("loses_equal_looks", own["best_ocsvm"] - own["gp_equal_looks"], 0),
            ("accepts_most", own["fpr_trained"] - 0.5, 0),
            ("trails_no_programs", own["auroc_no_programs"] - own["auroc"], 0),
        ]:
            row = summarise(margin > least, margin, readings, GP)
            rows.append({"id": name, "dataset": dataset, **row})
    return pd.DataFrame(rows, columns=["id", "dataset", *COLUMNS])
