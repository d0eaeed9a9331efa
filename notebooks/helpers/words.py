"""Numbers, names and tables as Markdown."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import Markdown

from ocgp.study import names


def text(value: object) -> str:
    """Text that Markdown, HTML and TeX all leave alone. Whatever a user wrote goes through it."""
    return re.sub(r"[&<>\"`*_\[\]\\|$#~@\r\n]|:(?! )", lambda m: f"&#{ord(m[0])};", str(value))


def title(dataset: str) -> str:
    """What a data set is called. A figure takes it as it is, and Markdown through `name`."""
    return names.PAPER_SETS.get(dataset) or names.title(dataset)


def name(dataset: str) -> str:
    return text(title(dataset))


def number(value: float, style: str = ".2f") -> str:
    if pd.isna(value):
        return "–"
    shown = f"{value:{style}}".replace("-", "−")
    if re.search("[1-9]", shown):
        return shown
    return shown.lstrip("+−")  # A zero has no sign.


def percent(value: float, decimals: int = 1) -> str:
    return number(value, f".{decimals}%")


def share(value: float) -> str:
    """A whole percentage that is 0% only for none, and 100% only for all."""
    if 0 < value < 1:
        value = min(max(value, 0.01), 0.99)
    return percent(value, 0)


def interval(estimate: Any, style: str = ".2f") -> str:
    """Of anything that holds a `mean`, a `low` and a `high`."""
    mean, low, high = (number(estimate[key], style) for key in ("mean", "low", "high"))
    return mean if low == "–" else f"{mean} <small>({low} to {high})</small>"


def span(values: Any, style: str = ".2f") -> str:
    """As in "3 to 5", of a column or a table; one number if both ends read the same."""
    ends = (number(end, style) for end in (values.min(axis=None), values.max(axis=None)))
    return " to ".join(dict.fromkeys(ends))


def share_of(row: Any) -> str:
    """A share of the multiverse's readings, with its interval."""
    low = share(row["share_low"])
    high = share(row["share_high"])
    if low == "–":
        return share(row["share"])
    return f"{share(row['share'])} <small>({low} to {high})</small>"


def count(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def series(items: Iterable[str], empty: str = "none") -> str:
    """As in "a, b and c"."""
    words = list(items) or [empty]
    if any("," in word for word in words):
        return "; ".join(words)
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def each(values: pd.Series, style: str = ".2f") -> str:
    """As in "1 on Breast, 2 on Liver and 3 on C-heart"."""
    return series(f"{number(value, style)} on {name(dataset)}" for dataset, value in values.items())


def source(links: str) -> str:
    """The line under a table or a figure that leads to its data."""
    return f'<small class="source">Data: {links}</small>'


def table(cells: pd.DataFrame, caption: str, links: str = "") -> Markdown:
    """Cells that are already text, under their caption. Data sets get their titles."""
    cells = cells.fillna("").rename(index=lambda n: names.PAPER_SETS.get(n, n))
    cells = cells.rename(columns=lambda n: names.PAPER_SETS.get(n, n))
    labels = cells.index.to_frame(index=False).astype(str)
    if labels.shape[1] > 1:  # The outer label stands once, in bold.
        outer = labels.iloc[:, 0]
        labels.iloc[:, 0] = ("**" + outer + "**").mask(outer == outer.shift(), "")
    head = [*(n or "" for n in cells.index.names), *cells.columns]
    rows = [head, ["---"] * len(head), *np.hstack([labels, cells])]
    lines = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    parts = [caption.strip(), "\n".join(lines)]
    if links:
        parts.append(source(links))
    return Markdown("\n\n".join(parts))
