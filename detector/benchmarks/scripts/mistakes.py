"""Put the mistakes that people make into a table."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

Mistake = Callable[[Any, pd.Series, np.random.Generator], Any]


def exchanged(text: str, rng: np.random.Generator) -> str:
    """With two neighbours exchanged that differ, and are both digits or both small letters."""
    pairs = [text[k : k + 2] for k in range(len(text) - 1)]
    places = [k for k, p in enumerate(pairs) if p[0] != p[1] and p.isalnum() and p == p.lower()]
    k = rng.choice(places) if places else len(text)
    return text[:k] + text[k : k + 2][::-1] + text[k + 2 :]


def another(value: Any, column: pd.Series, rng: np.random.Generator) -> Any:
    return rng.choice(column[column != value].to_numpy())


# For each kind of mistake: the kind of column that gets it, and the value that it leaves.
MISTAKES: dict[str, tuple[str, Mistake]] = {
    "factor of 10": ("amount", lambda value, *_: round(value * 10, 6)),
    "factor of 1,000": ("amount", lambda value, *_: round(value * 1000, 6)),
    "wrong sign": ("amount", lambda value, *_: -value),
    "digits exchanged": ("amount", lambda value, _, rng: float(exchanged(f"{value:.10g}", rng))),
    "off by 10": ("amount", lambda value, *_: round(value + 10, 6)),
    "two months early": ("date", lambda value, *_: value - pd.DateOffset(months=2)),
    "wrong year": ("date", lambda value, *_: value + pd.DateOffset(years=18)),
    "id used twice": ("id", another),
    "letters exchanged": ("spelling", lambda value, _, rng: exchanged(value, rng)),
    "capitals": ("spelling", lambda value, *_: value.upper()),
    "another row's value": ("other", another),
    "broken code": (
        "code",
        lambda value, *_: value.replace("@", "") if "@" in value else value[1:],
    ),
}
TWICE = "row entered twice"


def spoil(
    table: pd.DataFrame, columns: dict[str, list[str]], n_each: int, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table with so many mistakes of each kind, one to a row; and their rows and columns."""
    spoilt, made = table.astype(object), []
    rows = iter(rng.permutation(np.arange(1, len(table), 2)).tolist())
    for kind, (wanted, mistake) in list(MISTAKES.items()) * n_each:
        if wanted in columns:
            row, name = next(rows), str(rng.choice(columns[wanted]))
            value = mistake(table.at[row, name], table[name][:row], rng) if row > 9 else None
            if value is not None and value != table.at[row, name]:
                spoilt.at[row, name] = value
                made.append((row, name, kind))
    for row in [next(rows) for _ in range(n_each)]:
        spoilt.loc[row] = spoilt.loc[row - 1]
        made.append((row, "", TWICE))
    return spoilt.infer_objects(), pd.DataFrame(made, columns=["row", "column", "kind"])
