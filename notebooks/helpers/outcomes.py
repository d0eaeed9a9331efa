"""Differences that have an `outcome`, as cells and as words."""

import pandas as pd

from helpers.words import interval, name, series

MARKS = {"win": "&nbsp;▲", "tie": "", "loss": "&nbsp;▼"}
WORDS = {"win": "clearly higher", "loss": "clearly lower", "tie": "not clearly different"}


def difference(row: pd.Series, style: str = "+.2f") -> str:
    mean, space, bounds = interval(row, style).partition(" ")
    return mean + MARKS[row["outcome"]] + space + bounds


def where(differences: pd.DataFrame) -> str:
    """As in "clearly higher on Liver, and not clearly different on Breast and C-heart"."""
    parts = []
    for outcome, words in WORDS.items():
        datasets = differences.loc[differences["outcome"] == outcome, "dataset"]
        if len(datasets):
            parts.append(f"{words} on {series(map(name, datasets))}")
    if len(parts) > 1:
        parts[-1] = f"and {parts[-1]}"
    return ", ".join(parts)


def turned(differences: pd.DataFrame) -> pd.DataFrame:
    """The rows of `method` minus `against`, as seen from the other side."""
    return differences.assign(
        method=differences["against"],
        against=differences["method"],
        mean=-differences["mean"],
        low=-differences["high"],
        high=-differences["low"],
        outcome=differences["outcome"].replace({"win": "loss", "loss": "win"}),
    )
