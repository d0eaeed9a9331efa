"""The claims as the pages arrange them."""

import pandas as pd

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
