"""Table 5's best case at a given number of looks at the test set."""

from collections.abc import Iterator

import numpy as np
import pandas as pd


def expected_best(accuracies: np.ndarray, n_looks: int) -> float:
    """The mean of the best accuracy over all ways to pick `n_looks` of the looks."""
    n = len(accuracies)
    # The chance that none of the k best is picked, for k = 0 to n.
    missed = np.cumprod([1, *np.maximum(1 - n_looks / (n - np.arange(n)), 0)])
    return float((np.sort(accuracies)[::-1] * -np.diff(missed)).sum())


def look_counts(n: int, *further: int) -> list[int]:
    """1, 2, 4 and so on, up to all `n`."""
    return sorted({min(count, n) for count in (*(2**power for power in range(20)), *further)})


def equal_looks(points: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Each method's expected best case by its looks, among them as many as each SVM has."""

    def rows() -> Iterator[tuple]:
        by_split = runs.groupby(["dataset", "split"])
        fitted = points.dropna(subset="accuracy")
        for key, own in fitted.groupby(["dataset", "split"], sort=False):
            seeds = by_split.get_group(key)
            looks = {
                m: part["accuracy"].to_numpy() for m, part in own.groupby("method", sort=False)
            }
            of_svms = [len(found) for method, found in looks.items() if method != "gp"]
            looks["gp_trained"] = seeds["accuracy_trained"].to_numpy()
            for method, found in looks.items():
                for n in look_counts(len(found), *of_svms):
                    yield *key, method, n, expected_best(found, n)
            per_run = round(len(looks["gp"]) / len(seeds))
            yield *key, "gp_one_run", per_run, seeds["accuracy_best"].mean()

    return pd.DataFrame(rows(), columns=["dataset", "split", "method", "looks", "accuracy"])
