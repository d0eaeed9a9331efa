"""What exported source has in place of the kernels and the schema: the same, in plain NumPy.

`export` copies these functions as text. In that text, the names in capitals are the model's.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ocgp.cells.spelling import HOURS, TRUTHS, clean, number
from wrongcells.tables.numbers import GAP_WORDS

MODEL: Any = None
FEATURES: list[str] = []
BY_NAME, OFFSET = False, 0.0
TYPES: dict[str, Any] = {}


def score_samples(X: Any) -> np.ndarray:
    """X is a DataFrame, or rows of values in the order of FEATURES. None and NaN are gaps."""
    if BY_NAME and hasattr(X, "columns"):
        given = {name: np.asarray(X[name]) for name in TYPES}
    else:
        X = np.asarray(X, dtype=getattr(X, "dtype", object))
        if X.ndim != 2 or X.shape[1] not in (len(FEATURES), len(TYPES)):
            raise ValueError(f"X must be a table with the columns {FEATURES}.")
        given = dict(zip(FEATURES if X.shape[1] == len(FEATURES) else TYPES, X.T, strict=True))
    return MODEL.score(np.array([encode(column, given[column.name]) for column in MODEL.columns]))


def predict(X: Any) -> np.ndarray:
    """+1 for a normal row, -1 for an outlier. The margin allows for rounding at a tie."""
    return np.where(score_samples(X) >= OFFSET - 1e-12, 1, -1)


def encode(column: Any, values: np.ndarray) -> np.ndarray:
    """A number, or a category's place. NaN is a gap, and infinity a category never seen."""
    unit, decimal, thousands, gaps = TYPES[column.name]

    def text(value: Any) -> str:
        is_gap = value is None or type(value).__name__ in ("NAType", "NaTType") or value != value
        return "" if is_gap else str(value)

    if hasattr(column, "places"):
        keys = (clean(text(value)) for value in values)
        return np.array([np.nan if k in ("", *gaps) else column.place(k) for k in keys])
    if values.dtype.kind == "m" and unit == HOURS:
        values = values / np.timedelta64(1, "h")
    if values.dtype.kind not in "biuf":
        texts = (text(v).replace(".", decimal if isinstance(v, float) else ".") for v in values)
        words = {*gaps, *GAP_WORDS}
        found = [number(TRUTHS.get(t.lower(), t), unit, decimal, thousands, words) for t in texts]
        values = np.array(found)
    codes = [*column.codes, *(number(gap, "", ".", None, ()) for gap in gaps)]
    if np.isinf(values).any():
        raise ValueError(f"Column {column.name!r} must hold finite numbers or gaps.")
    return np.where(np.isin(values, codes), np.nan, values.astype(np.float64))


def term_values(term: Any, leaves: Any) -> np.ndarray:
    """In a term, x is a column, and z the same less its middle and over its scale."""
    place = list(TYPES).index
    return term(lambda name: leaves.of(2 * place(name)), lambda n: leaves.of(2 * place(n) + 1))


def descend(cells: np.ndarray, *tree: np.ndarray) -> np.ndarray:
    columns, cuts, sides, children = tree
    nodes = np.zeros(cells.shape[1], int)
    for node in np.flatnonzero(children):
        rows = np.flatnonzero((nodes == node) & ~np.isinf(cells[columns[node]]))
        x = cells[columns[node], rows]
        slots = np.where(np.isnan(x), 0, 1 + (x if np.isnan(cuts[node]) else x > cuts[node]))
        side = sides[node, slots.astype(int)]
        nodes[rows] = np.where(side, children[node] + side - 1, node)
    return nodes


def squared_distances(Z: np.ndarray, centres: np.ndarray) -> Iterator[Any]:
    for start in range(0, max(len(Z), 1), 1000):
        pairs = zip(Z[start : start + 1000].T, centres.T, strict=True)
        yield sum(np.square(z[:, None] - c) for z, c in pairs)


def nearest(Z: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.concatenate([found.argmin(axis=1) for found in squared_distances(Z, centres)])


def sparseness(
    Z: np.ndarray, centres: np.ndarray, counts: np.ndarray, bandwidth: float, squarings: int
) -> np.ndarray:
    found, power = [], 2**squarings
    for distances in squared_distances(Z, centres):
        widened = bandwidth + distances / Z.shape[1]
        least = widened.min(axis=1)
        found.append(np.log(least) - np.log((least[:, None] / widened) ** power @ counts) / power)
    return np.concatenate(found) / 2
