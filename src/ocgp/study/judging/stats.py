"""Intervals over repeats of an experiment, and over the cases behind a share."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    p: float  # two-sided, against a mean of zero


def t_quantile(n: int) -> float:
    """The half-width, in standard errors, of a 95% interval from `n` values."""
    return float(special.stdtrit(n - 1, 0.975))


def estimate(values: pd.Series, overlap: float = 0) -> Estimate:
    """The mean and its 95% interval, by a t that takes Nadeau and Bengio's correction.

    `overlap` is a split's test rows over the table's other rows; 0 for independent values.
    """
    n = len(values)
    mean = float(values.mean())
    error = float(values.std()) * np.sqrt(1 / n + overlap)
    p = 2 * special.stdtr(n - 1, -abs(mean) / error) if error > 0 else float(mean == 0)
    return Estimate(mean, mean - t_quantile(n) * error, mean + t_quantile(n) * error, float(p))


def over_sets(values: pd.Series) -> dict[str, float]:
    """The mean over data sets, with a 95% interval if there are several."""
    found = {"n_sets": len(values), "mean": values.mean(), "low": np.nan, "high": np.nan}
    if len(values) > 1:
        _, found["low"], found["high"], _ = estimate(values)
    return found


def wilson(share: float, n: int) -> tuple[float, float]:
    """The 95% interval of a share of `n` cases. It is on the wide side if cases are fractions."""
    z = special.ndtri(0.975)
    half = z * np.sqrt(n * share * (1 - share) + z * z / 4)
    low, high = ((n * share + z * z / 2 + sign * half) / (n + z * z) for sign in (-1, 1))
    return float(np.clip(low, 0, 1)), float(np.clip(high, 0, 1))


def holm(p_values: pd.Series) -> pd.Series:
    ordered = p_values.sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)[p_values.index]
