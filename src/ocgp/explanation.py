"""The table that `explain` returns."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ocgp.base import check_number

CELLS = 2**20  # formulas times rows held at once


def explanation(
    labels: Any,
    X: np.ndarray,
    formulas: Sequence[str],
    bands: np.ndarray,
    judge: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    top: int,
) -> pd.DataFrame:
    """For each row, the `top` formulas outside their band that weigh most against it.

    `judge` gives the values and weights for some rows, with a column for each formula.
    """
    check_number("top", top, Integral, 1)
    index = labels.index if isinstance(labels, pd.DataFrame) else pd.RangeIndex(len(X))
    texts, step, parts = np.array(formulas, dtype=object), max(1, CELLS // len(formulas)), []
    for start in range(0, len(X), step):
        values, weights = judge(X[start : start + step])
        inside = (values >= bands[:, 0]) & (values <= bands[:, 1])
        order = np.argsort(np.where(inside, np.inf, -weights), axis=1, kind="stable")[:, :top]
        row, place = np.nonzero(~np.take_along_axis(inside, order, axis=1))
        which = order[row, place]
        part = {
            "row": index.to_flat_index()[start + row],
            "formula": texts[which],
            "value": values[row, which].astype(float),
            "low": bands[which, 0].astype(float),
            "high": bands[which, 1].astype(float),
            "weight": weights[row, which],
        }
        parts.append(pd.DataFrame(part))
    return pd.concat(parts, ignore_index=True)
