"""Which methods are best on a table, and how each GP stands against its best rival.

`aurocs` has a column for each method, and a row for each draw of the bootstrap. Row 0 is the sample
itself.
"""

from math import sqrt
from statistics import NormalDist
from typing import Any

import pandas as pd

from ocgp.study.judging.bootstrap import bounds
from ocgp.study.judging.outcomes import LOSS, by_interval

GPS = ["gp", "gp_companion", "pooled_gp"]
MIN_ROWS = 20  # of each class. A bootstrap of fewer misses too many of the rows that could come.
RISK = 0.05  # that any method passes for better than guessing, if none is

TOO_FEW_ROWS = "too few rows"
GUESSING = "guessing"
CLEAR = "clear"


def estimate(drawn: pd.Series) -> dict[str, float]:
    mean, low, high = bounds(drawn.to_numpy())
    return {"mean": round(mean, 5), "low": round(low, 5), "high": round(high, 5)}


def lead(aurocs: pd.DataFrame, method: str, other: str) -> dict[str, Any]:
    found = estimate(aurocs[method] - aurocs[other])
    return {**found, "outcome": by_interval(found["low"], found["high"])}


def guessing_bounds(aurocs: pd.DataFrame, n_targets: int, n_others: int) -> pd.Series:
    """The AUROC that each method must pass. All share the risk, by Bonferroni's rule."""
    # Mann and Whitney's error for random scores. The bootstrap's shrinks to 0 as an AUROC nears 1.
    of_guessing = sqrt((n_targets + n_others + 1) / (12 * n_targets * n_others))
    errors = aurocs.iloc[1:].std().clip(lower=of_guessing)
    return 0.5 + errors * NormalDist().inv_cdf(1 - RISK / aurocs.shape[1])


def ranking(aurocs: pd.DataFrame, n_targets: int, n_others: int) -> pd.DataFrame:
    """From the highest AUROC down. The best methods are those not clearly behind the first."""
    methods = aurocs.iloc[0].sort_values(ascending=False, kind="stable").index
    needed = guessing_bounds(aurocs, n_targets, n_others)
    rows = []
    for method in methods:
        own = estimate(aurocs[method])
        gap = lead(aurocs, method, methods[0])
        rows.append(
            {
                "method": method,
                **own,
                "gap": gap["mean"],
                "gap_low": gap["low"],
                "gap_high": gap["high"],
                "is_best": gap["outcome"] != LOSS,
                "guessing_bound": round(needed[method], 5),
                "beats_guessing": own["mean"] > needed[method],
            }
        )
    return pd.DataFrame(rows)


def gp_leads(aurocs: pd.DataFrame) -> pd.DataFrame:
    """Each GP's lead over the rival with the highest AUROC on these very rows."""
    rival = aurocs.iloc[0].drop(GPS).idxmax()
    return pd.DataFrame([{"method": gp, "rival": rival, **lead(aurocs, gp, rival)} for gp in GPS])


def answer(ranked: pd.DataFrame, n_targets: int, n_others: int) -> str:
    if min(n_targets, n_others) < MIN_ROWS:
        return TOO_FEW_ROWS
    if not ranked["beats_guessing"].any():
        return GUESSING
    return CLEAR


def judge(draws: pd.DataFrame, n_targets: int, n_others: int) -> dict[str, pd.DataFrame]:
    """From fair_draws.csv, and the numbers of rows that some split tests."""
    aurocs = draws.pivot_table("auroc", "draw", "method", sort=False)
    ranked = ranking(aurocs, n_targets, n_others)
    summary = {
        "answer": answer(ranked, n_targets, n_others),
        "top": ranked["method"].iloc[0],
        "tested_targets": n_targets,
        "tested_others": n_others,
        "rows_needed": MIN_ROWS,
        "risk": RISK,
    }
    return {"answer": pd.DataFrame([summary]), "ranking": ranked, "gp_leads": gp_leads(aurocs)}
