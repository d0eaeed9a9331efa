"""Methods compared over many data sets."""

import numpy as np
import pandas as pd
from scipy import stats

from ocgp.study.judging.stats import estimate
from ocgp.study.names import METHODS


def critical_difference(n_methods: int, n_sets: int) -> float:
    """Nemenyi's, at the 5% level: mean ranks that lie closer are not told apart."""
    q = stats.studentized_range.ppf(0.95, n_methods, np.inf) / np.sqrt(2)
    return float(q * np.sqrt(n_methods * (n_methods + 1) / (6 * n_sets)))


def over_sets(values: pd.Series) -> dict[str, float]:
    """The mean, with a 95% interval if there are several sets."""
    if len(values) < 2:
        return {"mean": values.mean(), "low": np.nan, "high": np.nan}
    return estimate(values)._asdict()


def best_in_bold(values: pd.DataFrame) -> pd.DataFrame:
    """As text, with a column for each method."""
    cells = values.map("{:.3f}".format).rename(columns=METHODS)
    return cells.mask(values.eq(values.max(axis=1), axis=0).to_numpy(), "**" + cells + "**")
