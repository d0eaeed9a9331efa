"""When a method wins, loses or ties. docs/claims.md states both rules in words."""

import numpy as np
import pandas as pd

from ocgp.study.judging.verdicts import MOST

WIN = "win"
TIE = "tie"
LOSS = "loss"
NARROW = 0.075  # A share of test sets this near to MOST could cross it under another shuffle.


def by_interval(low: float, high: float) -> str:
    """Of a lead, from its 95% interval."""
    if low > 0:
        return WIN
    if high < 0:
        return LOSS
    return TIE


def with_outcomes(intervals: pd.DataFrame) -> pd.DataFrame:
    """Give each difference its outcome. To win on an FPR is to have fewer false positives."""
    outcomes = []
    for row in intervals.itertuples():
        if not row.against:
            outcomes.append("")
        elif row.measure.startswith("fpr"):
            outcomes.append(by_interval(-row.high, -row.low))
        else:
            outcomes.append(by_interval(row.low, row.high))
    return intervals.assign(outcome=outcomes)


def on_test_sets(leads: pd.Series) -> dict[str, float | str | bool]:
    """A lead's mean and middle 90%, the shares of test sets with each sign, and its outcome."""
    ahead = float(np.mean(leads > 0))
    behind = float(np.mean(leads < 0))
    if ahead >= MOST:
        outcome = WIN
    elif behind >= MOST:
        outcome = LOSS
    else:
        outcome = TIE
    return {
        "mean": leads.mean(),
        "low": leads.quantile(0.05),
        "high": leads.quantile(0.95),
        "outcome": outcome,
        "ahead": ahead,
        "behind": behind,
        "is_narrow": abs(max(ahead, behind) - MOST) <= NARROW,
    }
