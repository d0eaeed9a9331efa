"""Values as a finding shows them."""

from collections.abc import Iterable

from ocgp.cells.spelling import SYMBOLS


def clipped(text: str, most: int = 48) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def joined(words: Iterable[str], last: str = "or") -> str:
    *first, final = words
    return f"{', '.join(first)} {last} {final}" if first else final


def with_unit(number: str, unit: str) -> str:
    if unit and unit in SYMBOLS:
        return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
    return number + unit if unit in ("", "%") else f"{number} {unit}"
