"""A rules file's YAML as texts, lists and mappings. Each text knows its place in the file."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import yaml

from ocgp.cells.text import key, quoted
from wrongcells.strict.entries import Mistake

MAX_BYTES = 2_000_000
TOO_LONG = f"written out, the rules would be over the limit of {MAX_BYTES / 1e6:g} MB."


class Text(str):
    line: int
    comment = ""  # that follows it, with the spaces before the #


class Reader:
    """Every value stays text, so that neither `no` nor `007` changes."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.seen: set[int] = set()
        self.length = 0  # of all texts. An alias repeats one without taking room in the file.

    def plain(self, node: yaml.Node) -> Any:
        text = Text(node.value if isinstance(node, yaml.ScalarNode) else "")
        text.line = node.start_mark.line + 1
        self.length += len(text)
        if self.length > MAX_BYTES:
            raise Mistake(TOO_LONG, text)
        if isinstance(node, yaml.ScalarNode):
            text.comment = self.comment_after(node)
            return text
        if id(node) in self.seen:
            raise Mistake("a list cannot be used twice. Write it out.", text)
        self.seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(each) for each in node.value]
        found: dict[Text, Any] = {}
        for name, value in ((self.plain(k), self.plain(v)) for k, v in node.value):
            if not isinstance(name, Text):
                raise Mistake("a name must stand before the colon.", text)
            if name in found:
                raise Mistake(f"{quoted(name)} is there twice. Each rule starts with a dash.", name)
            found[name] = value
        return found

    def comment_after(self, node: yaml.ScalarNode) -> str:
        if node.style or node.end_mark.line >= len(self.lines):
            return ""
        comment = re.compile(r"\s+#.*").match(self.lines[node.end_mark.line], node.end_mark.column)
        return comment[0] if comment else ""


def read_yaml(content: bytes) -> Any:
    node = yaml.compose(content, yaml.BaseLoader)
    if node is None:
        return None
    text = content.decode(yaml.reader.Reader(content).encoding).lstrip("\ufeff")
    return Reader(re.split("\r\n|[\r\n\x85\u2028\u2029]", text)).plain(node)


def texts_in(part: Any) -> Iterator[Text]:
    if isinstance(part, dict):
        part = [each for pair in part.items() for each in pair]
    if isinstance(part, list):
        for each in part:
            yield from texts_in(each)
    elif isinstance(part, Text):
        yield part


def line_of(part: Any) -> int:
    return next((text.line for text in texts_in(part)), 0)


def refuse_cut_names(entry: Any, names: Collection[str]) -> None:
    """To YAML, the end of `Order #` is a comment. After two spaces, a longer one is meant so."""
    for text in (text for text in texts_in(entry) if text.comment):
        for name in names:
            start, _, end = key(name).partition("#")
            comment = key(text.comment)
            end = f"#{end}"
            is_cut = comment == end or (text.comment[1] == "#" and comment.startswith(end))
            if is_cut and re.search(rf"(?<!\w){re.escape(start.strip())}$", key(text)):
                raise Mistake(
                    f"a # starts a comment, and so cuts the name {quoted(name)}. Put the whole "
                    "value in quotes, or two spaces before a comment.",
                    text,
                )
