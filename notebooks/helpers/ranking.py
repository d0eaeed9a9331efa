"""Methods compared over many data sets."""

import numpy as np
import pandas as pd

from ocgp.study.judging.stats import estimate
from ocgp.study.names import METHODS


def over_sets(values: pd.Series) -> dict[str, float]:
    """The mean, with a 95% interval if there are several sets."""
    if len(values) < 2:
        return {"mean": values.mean(), "low": np.nan, "high": np.nan}
    return estimate(values)._asdict()


def best_in_bold(values: pd.DataFrame) -> pd.DataFrame:
    """As text, with a column for each method."""
    cells = values.map("{:.3f}".format).rename(columns=METHODS)
    is_best = values.eq(values.max(axis=1), axis=0).to_numpy()
    return cells.mask(is_best, "**" + cells + "**")
