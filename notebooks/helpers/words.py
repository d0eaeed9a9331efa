"""Numbers and names as Markdown. In a template each is a filter: `{{ share | percent }}`."""

import re
from collections.abc import Iterable
from typing import Any

from ocgp.study import names


def text(value: object) -> str:
    """Text that Markdown, HTML and TeX all leave alone. Whatever a user wrote goes through it."""
    return re.sub(r"[&<>\"`*_\[\]\\|$#~@\r\n]|:(?! )", lambda m: f"&#{ord(m[0])};", str(value))


def title(dataset: str) -> str:
    """What a data set is called. Not a filter: a figure takes plain text."""
    return names.PAPER_SETS.get(dataset) or names.title(dataset)


def name(dataset: str) -> str:
    return text(title(dataset))


def reading(value: str) -> str:
    return f"<em>{text(value)}</em>"


def number(value: float, style: str = ".2f") -> str:
    return f"{value:{style}}".replace("-", "−") if value == value else "–"


def percent(value: float, decimals: int = 1) -> str:
    return number(value, f".{decimals}%")


def share(value: float) -> str:
    """A whole percentage that is 0% only for none, and 100% only for all."""
    return percent(min(max(value, 0.01), 0.99) if 0 < value < 1 else value, 0)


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
    low, high = share(row["share_low"]), share(row["share_high"])
    return share(row["share"]) + f" <small>({low} to {high})</small>" * (low != "–")


def count(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def series(items: Iterable[str], empty: str = "none") -> str:
    """As in "a, b and c"."""
    words = list(items) or [empty]
    if any("," in word for word in words):
        return "; ".join(words)
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


FILTERS = [text, name, reading, number, percent, share, share_of, interval, span, count, series]
