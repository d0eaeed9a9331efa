"""The multiverse's choices and findings in words, for its own page and for the supplement."""

import pandas as pd

from helpers.words import share, text
from ocgp.study.replication.readings import CHOICES

FINDINGS = {
    "loses_equal_looks": "With the SVM's few looks, the GP loses to the one-class SVM",
    "accepts_most": "By our threshold rule, it accepts over half of the other class",
    "trails_no_programs": "Its AUROC is lower than that of the distance from the mean",
    "trails_iforest": "Its AUROC is lower than Isolation Forest's",
    "no_evolution": "Evolution adds under 3 points to its best case",
    "no_evolution_auroc": "Evolution adds under 0.03 to its AUROC",
}


def level_of(choice: str, level: str | float) -> str:
    """In words. A table may hold a level as text or as a number."""
    known = CHOICES[choice].levels
    return text(known.get(level) or known[float(level)])


def best_and_worst(row: pd.Series) -> str:
    """The shares of readings in which a claim holds, at two levels of its deciding choice."""
    lines = (
        f"{share(row[f'{end}_share'])}: {level_of(row['deciding_choice'], row[f'{end}_level'])}"
        for end in ("best", "worst")
    )
    return f"<small>{'<br>'.join(lines)}</small>"
