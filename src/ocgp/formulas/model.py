"""A fitted detector's parts, and the score that they add up to."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ocgp.formulas.density import Density, restore_centres
from ocgp.formulas.formula import Formula
from ocgp.formulas.scaling import Scaling
from ocgp.formulas.search import Layer
from ocgp.storage import index, numbers

STRAIN, BREACH = 0.8, 0.35  # weights in the score
CAP = 100  # on one formula's miss; a value that is undefined counts as this


class Model(NamedTuple):
    scaling: Scaling
    density: Density
    layers: list[Layer]  # The first has one cluster: all rows.
    n_rows: int  # that the formulas were fitted on

    def breach_weight(self) -> float:
        """Bands from few rows deserve less trust."""
        return BREACH * self.n_rows / (self.n_rows + 50)

    def score(self, X: np.ndarray) -> np.ndarray:
        """Minus the sum of a row's sparseness, its strain on all formulas, and its worst breach."""
        Z = self.scaling.apply(X)
        strain, breach = np.zeros(len(X)), np.ones(len(X))
        with np.errstate(all="ignore"):
            for layer in self.layers:
                for cluster, rows, leaves in layer.clusters(X, Z):
                    total = np.zeros(len(rows))
                    for formula in layer.formulas[cluster]:
                        miss = np.abs(formula.values(leaves) - formula.centre)
                        total += np.log1p(np.fmin(miss / formula.spread, CAP) ** 2 / 4)
                        if layer is self.layers[0]:
                            breach = np.maximum(breach, np.fmin(miss / formula.reach, CAP))
                    strain[rows] += total / len(layer.formulas[cluster]) / len(self.layers)
        sparse = self.density.sparseness(Z)
        return -(sparse + STRAIN * strain + self.breach_weight() * np.log(breach))

    def leaf_text(self, names: Sequence[str]) -> Callable[[int], str]:
        """How leaves read in the user's units."""

        def text(token: int) -> str:
            column, is_scaled = divmod(token, 2)
            middle, scale = (float(values[column]) for values in self.scaling)
            shifted = f"{names[column]} {'+' if middle < 0 else '-'} {abs(middle)!r}"
            return f"(({shifted}) / {scale!r})" if is_scaled else names[column]

        return text

    def state(self) -> dict[str, Any]:
        layers = [
            {"centres": centres, "formulas": [[f.state() for f in own] for own in formulas]}
            for centres, formulas in self.layers
        ]
        own = {"density": self.density._asdict(), "layers": layers, "n_rows": self.n_rows}
        return self.scaling._asdict() | own

    @classmethod
    def restore(cls, state: dict[str, Any], n_features: int) -> Self:
        scaling = Scaling(numbers(state["middle"], n_features), numbers(state["scale"], n_features))
        layers = [
            Layer(
                restore_centres(layer["centres"], n_features),
                [[Formula.restore(f, n_features) for f in own] for own in layer["formulas"]],
            )
            for layer in state["layers"]
        ]
        whole = all(len(centres) == len(formulas) and all(formulas) for centres, formulas in layers)
        if (
            not whole
            or scaling.scale.min() <= 0
            or any(len(first.centres) > 1 for first in layers[:1])
        ):
            raise ValueError("a scale is not positive, or the clusters and formulas do not match")
        density = Density.restore(state["density"], n_features)
        return cls(scaling, density, layers, index(state["n_rows"], 2**31))
