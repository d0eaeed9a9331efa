"""Small pieces of Markdown."""

import re
from collections.abc import Iterable, Sequence

from ocgp.study.names import title


def escape(text: object) -> str:
    """Text that Markdown, HTML and TeX all leave alone."""
    return re.sub(r"[&<>\"'`*_\[\]\\|$#~@:\r\n]", lambda match: f"&#{ord(match[0])};", str(text))


def name(dataset: str) -> str:
    return escape(title(dataset))


def anchor(heading: str) -> str:
    return re.sub(r"\W+", "-", heading.lower()).strip("-")


def section(heading: str, *blocks: str) -> str:
    return paragraphs(f'<a id="{anchor(heading)}"></a>', f"## {heading}", *blocks)


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block)


def contents(sections: Iterable[str]) -> str:
    headings = re.findall(r"^## (.+)$", "\n".join(sections), re.MULTILINE)
    links = (f"{n}. [{text}](#{anchor(text)})" for n, text in enumerate(headings, start=1))
    return paragraphs("## Contents", "\n".join(links))


def bullets(*items: str) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return paragraphs(caption, "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines))


def picture(path: str, heading: str, caption: str) -> str:
    return f"![{heading}]({path})\n\n**{heading}.** {caption}"


def series(items: Iterable[str], empty: str = "none") -> str:
    """As in "a, b and c"."""
    words = list(items) or [empty]
    if any("," in word for word in words):
        return "; ".join(words)
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def percent(value: float) -> str:
    return f"{value:.1%}" if value == value else "–"


def interval(*estimate: float, style: str = ".2f") -> str:
    mean, low, high = estimate
    return f"{mean:{style}} <small>({low:{style}} to {high:{style}})</small>"
