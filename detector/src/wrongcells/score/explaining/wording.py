"""Values, ranges and conditions, in the user's names and units."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from wrongcells.score.scoring.columns import Categories, Column, Numbers
from wrongcells.score.scoring.tree import Split, Tree
from wrongcells.tables.text import clipped, joined


def one_line(text: str, most: int = 48) -> str:
    return clipped(" ".join(text.split()), most)


def names(columns: Sequence[Column], places: Iterable[int], last: str = "and") -> str:
    return joined((one_line(columns[j].name) for j in places), last)


def value_text(column: Column, cell: float) -> str:
    if math.isnan(cell):
        return "missing"
    if isinstance(column, Categories):
        return one_line(column.labels[int(cell)])
    assert isinstance(column, Numbers)
    if column.decimals == 0 and cell % 1 == 0 and abs(cell) < 1e15:
        return str(int(cell))
    rounded = round(float(cell), column.decimals + 1)
    return repr(float(f"{rounded or cell:.{15 if abs(cell) < 1e15 else 6}g}") + 0.0)


def range_text(column: Column, low: float, high: float) -> str:
    return " to ".join(dict.fromkeys([value_text(column, low), value_text(column, high)]))


def gap_text(column: Column) -> str:
    codes = column.codes if isinstance(column, Numbers) else []
    return joined(["missing", *(value_text(column, code) for code in codes)], "or")


def classes_text(column: Column, classes: Sequence[int]) -> str:
    """Such as `a, b or missing`."""
    has_values = len(column.values) > 0
    special = {column.gap: gap_text(column), column.other: "another number" if has_values else ""}
    words = [
        (special[k] or "given") if k in special else value_text(column, column.values[k])
        for k in classes
    ]
    return joined(words, "or")


def conditions(columns: Sequence[Column], tree: Tree, node: int) -> dict[int, str]:
    """What holds of each column on the way to the node."""
    steps: dict[int, list[tuple[Split, int]]] = {}
    for split, side in tree.steps(node):
        steps.setdefault(split.column, []).append((split, side))
    return {
        j: f"{one_line(columns[j].name)} is {condition(columns[j], own)}"
        for j, own in steps.items()
    }


def condition(column: Column, steps: Sequence[tuple[Split, int]]) -> str:
    passes: Any = np.all([np.equal(split.sides, side) for split, side in steps], axis=0)
    gaps = [column.gap] * bool(passes[0])
    if isinstance(column, Categories):
        return categories_text(column, [*np.flatnonzero(passes[1:]), *gaps])
    assert isinstance(column, Numbers)
    if any(side not in split.sides[1:] for split, side in steps):
        return gap_text(column)
    above = max((s.cut for s, side in steps if s.sides[1] != side), default=-np.inf)
    up_to = min((s.cut for s, side in steps if s.sides[2] != side), default=np.inf)
    return interval_text(column, above, up_to) + (f" or {gap_text(column)}" if gaps else "")


def categories_text(column: Column, classes: Sequence[int]) -> str:
    rest = [k for k in np.flatnonzero(column.counts).tolist() if k not in classes]
    if rest == [column.gap]:
        return "given"
    if 0 < len(rest) < len(classes):
        return f"not {classes_text(column, rest)}"
    return classes_text(column, classes) if classes else "unknown"


def interval_text(column: Numbers, above: float, up_to: float) -> str:
    inside = column.values[(column.values > above) & (column.values <= up_to)]
    if column.is_discrete and len(inside) == 1:
        return value_text(column, inside[0])
    if np.isinf(above):
        return "given" if np.isinf(up_to) else f"at most {value_text(column, up_to)}"
    over = f"over {value_text(column, above)}"
    return over if np.isinf(up_to) else f"{over} up to {value_text(column, up_to)}"


def percent(share: float) -> str:
    """Never 100% of what has an exception."""
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}" if share > 0.99 else f"{share:.0%}"
