"""The table that `explain` returns."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ocgp.base import check_number

CELLS = 2**20  # formulas times rows held at once


class Evidence(NamedTuple):
    """Arrays that broadcast to a line for each row and a column for each formula."""

    formula: np.ndarray
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    weight: np.ndarray


def explanation(
    given: Any, X: np.ndarray, judge: Callable[[np.ndarray], Evidence], n_formulas: int, top: int
) -> pd.DataFrame:
    """For each row, the `top` formulas outside their band that weigh most against it."""
    check_number("top", top, Integral, 1)
    labels = given.index if isinstance(given, pd.DataFrame) else pd.RangeIndex(len(X))
    step = max(1, CELLS // n_formulas)
    parts = []
    for start in range(0, len(X), step):
        found = Evidence(*np.broadcast_arrays(*judge(X[start : start + step])))
        inside = (found.value >= found.low) & (found.value <= found.high)
        order = np.argsort(np.where(inside, np.inf, -found.weight), axis=1, kind="stable")[:, :top]
        row, place = np.nonzero(~np.take_along_axis(inside, order, axis=1))
        columns = {name: array[row, order[row, place]] for name, array in found._asdict().items()}
        parts.append(pd.DataFrame({"row": labels.to_flat_index()[start + row], **columns}))
    table = pd.concat(parts, ignore_index=True)
    return table.astype({"formula": "str", "value": float, "low": float, "high": float})
