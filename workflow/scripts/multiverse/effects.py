"""How much of a figure's spread over the readings each choice accounts for."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy import special

from multiverse.design import CROSSED, FITTED


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each value, the mean of its group. The groups are numbered from 0."""
    return (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]


def squares(values: np.ndarray, groups: np.ndarray) -> float:
    """The sum of squares between the groups."""
    return float(np.square(group_means(values, groups) - values.mean()).sum())


def effects(values: pd.Series, readings: pd.DataFrame, among: Collection[str]) -> pd.DataFrame:
    """For each choice, its `share` of the variance less what chance would give, and its `p`.

    An analysis of variance with main effects. The readings of one replica share their fits, so a
    fitted choice is tested against the replicas' spread, and a crossed one within replicas.
    """
    readings = readings.loc[values.index]
    y = values.to_numpy(float)
    levels = {name: pd.factorize(readings[name])[0] for name in ("replica", *among)}
    replica = levels["replica"]
    total = float(np.square(y - y.mean()).sum())
    n_replicas = int(replica.max()) + 1
    means = group_means(y, replica)
    _, first, sizes = np.unique(replica, return_index=True, return_counts=True)

    def left_over(names: list[str]) -> tuple[float, int]:
        """What these choices leave of the replicas' sum of squares, and its degrees of freedom."""
        columns = [levels[n][first] == k for n in names for k in range(levels[n].max() + 1)]
        design = np.column_stack([np.ones(n_replicas), *columns]) * np.sqrt(sizes)[:, None]
        wanted = means[first] * np.sqrt(sizes)  # A replica weighs as much as its readings.
        weights, _, rank, _ = np.linalg.lstsq(design, wanted, rcond=1e-10)
        return float(np.square(wanted - design @ weights).sum()), n_replicas - int(rank)

    fitted = [name for name in FITTED if name in among]
    rows = {}
    error, freedom = left_over(fitted)
    for name in fitted:
        without, more = left_over([other for other in fitted if other != name])
        rows[name] = without - error, more - freedom, error, freedom
    for name in (name for name in CROSSED if name in among):
        own = squares(y - means, levels[name])
        n = int(levels[name].max())
        within = squares(y - means, replica * (n + 1) + levels[name])
        rows[name] = own, n, within - own, n * (n_replicas - 1)

    table = pd.DataFrame(rows.values(), rows, ["own", "n", "error", "freedom"])
    noise = (table["error"].clip(lower=1e-12 * total) / table["freedom"]).where(
        table["freedom"] > 0
    )
    ratio = table["own"].clip(lower=0) / table["n"] / noise
    share = (table["own"] - table["n"] * noise) / total if total > 1e-20 else 0 * noise
    p = special.fdtrc(table["n"], table["freedom"], ratio).where(share > 0)
    return pd.DataFrame({"share": share.clip(lower=0).fillna(0), "p": p.fillna(1)})
