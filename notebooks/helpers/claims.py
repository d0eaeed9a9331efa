"""The claims as the pages arrange them."""

import pandas as pd

from helpers.multiverse import SWAY, Multiverse
from helpers.results import Results
from ocgp.study.judging.verdicts import FAILED, PARTLY, REPLICATED, UNTESTABLE

# The families of claims, as the grid of verdicts labels and orders them. A family that is not
# listed comes last, under the words of its claim.
FAMILIES = {
    "gp_against_nusvm": "The best GP beats the binary SVM",
    "gp_against_ocsvm": "The best GP beats the one-class SVM",
    "zero_fpr_lead": "With no false positives, no SVM detects more",
    "table4_participants": "Median number of participants",
    "table4_accuracy": "Median accuracy of the GP",
    "table5_gp": "Best accuracy of the GP",
    "table5_ocsvm": "Best accuracy of the one-class SVM",
    "table5_nusvm": "Best accuracy of the binary SVM",
    "gp_loses": "The best GP loses to the one-class SVM",
    "median_gp": "The median GP beats both SVMs",
    "gp_dr_at_fpr_0": "GP's detections with no false positives",
    "ocsvm_dr_at_fpr_0": "One-class SVM's, with no false positives",
    "zero_fpr_svms": "No SVM detects without false positives",
    "dominates_ocsvm": "GP dominates the one-class SVM's points",
    "dominates_nusvm": "GP dominates the binary SVM's points",
    "degenerate": "With 10,000 outliers, runs reject all",
    "participation": "More programs vote on harder data",
}
GROUPS = {
    "headline": "The headline claims",
    "result": "The other results",
    "uncounted": "Claims that are not counted",
    "bookkeeping": "Bookkeeping",
    "zhu": "The claims of Zhu et al",
}
# The families that the reading `closest` was chosen on.
FITTED = ["table4_participants", "table4_accuracy", "table5_ocsvm", "table5_nusvm"]


def labelled(claims: pd.DataFrame) -> pd.DataFrame:
    """Claims by id, in the grid's order and with its labels."""
    family = claims["family"].mask(claims.index == "gp_against_ocsvm_breast", "gp_loses")
    text = claims["claim"].str.replace("†", "")  # A page explains Liver once, with the data.
    return claims.assign(
        claim=text,
        dataset=claims["dataset"].fillna(""),
        label=family.map(FAMILIES).fillna(text),
        place=family.map({name: n for n, name in enumerate(FAMILIES)}),
    ).sort_values("place", kind="stable")


def arranged(results: Results, multiverse: Multiverse | None) -> pd.DataFrame:
    """The main reading's claims by id, with each reading's verdict and the multiverse's share.

    `verdicts` and `findings` hold an entry for each of `results.readings` that judged the claim.
    """
    tables = {r: results.under(r, "claims").set_index("id") for r in results.readings}
    claims = labelled(tables[results.reading])
    findings = [{r: t.loc[id] for r, t in tables.items() if id in t.index} for id in claims.index]
    claims = claims.assign(
        findings=findings,
        verdicts=[[row["verdict"] for row in found.values()] for found in findings],
        share=multiverse.robustness["share"] if multiverse else float("nan"),
    )
    order = {group: n for n, group in enumerate(GROUPS)}
    return claims.sort_values("group", key=lambda group: group.map(order), kind="stable")


def counted(claims: pd.DataFrame, results: Results) -> pd.DataFrame:
    """The paper's findings on the data sets that were run, each once."""
    is_finding = claims["group"].isin(["headline", "result"])
    return claims[is_finding & claims["dataset"].isin(["", *results.paper_sets])]


def tally(claims: pd.DataFrame, reading: str) -> dict[str, int]:
    verdicts = [found[reading]["verdict"] for found in claims["findings"] if reading in found]
    named = {"yes": REPLICATED, "partly": PARTLY, "no": FAILED, "untested": UNTESTABLE}
    return {key: verdicts.count(verdict) for key, verdict in named.items()}


def failures(claims: pd.DataFrame, results: Results, multiverse: Multiverse | None) -> pd.DataFrame:
    """The claims that fail under some reading, those that fail `always` first.

    One is `caused` if it mostly holds at a level of its deciding choice that no such reading takes.
    """
    under = claims["findings"].map(lambda f: [r for r in f if f[r]["verdict"] == FAILED])

    def has_cause(claim: str) -> bool:
        if not multiverse or claim not in multiverse.robustness.index:
            return False
        row = multiverse.robustness.loc[claim]
        taken = {results.levels(name).get(row["deciding_choice"]) for name in under[claim]}
        is_swayed = row["best_share"] - row["worst_share"] >= SWAY
        return bool(is_swayed and row["best_share"] > 0.5 and row["best_level"] not in taken)

    table = claims.assign(
        fails_under=under,
        always=under.map(len) == len(results.readings),
        caused=claims.index.map(has_cause),
    )
    return table[under.map(bool)].sort_values("always", ascending=False, kind="stable")
