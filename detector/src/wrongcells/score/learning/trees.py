"""Grow a tree of conditions on the other columns, where they tell most about one column."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wrongcells.score.kernels import splits
from wrongcells.score.kernels.arithmetic import log
from wrongcells.score.kernels.splits import GAP_BIN, LEFT, N_BINS, RIGHT, STAY, Target
from wrongcells.score.scoring.columns import Categories, Column, Numbers
from wrongcells.score.scoring.scaling import quantiles, shorten
from wrongcells.score.scoring.tree import Split, Tree

N_QUANTILES = 128  # the bins of a number
PRICE = 1.0  # of a split, in nats, beside the price of its choices


class Plan(NamedTuple):
    """How to grow one tree."""

    inputs: np.ndarray
    n_splits: int
    chooses: np.ndarray  # whether each training row has a say in the conditions
    view: int  # see `learner.Task`


class Grower:
    """Grows trees on the training cells."""

    def __init__(self, columns: Sequence[Column], cells: np.ndarray) -> None:
        self.columns, self.cells = columns, cells
        self.is_category = np.array([isinstance(column, Categories) for column in columns])
        self.bins = np.full(cells.shape, GAP_BIN, np.uint8)
        for bins, line, is_category in zip(self.bins, cells, self.is_category, strict=True):
            values = line[np.isfinite(line)]
            bins[np.isfinite(line)] = 1 + (values if is_category else quantile_bins(values))
        counts = np.arange(cells.shape[1] + 1.0)
        self.entropies = counts * log(np.maximum(counts, 1))

    def grow(
        self,
        values: np.ndarray,
        rows: np.ndarray,
        plan: Plan,
        n_classes: int = 0,
        least_variance: float = 0.0,
    ) -> tuple[Tree, list[np.ndarray]]:
        """A tree for the values of these rows, best split first, and the rows of each node."""
        inputs, n_splits, chooses, _ = plan
        target = Target(values.astype(np.float64), n_classes, least_variance, self.entropies)
        scratch = splits.new_scratch(n_classes)
        price = PRICE + float(log(len(inputs) + 1)) / 2
        found: list[Split] = []
        offers: list[tuple[float, int, int, np.ndarray]] = []
        members, n_tried = [rows[chooses[rows]]], 0
        while len(found) < n_splits:
            for node in range(n_tried, len(members)):
                sides = np.zeros(N_BINS, np.uint8)
                column, gain = splits.best_split(
                    self.bins,
                    self.is_category,
                    inputs,
                    members[node],
                    target,
                    price,
                    scratch,
                    sides,
                )
                if column >= 0:
                    heapq.heappush(offers, (-gain, node, column, sides))
            if not offers:
                break
            _, node, column, sides = heapq.heappop(offers)
            goes_left, n_tried = sides[self.bins[column, members[node]]] == LEFT, len(members)
            members += [members[node][goes_left], members[node][~goes_left]]
            found.append(self.split(node, column, sides, *members[-2:]))
        tree = Tree(found)
        return tree, [*map(np.append, members, tree.members(self.cells, rows[~chooses[rows]]))]

    def split(
        self, node: int, j: int, sides: np.ndarray, left: np.ndarray, right: np.ndarray
    ) -> Split:
        """A split of bins, in the column's own values."""
        column = self.columns[j]
        gap_side = int(sides[GAP_BIN]) if column.counts[column.gap] else STAY
        if not isinstance(column, Numbers):
            return Split(node, j, np.nan, [gap_side, *sides[1 : 1 + len(column.values)].tolist()])
        below, above = (v[np.isfinite(v)] for v in (self.cells[j, left], self.cells[j, right]))
        if not (len(below) and len(above)):  # It parts gaps from numbers.
            return Split(node, j, 0.0, [gap_side, *[LEFT if len(below) else RIGHT] * 2])
        last, first = float(below.max()), float(above.min())
        cut = round(shorten((last + first) / 2, (first - last) / 2 + 1e-300), column.decimals)
        return Split(node, j, cut if last <= cut < first else last, [gap_side, LEFT, RIGHT])


def quantile_bins(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values)
    edges = np.unique(ordered)
    if len(edges) > N_QUANTILES:
        edges = np.unique(quantiles(ordered, np.linspace(0, 1, N_QUANTILES)))
    return np.searchsorted(edges, values)
