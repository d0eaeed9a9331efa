"""Tables with a row for each run: the learning curves, the variants, and the other controls."""

from typing import Any

import pandas as pd

from ocgp.study.replication.archives import Runs


def trials(runs: Runs, rows: list[dict[str, Any]], columns: list[str] | None) -> pd.DataFrame:
    """`rows` has the first columns for each run. Its results follow: `columns`, or its summary."""
    swept = runs.sweep_votes()
    found = pd.DataFrame([swept[name].summary for name in runs.names]).drop(columns="seconds")
    if columns:
        dr, fpr = found["dr_trained"], found["fpr_trained"]
        found = found.assign(balanced_accuracy=(dr + 1 - fpr) / 2, dr=dr, fpr=fpr)[columns]
    return pd.concat([pd.DataFrame(rows), found], axis=1)
