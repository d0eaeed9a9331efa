"""A rule as plain data, and back. A rules file and a model hold the same entries."""

import ast
import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import MISSING, fields
from difflib import get_close_matches
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from ocgp.cells.text import listing, quoted
from ocgp.errors import InputError
from wrongcells.strict.cells import Value
from wrongcells.strict.expression import Expression, parse, renamed, symbol
from wrongcells.strict.identities import Identity, IdentityByGroup, is_identity
from wrongcells.strict.keys import Key
from wrongcells.strict.orders import Comparison, ComparisonByGroup
from wrongcells.strict.presence import AcceptedValues, AtLeastOne, NotConstant, NotNull
from wrongcells.strict.ranges import Range
from wrongcells.strict.rule import Rule
from wrongcells.strict.shapes import Shape
from wrongcells.strict.spelling import Spelling
from wrongcells.strict.totals import NeverFalls
from wrongcells.strict.unique import Unique, UniqueRows
from wrongcells.strict.words import Date, Number

KINDS: dict[str, type[Rule]] = {
    kind.word: kind
    for kind in (
        Comparison, IdentityByGroup, NotNull, Unique, UniqueRows, AcceptedValues, Key, NeverFalls,
        AtLeastOne, NotConstant, Number, Date, Spelling, Shape, Range,
    )
}  # fmt: skip
SIGNS = "not_negative"  # short for `x >= 0`, for each of its columns
NAMES = ("column", "columns", "key", "gives", "by", "per", "order_by")
BY_NAME = ("inputs_rounded_to", "digits")  # mappings from columns
EXPRESSIONS = ("expression", "expressions", "unless")
TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


class Mistake(InputError):
    """`about` is the part of an entry that is at fault."""

    def __init__(self, message: str, about: object = None) -> None:
        super().__init__(message)
        self.about = about


def unknown(what: str, given: str, choices: Collection[str]) -> Mistake:
    lower = {choice.lower(): choice for choice in choices}
    nearest = [lower[c] for c in get_close_matches(given.lower(), lower, 1, 0.3)]
    hint = f" Did you mean {quoted(nearest[0])}?" if nearest else ""
    return Mistake(
        f"there is no {what} {quoted(given)}.{hint} There are {listing(choices, 20)}.", given
    )


def settings(kind: type[Rule]) -> dict[str, Any]:
    """With their defaults. The first goes by the rule's word."""
    own = [f for f in fields(kind) if f.init and f.name not in ("rows", "kept")]
    own.sort(key=lambda f: (f.name == "unless", f.kw_only))
    return {f.name: [] if f.default_factory is list else f.default for f in own}


def entry_of(rule: Rule) -> dict[str, Any]:
    (first, _), *rest = settings(type(rule)).items()
    given = {name: value for name, default in rest if (value := getattr(rule, name)) != default}
    return {rule.word: getattr(rule, first)} | given


def rules_of(entry: Any, rename: Callable[[str], str] = str) -> Iterator[Rule]:
    """An entry may have a list of columns, for a rule about each."""
    if not isinstance(entry, dict) or not entry:
        raise Mistake("a rule has a kind and a colon, as in `- expression: total > 0`.", entry)
    words = [word for word in entry if word in KINDS or word == SIGNS]
    if [*entry] == ["unless"]:
        raise Mistake("an `unless` stands under its rule, without a dash.", entry)
    if not words:
        raise unknown("kind of rule", next(iter(entry)), [*KINDS, SIGNS])
    if words[1:]:
        raise Mistake(
            f"{quoted(words[1])} starts another rule, so it needs its own dash.", words[1]
        )
    given = dict(entry)
    if (head := given.pop(word := words[0])) in ("", [], {}):
        raise Mistake(f"{word} has no value.", word)
    if word == SIGNS:
        margins = (
            head if isinstance(head, dict) else dict.fromkeys(converted(head, list[str], word), 0)
        )
        each = (
            {"expression": f"{symbol(rename(n))} >= 0", "margin": m} for n, m in margins.items()
        )
        for own in each:
            yield from rules_of(own | given)
        return
    kind = KINDS[word]
    first = next(iter(settings(kind)))
    head = head if isinstance(head, dict) and kind is not IdentityByGroup else {first: head}
    for name in given.keys() & head.keys():
        raise Mistake(f"{word} has its {name} twice.", given[name])
    given = head | given
    if first == "column" and isinstance(names := given.get(first), list) and names:
        for name in names:
            yield built(kind, given | {first: name}, rename)
        return
    if kind is Comparison and is_identity(converted(given.get(first, ""), str, word)):
        kind = Identity
    if kind is IdentityByGroup:
        expressions = converted(given[first], dict[str, str], word, read=lambda text: text)
        kind = IdentityByGroup if are_equations(expressions) else ComparisonByGroup
    yield built(kind, given, rename)


def are_equations(expressions: dict[str, str]) -> bool:
    """Of which some compute. Others may give their column a constant."""
    signs = [parsed(text).sides for text in expressions.values()]
    are_all = all(sides and sides[1] is ast.Eq for sides in signs)
    return are_all and any(map(is_identity, expressions.values()))


def parsed(text: str) -> Expression:
    try:
        return parse(text)
    except InputError as error:
        raise Mistake(str(error), text) from None


def built(kind: type[Rule], given: dict[str, Any], rename: Callable[[str], str]) -> Rule:
    def as_expression(text: str) -> str:
        try:
            parse(text)
            return renamed(text, rename)
        except InputError as error:
            hint = " A text goes in quotes." * (
                isinstance(error, Mistake) and "=" in text and '"' not in text
            )
            raise Mistake(f"{error}{hint}", text) from None

    known, values = settings(kind), {}
    for name, value in given.items():
        if name not in known:
            raise unknown(f"setting of {kind.word}", name, known)
        read = rename if name in NAMES else as_expression if name in EXPRESSIONS else str
        values[name] = converted(value, hints(kind)[name], name, read)
        if name in BY_NAME:
            values[name] = {rename(column): each for column, each in values[name].items()}
    if absent := [
        name for name, default in known.items() if default is MISSING and name not in given
    ]:
        raise Mistake(f"{kind.word} needs {listing(absent)}.")
    rule = kind(**values)
    for name in BY_NAME:
        for column in values.get(name, {}).keys() - rule.names:
            raise Mistake(f"{name} lists {quoted(column)}, which the equation does not have.")
    return rule


def converted(value: Any, hint: Any, name: str, read: Callable[[str], str] = str) -> Any:
    """To the type of a field. A rules file gives nothing but text, lists and mappings."""
    if value in ("", [], {}):
        raise Mistake(f"{name} has no value.", value or name)
    if get_origin(hint) in (Union, UnionType) and type(None) in get_args(hint):
        hint = get_args(hint)[0]
    if get_origin(hint) is list:
        if isinstance(value, str) and "," in value:
            cure = 'as in [a, b]. A single one that has a comma is ["a, b"]'
            raise Mistake(f"the list of {name} goes in square brackets, {cure}.", value)
        values = value if isinstance(value, list) else [value]
        return [converted(each, get_args(hint)[0], name, read) for each in values]
    if get_origin(hint) is dict and isinstance(value, dict):
        return {str(k): converted(v, get_args(hint)[1], name, read) for k, v in value.items()}
    if isinstance(value, list | dict) or get_origin(hint) is dict:
        wanted = "a mapping" if get_origin(hint) is dict else "a single value here"
        raise Mistake(f"{name} must have {wanted}.", name)
    if hint in (str, Value):
        return read(value) if isinstance(value, str) else value
    if hint in (float, int):
        try:
            if 0 <= float(value) < math.inf:
                return hint(float(value))
        except ValueError:
            pass
        raise Mistake(f"{name} must be a number of at least 0, not {quoted(value)}.", value)
    choices = {choice: choice for choice in get_args(hint)} or TRUTHS
    if str(value).lower() not in choices:
        raise unknown(name, value, choices)
    return choices[str(value).lower()]
