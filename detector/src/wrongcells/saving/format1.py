"""Models from files of format 1, which had layers of formulas in place of rules.

They score as they always did. Reasons need columns and rules, which such a file lacks, so
stand-ins are made from its centres and its global formulas.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from ocgp.storage import index, numbers
from wrongcells.score.kernels.distances import nearest
from wrongcells.score.learning.columns import N_KNOTS
from wrongcells.score.learning.extremes import bulk
from wrongcells.score.scoring.columns import Numbers
from wrongcells.score.scoring.density import Density, restore_centres
from wrongcells.score.scoring.formula import Formula
from wrongcells.score.scoring.model import Model
from wrongcells.score.scoring.rules import Bands, RangeRule
from wrongcells.score.scoring.scaling import quantiles, scaled
from wrongcells.score.scoring.tree import Tree

RESIDUAL, BREACH = 0.8, 0.35  # weights in the score
CAP = 100  # on one formula's miss; a value that is undefined counts as this
INCOMPLETE = 100.0  # taken off the score of a row with a gap or a word
FIELDS = ("middle", "scale", "density", "layers", "n_rows", "reach")


class Banded(NamedTuple):
    formula: Formula
    spread: float  # the unit of z; rounding could make it 0
    reach: float  # Normal rows are expected within this distance of the centre.

    @classmethod
    def restore(cls, state: dict[str, Any], n_columns: int) -> Self:
        centre, spread, reach = numbers(state["band"], 3).tolist()
        if min(spread, reach) < 0:
            raise ValueError("a band has a negative width")
        return cls(Formula.restore(state | {"centre": centre}, n_columns), spread, reach)


class Layer(NamedTuple):
    """A row is judged by the formulas of the nearest centre."""

    centres: np.ndarray
    formulas: list[list[Banded]]


@dataclass(frozen=True, eq=False)
class LayeredModel(Model):
    layers: Sequence[Layer] = ()  # The first has one cluster: all rows.
    stored: dict[str, Any] = field(default_factory=dict)

    def formulas(self) -> list[Formula]:
        return [each.formula for layer in self.layers for own in layer.formulas for each in own]

    @property
    def breach_weight(self) -> float:
        """Bands from few rows deserve less trust."""
        return BREACH * self.stored["n_rows"] / (self.stored["n_rows"] + 50)

    @np.errstate(all="ignore")
    def score(self, cells: np.ndarray) -> np.ndarray:
        """Minus the sum of a row's sparseness, its residuals, and its worst breach."""
        assert self.density
        Z, leaves = self.coordinates(cells), self.leaves(cells)
        residual, breach = np.zeros(len(Z)), np.ones(len(Z))
        for layer in self.layers:
            clusters = nearest(Z, layer.centres)
            for cluster in np.unique(clusters):
                rows = np.flatnonzero(clusters == cluster)
                own, total = leaves.rows(rows), np.zeros(len(rows))
                for formula, spread, reach in layer.formulas[cluster]:
                    miss = np.abs(formula.values(own) - formula.centre)
                    total += np.log1p(np.fmin(miss / spread, CAP) ** 2 / 4)
                    if layer is self.layers[0]:
                        breach = np.maximum(breach, np.fmin(miss / reach, CAP))
                residual[rows] += total / len(layer.formulas[cluster]) / len(self.layers)
        total = (
            self.density.sparseness(Z) + RESIDUAL * residual + self.breach_weight * np.log(breach)
        )
        return -total - INCOMPLETE * ~np.isfinite(cells).all(axis=0)

    def state(self) -> dict[str, Any]:
        return self.stored

    @classmethod
    def restore(cls, state: dict[str, Any], names: Sequence[str]) -> Self:
        n = len(names)
        middles, scales, reaches = (numbers(state[k], n) for k in ("middle", "scale", "reach"))
        layers = [
            Layer(
                restore_centres(layer["centres"], n),
                [[Banded.restore(f, n) for f in own] for own in layer["formulas"]],
            )
            for layer in state["layers"]
        ]
        whole = all(len(centres) == len(formulas) and all(formulas) for centres, formulas in layers)
        if not whole or scales.min() <= 0 or any(len(first.centres) > 1 for first in layers[:1]):
            raise ValueError("a scale is not positive, or the clusters and formulas do not match")
        density, n_rows = Density.restore(state["density"], n), index(state["n_rows"], 2**31)
        parts = zip(names, middles, scales, reaches, density.centres.T, strict=True)
        columns = [column_from(*part, max(n_rows, 1)) for part in parts]
        tightest = {
            (each.formula.column, each.formula.columns()): each
            for each in (layers[0].formulas[0][::-1] if layers else [])
            if len(each.formula.columns()) > 1 and not each.formula.is_square
        }
        rules = [rule_from(each, columns, max(n_rows, 1)) for each in tightest.values()]
        return cls(columns, rules, density, 0, True, layers, {k: state[k] for k in FIELDS})


def column_from(
    name: str, middle: float, scale: float, reach: float, centres: np.ndarray, n_rows: int
) -> Numbers:
    """The centres show a column's values, to two decimals of its scale."""
    values = bulk(middle + scale * np.sort(centres))
    is_whole = np.abs(scaled(values, values.round(), scale)).max() < 0.02 and scale < 10
    decimals = 0 if is_whole else min(max(2 - math.floor(math.log10(scale)), 0), 250)
    knots = quantiles(values, np.linspace(0, 1, N_KNOTS))
    if len(centres) < n_rows / 2 and not is_whole:  # Few centres lie well inside the range.
        knots[[0, -1]] += np.array([-1, 1]) * scale * abs(reach) / 2
    counts, step = np.array([n_rows, 0]), 10.0**-decimals
    return Numbers(name, np.zeros(0), counts, middle, scale, step, decimals, knots.round(decimals))


def rule_from(banded: Banded, columns: Sequence[Numbers], n_rows: int) -> RangeRule:
    """The file does not say how often a formula held."""
    formula, column = banded.formula, columns[banded.formula.column]
    reach = max(banded.reach, column.step)
    bands = np.array([[n_rows], [np.nan], [0], [reach / 3], [-reach], [reach]])
    return RangeRule(formula.column, column, formula, Tree(), Bands(*bands))
