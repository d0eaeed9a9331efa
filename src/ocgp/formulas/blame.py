"""What speaks against a row: the evidence behind `FormulaDetector.explain`."""

from collections.abc import Sequence

import numpy as np

from ocgp.engine.distances import nearest
from ocgp.explanation import Evidence
from ocgp.formulas.formula import Formula
from ocgp.formulas.model import CAP, Model

LOCAL = 0.25  # Bands from a cluster's few rows, or from one centre, count for this much.


def column_reach(model: Model, X: np.ndarray) -> np.ndarray:
    """How far each scaled column of normal rows lies from the nearest centre, at most."""
    Z, centres = model.scaling.apply(X), model.density.centres
    offsets = np.abs(Z - centres[nearest(Z, centres)])
    return (np.maximum(np.quantile(offsets, 0.95, axis=0), 2.5 * offsets.mean(axis=0)) + 0.1).round(
        2
    )


def one_for_each_set_of_columns(formulas: Sequence[Formula]) -> list[Formula]:
    """The tightest; the others would say the same again."""
    first: dict[frozenset[int], Formula] = {}
    for formula in formulas:
        first.setdefault(formula.columns(), formula)
    return list(first.values())


@np.errstate(all="ignore")
def evidence(model: Model, reach: np.ndarray, names: Sequence[str], X: np.ndarray) -> Evidence:
    """Each column against the nearest centre, then the formulas that apply to each row."""
    (middle, scale), Z, leaf = model.scaling, model.scaling.apply(X), model.leaf_text(names)
    closest = model.density.centres[nearest(Z, model.density.centres)]
    texts = [np.broadcast_to(np.array(names, object), X.shape)]
    parts = [
        np.stack(np.broadcast_arrays(X, middle + scale * closest, scale * reach, np.inf, LOCAL))
    ]
    for layer in model.layers:
        shape = (len(X), max(map(len, layer.formulas)))
        text, part = np.empty(shape, object), np.ones((5, *shape))  # Unused places are in band.
        for cluster, rows, leaves in layer.clusters(X, Z):
            for k, formula in enumerate(one_for_each_set_of_columns(layer.formulas[cluster])):
                trust = 1.0 if layer is model.layers[0] else LOCAL
                text[rows, k], part[0, rows, k] = formula.text(leaf), formula.values(leaves)
                part[1:, rows, k] = np.array([[formula.centre], [formula.reach], [CAP], [trust]])
        texts.append(text)
        parts.append(part)
    value, centre, half, cap, trust = np.concatenate(parts, axis=2)
    weight = trust * np.fmin(np.abs(value - centre) / half, cap)
    return Evidence(np.hstack(texts), value, centre - half, centre + half, weight)
