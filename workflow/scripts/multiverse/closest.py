"""Choose the closest reading: a shortlist from the multiverse, then its reruns on other splits."""

from typing import Any

import pandas as pd

from multiverse.design import CROSSED, FITTED, unrefuted
from ocgp.study.replication.readings import CHOICES, DEFAULT

COMPOSITE = "composite"


def candidates(
    replicas: pd.DataFrame, size: int, further: dict[str, dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    """The nearest replicas, one with each choice at its nearest level, and any further ones."""
    nearest = replicas.sort_values("distance", kind="stable").drop_duplicates("replica")
    chosen = {
        f"replica {row['replica']}": {name: row[name] for name in FITTED}
        for row in nearest.head(size).to_dict("records")
    }
    levels = {name: nearest.groupby(name)["distance"].mean().idxmin() for name in FITTED}
    given = {name: {key: (DEFAULT | own)[key] for key in FITTED} for name, own in further.items()}
    return chosen | {name: unrefuted(own) for name, own in ({COMPOSITE: levels} | given).items()}


def shortlist(replicas: pd.DataFrame, reruns: pd.DataFrame, readings: pd.DataFrame) -> pd.DataFrame:
    """Each candidate with its nearest post-processing, by the reruns alone. The first is chosen."""
    each = reruns.groupby("split").first().assign(candidate=readings["name"])
    table = each.groupby(["candidate", *CHOICES], sort=False).agg(
        distance=("distance", "mean"),
        distance_sd=("distance", "std"),
        medians_distance=("medians_distance", "mean"),
    )
    table = table.reset_index().sort_values("distance", kind="stable").drop_duplicates("candidate")
    first = replicas.assign(candidate="replica " + replicas["replica"].astype(str))
    first = first.groupby(["candidate", *CROSSED])["distance"].first().rename("first_distance")
    table = table.join(first, on=["candidate", *CROSSED]).reset_index(drop=True)
    table["chosen"] = table.index == 0
    return table
