"""Write rules as a file for their owner; and what Python users call to write and to check one."""

import hashlib
import math
import os
import re
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from ocgp.atomic import replacing
from ocgp.errors import InputError
from wrongcells.strict.declared import LEARNT_BEGINS, LEARNT_ENDS, VERSION, RulesFile
from wrongcells.strict.entries import SIGNS, entry_of
from wrongcells.strict.orders import Comparison
from wrongcells.strict.ranges import Range
from wrongcells.strict.rule import ColumnRule, Rule
from wrongcells.strict.rulebook import Rulebook
from wrongcells.tables.schema import Schema

SUFFIXES = (".yaml", ".yml")
HEAD = f"""\
{LEARNT_BEGINS}
# Delete a rule, add one, or give one an exception, as in `unless: status = "waived"`.
version: {VERSION}
rules:
"""
ROUTINE = "\n  # The rest say what each column is like.\n"
FOOT = "\n" + LEARNT_ENDS + " ({}).\n"


def flow(value: Any) -> str:
    """On one line, as it would stand in a list."""
    has_break = re.search(r"\\([nr]|x85|u202[89])", repr(value))
    style = '"' if has_break else None  # Only these quotes keep a line break on one line.
    options: dict[str, Any] = {"width": math.inf, "allow_unicode": True, "sort_keys": False}
    return yaml.safe_dump([value], default_flow_style=True, default_style=style, **options).strip()[
        1:-1
    ]


def lines(entry: dict[str, Any], comment: str) -> str:
    found = []
    for name, value in entry.items():
        if name == "expressions":
            found += [f"{name}:", *(f"  {flow(k)}: {flow(text)}" for k, text in value.items())]
        elif name == "values" and "key" in entry:
            found += [f"{name}:", *(f"  - {flow(line)}" for line in value)]
        else:
            found.append(f"{name}: {flow(value)}")
    found[0] = f"{found[0]}  # {comment}" if comment else found[0]
    return "  - " + "\n    ".join(found) + "\n"


def merged(rules: list[Rule]) -> list[str]:
    """Rules that are alike but for their column share an entry, unless a row breaks them."""
    groups: dict[str, list[Rule]] = {}
    for k, rule in enumerate(rules):
        label = repr(entry_of(rule) | {rule.word: ""}) if isinstance(rule, ColumnRule) else k
        is_sign = isinstance(rule, Comparison) and ">=" in rule.expression and rule.is_sign
        label = SIGNS if is_sign and not rule.unless else label
        groups.setdefault(str(k if rule.kept < rule.rows else label), []).append(rule)
    found = []
    for label, (rule, *alike) in groups.items():
        entry, comment = entry_of(rule), rule.count() if rule.rows else ""
        if label == SIGNS:
            margins = {each.column: each.margin or 0 for each in (rule, *alike)}  # type: ignore[attr-defined]
            entry = {SIGNS: margins if any(margins.values()) else list(margins)}
            comment += "; it may fall below 0 by its margin" * any(margins.values())
        elif alike:
            entry[rule.word] = [each.column for each in (rule, *alike)]
        elif isinstance(rule, ColumnRule | Range) and len(entry) > 1:
            unless = {"unless": entry.pop("unless")} if rule.unless else {}
            entry = {
                rule.word: {"column": entry.pop(rule.word)} | entry
                if len(entry) > 1
                else rule.column
            } | unless
        if alike and rule.rows:
            counts = sorted(each.rows for each in (rule, *alike))
            rows = " to ".join(dict.fromkeys(f"{n:,}" for n in (counts[0], counts[-1])))
            comment = comment.replace(rule.count(), f"each holds in all {rows} rows")
        found.append(lines(entry, comment))
    return found


def rules_text(book: Rulebook) -> str:
    if not book.is_learnt or not book.rules:
        raise InputError(" ".join(book.unchecked) or "No rule was found. Write your own.")
    rules = book.stated()
    telling, rest = ([r for r in rules if r.is_telling == kept] for kept in (True, False))
    text = "".join([HEAD, *merged(telling), ROUTINE * bool(rest), *merged(rest)])
    return text + FOOT.format(digest(text))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def is_unedited(path: str | os.PathLike[str]) -> bool:
    content = Path(path).read_text("utf-8", errors="replace")
    text = content[: -len(FOOT.format(digest("")))]
    return content == text + FOOT.format(digest(text))


def write_rules(source: Any, path: str | os.PathLike[str]) -> None:
    """Write the strict rules of a fitted `FormulaDetector`, or those that a DataFrame keeps."""
    if os.path.isfile(path) and os.path.getsize(path) and not is_unedited(path):
        raise InputError(f"{path} was edited or is no rules file, and would be overwritten.")
    if hasattr(type(source), "strict_rules_"):
        book = source.strict_rules_
    else:
        schema = schema_of(source)
        book = Rulebook.learn(source.rename(columns=str), schema)
    if book.unchecked:
        warnings.warn(" ".join(book.unchecked), stacklevel=2)
    with replacing(path) as draft:
        draft.write_text(rules_text(book), encoding="utf-8")


def check_rules(table: pd.DataFrame, rules: str | os.PathLike[str]) -> pd.DataFrame:
    """A line for each cell that breaks a rule of this file, as `wrong_cells` gives it."""
    declared = RulesFile(rules)
    book = declared.rulebook([table], schema_of(table, declared.names))
    return book.wrong_cells(table).drop(columns=["rule", "place"])


def schema_of(table: pd.DataFrame, wanted: set[str] | None = None) -> Schema:
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"Rules need a DataFrame, not a {type(table).__name__}. See `read_table`.")
    return Schema.learn(table.rename(columns=str), wanted=wanted)
