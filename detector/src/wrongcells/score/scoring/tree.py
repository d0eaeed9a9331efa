"""A tree of conditions on the other columns."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ocgp.storage import index, numbers
from wrongcells.score.kernels.splits import LEFT, RIGHT, descend
from wrongcells.score.scoring.columns import Categories, Column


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
        return descend(cells, self.columns, self.cuts, self.sides, self.children)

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
