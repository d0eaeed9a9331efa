"""A tree of conditions on the other columns, grown where it tells most about one column."""

import heapq
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ocgp.formulas.kernels import splits
from ocgp.formulas.kernels.arithmetic import log
from ocgp.formulas.kernels.splits import GAP_BIN, LEFT, N_BINS, RIGHT, STAY, Target
from ocgp.formulas.scoring.columns import Categories, Column, Numbers
from ocgp.formulas.scoring.scaling import quantiles, shorten
from ocgp.storage import index, numbers

N_QUANTILES = 128  # the bins of a number
PRICE = 1.0  # of a split, in nats, beside the price of its choices


class Split(NamedTuple):
    node: int
    column: int
    cut: float  # NaN for a category
    # The side of a gap, and then of each category, or of numbers up to the cut and above it.
    sides: Sequence[int]


class Tree:
    """Split k has the children `2k + 1` and `2k + 2`.

    A row stays at a split if no training row there was like it, so no condition is ever false of
    the rows that it is shown for.
    """

    def __init__(self, found: Sequence[Split] = ()) -> None:
        self.splits, self.size = found, 1 + 2 * len(found)
        self.columns, self.children = np.zeros((2, self.size), np.int64)
        self.cuts = np.zeros(self.size)
        self.sides = np.zeros((self.size, max((len(s.sides) for s in found), default=1)), np.uint8)
        for k, (node, column, cut, sides) in enumerate(found):
            self.columns[node], self.cuts[node], self.children[node] = column, cut, 2 * k + 1
            self.sides[node, : len(sides)] = sides

    def nodes(self, cells: np.ndarray) -> np.ndarray:
        """The last node that each row reaches."""
        out = np.zeros(cells.shape[1], np.int64)
        splits.descend(cells, self.columns, self.cuts, self.sides, self.children, out)
        return out

    def members(self, cells: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
        """Those of the rows that pass through each node."""
        passes = self.nodes(cells)[rows] == np.arange(self.size)[:, None]
        for node in range(self.size - 1, 0, -1):
            passes[self.parent(node)] |= passes[node]
        return [rows[own] for own in passes]

    def parent(self, node: int) -> int:
        return self.splits[(node - 1) // 2].node

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        return [*self.path(self.parent(node)), node] if node else [0]

    def steps(self, node: int) -> Iterator[tuple[Split, int]]:
        """Each split on the way to the node, and the side taken."""
        for child in self.path(node)[1:]:
            yield self.splits[(child - 1) // 2], LEFT if child % 2 else RIGHT

    def state(self) -> list[Any]:
        return [
            [node, column, None if np.isnan(cut) else cut, "".join(map(str, sides))]
            for node, column, cut, sides in self.splits
        ]

    @classmethod
    def restore(cls, state: list[Any], columns: Sequence[Column]) -> Self:
        found = []
        for k, (node, j, cut, digits) in enumerate(state):
            column, sides = columns[index(j, len(columns))], [index(int(d), 3) for d in digits]
            is_category = isinstance(column, Categories)
            if len(sides) != 1 + (len(column.values) if is_category else 2):
                raise ValueError("a condition does not fit its column")
            cut = np.nan if is_category else float(numbers(cut))
            found.append(Split(index(node, 2 * k + 1), j, cut, sides))
        return cls(found)


class Plan(NamedTuple):
    """How to grow one tree."""

    inputs: np.ndarray
    n_splits: int
    chooses: np.ndarray  # whether each training row has a say in the conditions
    view: int  # see `learning.Task`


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
