"""The paper's data sets with another target class."""

import pandas as pd

# Each problem, and the data set that it relabels.
RELABELLED = {"breast_healthy": "breast", "heart_healthy": "heart", "liver_drinks": "liver"}
LIGHT_DRINKING = 3  # half-pints a day


def relabel(table: pd.DataFrame, problem: str) -> pd.DataFrame:
    """The table of a relabelled problem, from its parent's."""
    features = table.iloc[:, :-1]
    is_target = table.iloc[:, -1]
    if problem == "liver_drinks":
        return features.drop(columns="drinks").assign(light=features["drinks"] < LIGHT_DRINKING)
    return features.assign(healthy=~is_target)
