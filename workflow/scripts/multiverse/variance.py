"""The spread of the main figures over the readings, parted into its sources."""

import pandas as pd

from multiverse.effects import effects
from multiverse.figures import figures
from multiverse.robustness import BEARING, between_splits

MAIN = ["participants", "accuracy_best", "best_gp", "auroc", "best_nusvm", "best_ocsvm"]


def from_seeds(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """For each data set, each figure's variance between sets of seeds, from two halves of them."""
    even, odd = (figures(tables, slice(start, None, 2))[MAIN] for start in (0, 1))
    of_half = ((even - odd) ** 2 / 2).groupby("dataset").mean()
    # Twice the seeds halve the variance of a mean or a median, but hardly that of a maximum.
    return (of_half / 2).assign(best_gp=of_half["best_gp"]).fillna(0)


def variance(tables: dict[str, pd.DataFrame], reruns: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Shares that sum to 1. What no choice, split or seed accounts for alone is `interactions`."""
    readings, rerun_readings = (t["readings"].set_index("split") for t in (tables, reruns))
    seed = from_seeds(tables)
    rerun_seed = from_seeds(reruns)
    again = figures(reruns)
    rows = []
    for dataset, own in figures(tables).groupby("dataset", sort=False):
        for figure in MAIN:
            values = own[figure].droplevel("dataset").dropna()
            shares = effects(values, readings, BEARING[figure])["share"]
            split = between_splits(again[figure].xs(dataset, level="dataset"), rerun_readings)
            total = max(values.var(ddof=0), 1e-12)
            shares["split"] = max(split - rerun_seed.loc[dataset, figure], 0) / total
            shares["seed"] = seed.loc[dataset, figure] / total
            shares["interactions"] = max(1 - shares.sum(), 0)
            # The parts are separate estimates, and together can come to more than the whole.
            rows += [(figure, dataset, *pair) for pair in (shares / shares.sum()).items()]
    return pd.DataFrame(rows, columns=["figure", "dataset", "source", "share"])
