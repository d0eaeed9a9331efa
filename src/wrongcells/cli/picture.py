"""A small picture of one row against normal ones, as shapes for the page's template to draw."""

import re
from typing import Any

import numpy as np
import pandas as pd

from wrongcells.tables.text import key

LEFT, RIGHT, TOP, BOTTOM = 58, 290, 12, 142  # the plot's edges
POINTS, BINS, BARS, NEIGHBOURS = 500, 30, 6, 20
Picture = dict[str, Any]


def short(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def tick(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.4g}"


class Axis:
    """It has a tick at the row's value, and at each end of the normal ones."""

    def __init__(self, normal: pd.Series, value: float, start: int, stop: int) -> None:
        low, high = min(normal.min(), value), max(normal.max(), value)
        margin = 0.06 * (high - low) or abs(low) or 1
        self.span, self.edges = (low - margin, high + margin), (start, stop)
        self.ticks: list[tuple[float, str]] = []
        for shown in (value, normal.max(), normal.min()):
            room = 16 if start > stop else 44
            if all(abs(self(shown) - place) > room for place, _ in self.ticks):
                self.ticks.append((self(shown), tick(shown)))

    def __call__(self, values: Any) -> Any:
        return np.interp(values, self.span, self.edges).round(1)


def picture(column: str, row: dict[str, Any], reason: str, normal: pd.DataFrame) -> Picture | None:
    """`row` holds the model's columns: floats, which are NaN for a word or a gap, and text."""
    if column not in normal or normal[column].count() < 5:
        return None
    if not isinstance(row[column], float):
        return bars(column, row, reason, normal)
    numbers = [
        name for name, value in row.items() if isinstance(value, float) and np.isfinite(value)
    ]
    if column not in numbers:
        return None
    normal = alike(column, row, reason, normal)
    table = normal[numbers].astype(float).replace([np.inf, -np.inf], np.nan).dropna(subset=column)
    if table.empty:
        return None
    partner = best_partner(column, row, reason, table)
    if partner is None:
        return histogram(column, row[column], table[column]) | normal.attrs
    points = table[[partner, column]].dropna()
    x, y = (
        Axis(points[partner], row[partner], LEFT, RIGHT),
        Axis(points[column], row[column], BOTTOM, TOP),
    )
    points = points.sample(min(POINTS, len(points)), random_state=0)
    return normal.attrs | {
        "points": list(zip(x(points[partner]), y(points[column]), strict=True)),
        "mark": (x(row[partner]), y(row[column])),
        "x": (short(partner, 40), x.ticks),
        "y": (short(column, 24), y.ticks),
    }


def is_named(name: str, reason: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", reason))


def alike(column: str, row: dict[str, Any], reason: str, normal: pd.DataFrame) -> pd.DataFrame:
    """The normal rows that share the row's categories which the reason names, if enough do."""
    shared: list[str] = []
    for name, value in row.items():
        if name != column and isinstance(value, str) and is_named(name, reason):
            same = normal[normal[name].map(key) == key(value)]
            if same[column].count() >= NEIGHBOURS:
                normal, shared = same, [*shared, f"{name} is {value}"]
    normal = normal.copy(deep=False)
    normal.attrs = {"among": short(" and ".join(shared), 80)}
    return normal


def best_partner(column: str, row: dict[str, Any], reason: str, table: pd.DataFrame) -> str | None:
    """Of the columns that the reason names, the one beside which the row stands out most."""

    def distance(name: str) -> float:
        pair = table[[name, column]].dropna()
        offsets = (pair - [row[name], row[column]]) / pair.std().replace(0, 1)
        return np.hypot(offsets[name], offsets[column]).nsmallest(NEIGHBOURS // 4).mean()

    named = [name for name in table if name != column and is_named(name, reason)]
    return max((name for name in named if table[name].nunique() > 1), key=distance, default=None)


def histogram(column: str, value: float, normal: pd.Series) -> Picture:
    x = Axis(normal, value, LEFT - 30, RIGHT)
    counts, edges = np.histogram(x(normal), BINS, x.edges)
    heights = np.where(counts, np.maximum(counts / counts.max() * (BOTTOM - TOP), 1.5), 0).round(1)
    width = round(edges[1] - edges[0] - 1, 1)
    return {
        "boxes": [
            (round(left, 1), BOTTOM - height, width, height)
            for left, height in zip(edges, heights, strict=False)
            if height
        ],
        "mark": (x(value), BOTTOM - 7),
        "x": (short(column, 40), x.ticks),
    }


def bars(column: str, row: dict[str, Any], reason: str, normal: pd.DataFrame) -> Picture:
    """The categories' shares, among the rows that are nearest in a number that the reason names."""
    normal, value = alike(column, row, reason, normal), row[column] or "(empty)"
    among = [normal.attrs["among"]]
    for name, number in row.items():
        if isinstance(number, float) and np.isfinite(number) and is_named(name, reason):
            size = max(len(normal) // 5, NEIGHBOURS)
            normal = normal.loc[(normal[name].astype(float) - number).abs().nsmallest(size).index]
            among.append(f"{name} is near {tick(number)}")
    shares = normal[column].astype(object).fillna("(empty)").value_counts(normalize=True)
    own = next((label for label in shares.index if key(label) == key(value)), value)
    labels = [*shares.index.drop(own, errors="ignore")[: BARS - 1], own]
    step, left = (BOTTOM - TOP) / BARS, LEFT + 42
    rows = [
        (TOP + i * step + 8, short(str(label), 15), shares.get(label, 0.0))
        for i, label in enumerate(labels)
    ]
    length = (RIGHT - left - 50) / max(shares.max(), 1e-9)
    return {
        "boxes": [(left, y - 7, round(share * length, 1), 14) for y, _, share in rows],
        "labels": [(left - 6, y, label, f"{share:.0%}") for y, label, share in rows],
        "mark": (left + rows[-1][2] * length + 8, rows[-1][0]),
        "x": (short(column, 40), []),
        "among": short(" and ".join(filter(None, among)), 80),
    }
