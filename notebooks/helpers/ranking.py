"""Methods compared over many data sets."""

import pandas as pd

from ocgp.study.names import METHODS


def best_in_bold(values: pd.DataFrame) -> pd.DataFrame:
    """As text, with a column for each method."""
    cells = values.map("{:.3f}".format).rename(columns=METHODS)
    is_best = values.eq(values.max(axis=1), axis=0).to_numpy()
    return cells.mask(is_best, "**" + cells + "**")
