"""The claims as the pages arrange them."""

import pandas as pd
from IPython.display import Markdown

from helpers.words import count, table

# The families of claims, as the pages label and order them. One that is not listed comes last,
# under the words of its claim.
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
# The families that the reading `closest` was chosen on.
FITTED = ["table4_participants", "table4_accuracy", "table5_ocsvm", "table5_nusvm"]
GROUPS = {
    "headline": "**The paper's headline claims.**",
    "result": "**The paper's other results.**",
    "uncounted": "**Claims that are not counted**, since they repeat another or are in our words.",
    "bookkeeping": "**Bookkeeping.** These checks say nothing of the method.",
    "zhu": "**The claims of Zhu et al. for their weighted SVM.** We have only their first pages.",
}
COUNTED = ["headline", "result"]
SIGNS = {"replicated": "●", "partly": "◐", "not replicated": "✕", "not testable": "–"}


def labelled(claims: pd.DataFrame) -> pd.DataFrame:
    """Claims by id, in the pages' order and with their short labels."""
    claims = claims.set_index("id")
    family = claims["family"].mask(claims.index == "gp_against_ocsvm_breast", "gp_loses")
    text = claims["claim"].str.replace("†", "")  # A page explains Liver once, with the data.
    return claims.assign(
        claim=text,
        dataset=claims["dataset"].fillna(""),
        label=family.map(FAMILIES).fillna(text),
        place=family.map({name: n for n, name in enumerate(FAMILIES)}),
    ).sort_values("place", kind="stable")


def coloured(verdict: str, words: str) -> str:
    return f'<span class="mark {verdict.replace(" ", "-")}">{words}</span>'


def sign(verdict: str) -> str:
    return coloured(verdict, SIGNS[verdict])


def mark(verdict: str) -> str:
    return coloured(verdict, f"{SIGNS[verdict]}&nbsp;{verdict}")


def verdict(claim: pd.Series, *notes: str) -> str:
    """A claim's verdict, and under it its caveat and any notes."""
    small = [note for note in notes if pd.notna(note)]
    if pd.notna(claim["caveat"]):
        small.insert(0, f"caveat: {claim['caveat']}")
    if not small:
        return mark(claim["verdict"])
    return f"{mark(claim['verdict'])}<br><small>{'<br>'.join(small)}</small>"


def with_figure(claim: pd.Series) -> str:
    return verdict(claim, claim["ours"])


def tally(claims: pd.DataFrame) -> str:
    """As in "4 of 8 headline claims and 15 of 33 other results"."""
    parts = []
    for group, noun in zip(COUNTED, ["headline claim", "other result"], strict=True):
        verdicts = claims.loc[claims["group"] == group, "verdict"]
        parts.append(f"{(verdicts == 'replicated').sum()} of {count(len(verdicts), noun)}")
    return " and ".join(parts)


def by_group(claims: pd.DataFrame, columns: dict[str, pd.Series], links: str) -> Markdown:
    """A table for each group of claims. `columns` go after what the paper says."""
    cells = pd.DataFrame({"Claim": claims["claim"], "Paper": claims["paper"]}).assign(**columns)
    tables = []
    for group, caption in GROUPS.items():
        own = cells[claims["group"] == group].dropna(axis="columns", how="all")
        if len(own):
            tables.append(table(own.set_index("Claim"), caption, links).data)
    return Markdown("\n\n".join(tables))
