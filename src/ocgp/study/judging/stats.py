"""Intervals and paired tests over splits that share most of their rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

OVERLAP = 1 / 3  # of a 75/25 split, for a table of runs that gives none


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    p: float  # two-sided, against a mean of zero


def t_quantile(n: int) -> float:
    """The half-width, in standard errors, of a 95% interval from `n` values."""
    return float(special.stdtrit(n - 1, 0.975))


def estimate(values: pd.Series, overlap: float = 0, seed_variance: float = 0) -> Estimate:
    """The mean and its 95% interval, by a t that takes Nadeau and Bengio's correction.

    `overlap` is a split's test rows over the table's other rows; 0 for independent values. Splits
    share rows but no seeds, so the part of the variance that the seeds cause needs no correction.
    """
    n, mean, variance = len(values), float(values.mean()), float(values.std()) ** 2
    error = np.sqrt(variance / n + overlap * max(variance - seed_variance, 0))
    p = 2 * special.stdtr(n - 1, -abs(mean) / error) if error > 0 else float(mean == 0)
    return Estimate(mean, mean - t_quantile(n) * error, mean + t_quantile(n) * error, float(p))


def wilson(share: float, n: int) -> tuple[float, float]:
    """The 95% interval of a share of `n` cases. It is on the wide side if cases are fractions."""
    z = special.ndtri(0.975)
    half = z * np.sqrt(n * share * (1 - share) + z * z / 4)
    low, high = ((n * share + z * z / 2 + sign * half) / (n + z * z) for sign in (-1, 1))
    return float(np.clip(low, 0, 1)), float(np.clip(high, 0, 1))


def holm(p_values: pd.Series) -> pd.Series:
    ordered = p_values.sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)[p_values.index]


def between_seeds(
    runs: pd.DataFrame, by: str, measure: str, name: object, against: object
) -> float:
    """The variance within a split of a measure, or of a difference. What is absent has no seed."""
    wide = runs.pivot(index=["split", "seed"], columns=by, values=measure)
    wide = wide.reindex(columns=[name, against], fill_value=0)
    return float(np.nan_to_num((wide[name] - wide[against]).groupby("split").var().mean()))


def estimates(
    runs: pd.DataFrame,
    by: str,
    measure: str,
    against: object = "",
    seeds: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """An estimate for each data set and value of `by`; with `against`, of the paired difference.

    The measure lies between 0 and 1. `seeds` is a table like `runs`, with several seeds on a split.
    The p-values take Holm's adjustment within a data set; the intervals take none.
    """
    rows, unit = [], "split" if "split" in runs else "seed"
    for dataset, part in runs.groupby("dataset", sort=False):
        overlap = part["overlap"].mean() if "overlap" in part else OVERLAP * (unit == "split")
        wide = part.pivot_table(measure, unit, by, dropna=False)
        again = () if seeds is None else seeds[seeds["dataset"] == dataset]
        for name in part[by].unique():
            if name != against:
                values = wide[name] - wide[against] if against else wide[name]
                seeded = between_seeds(again, by, measure, name, against) if len(again) else 0
                averaged = len(part) / wide.size  # seeds behind each value
                rows.append((dataset, name, *estimate(values, overlap, seeded / averaged)))
    table = pd.DataFrame(rows, columns=["dataset", by, *Estimate._fields])
    table[["low", "high"]] = table[["low", "high"]].clip(-1 if against else 0, 1)
    return table.assign(p=table.groupby("dataset")["p"].transform(holm))
