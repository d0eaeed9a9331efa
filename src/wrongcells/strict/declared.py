"""Read a rules file, and fit its rules to the columns of a table."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from ocgp.errors import InputError
from wrongcells.strict.cells import Cells, Column
from wrongcells.strict.entries import Mistake, rules_of, unknown
from wrongcells.strict.expression import parse
from wrongcells.strict.identities import Identity
from wrongcells.strict.presence import AtLeastOne, NotNull
from wrongcells.strict.rule import Rule
from wrongcells.strict.rulebook import Rulebook, try_out
from wrongcells.strict.shapes import Shape
from wrongcells.strict.spelling import Spelling
from wrongcells.strict.unique import Unique
from wrongcells.strict.words import READABLE, Date, Number
from wrongcells.tables import dates, kinds
from wrongcells.tables.schema import DATE, EMPTY, NUMBER, TEXT, ColumnType, Schema
from wrongcells.tables.text import key, quoted

VERSION, MAX_BYTES = 1, 2_000_000
QUOTES = "An expression that starts with a backtick or a quote, or has a colon, goes in quotes."


class Text(str):
    """It knows its line of the file."""

    line: int


def plain(node: yaml.Node, seen: set[int]) -> Any:
    """Every value stays text, so that neither `no` nor `007` changes."""
    text = Text(node.value if isinstance(node, yaml.ScalarNode) else "")
    text.line = node.start_mark.line + 1
    if isinstance(node, yaml.ScalarNode):
        return text
    if id(node) in seen:
        raise Mistake("a list cannot be used twice. Write it out.", text)
    seen.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        return [plain(each, seen) for each in node.value]
    found: dict[Text, Any] = {}
    for name, value in ((plain(k, seen), plain(v, seen)) for k, v in node.value):
        if not isinstance(name, Text):
            raise Mistake("a name must stand before the colon.", text)
        if name in found:
            raise Mistake(f"{quoted(name)} is there twice. Each rule starts with a dash.", name)
        found[name] = value
    return found


class RulesFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES / 1e6:g} MB for a rules file.")
        with self.naming(None):
            node = yaml.compose(content, yaml.BaseLoader)
            top = plain(node, set()) if node else None
            if not isinstance(top, dict):
                raise Mistake("a rules file starts with `rules:`, and then has a dash for each rule.")
            if (version := top.get("version", str(VERSION))) != str(VERSION):
                raise Mistake(
                    f"version {version} is not known. This ocgp reads version {VERSION}; "
                    "upgrade it for a later one.", version
                )
            for name in top.keys() - {"version", "rules"}:
                raise unknown("section", name, ["version", "rules"])
            if not isinstance(entries := top.get("rules"), list) or not entries:
                raise Mistake("there are no rules. Each starts with a dash, under `rules:`.", top)
        self.entries: list[Any] = entries
        for entry in entries:
            with self.naming(entry):
                rules_of(entry)

    @contextmanager
    def naming(self, entry: Any) -> Iterator[None]:
        """Give each mistake its file and line."""
        try:
            yield
        except yaml.MarkedYAMLError as error:
            marks = [mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark]
            line = marks[0 if "scanning" in str(error.context) else -1]
            hint = "Indent with spaces." if "\\t" in str(error.problem) else QUOTES
            raise InputError(f"{self.path}, line {line}: this is no YAML: {error.problem}. {hint}") from None
        except (yaml.YAMLError, RecursionError) as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"{self.path} is no YAML in UTF-8 ({cause}).") from None
        except InputError as error:
            line = line_of(getattr(error, "about", None)) or line_of(entry) or 1
            raise InputError(f"{self.path}, line {line}: {error}") from None

    def rulebook(
        self,
        table: pd.DataFrame,
        schema: Schema,
        known: dict[str, Column] | None = None,
        dropped: Collection[str] = (),
    ) -> Rulebook:
        """For a table, or its first chunk. A model's columns are `known`, and others looked at."""
        names = [*schema.present(table), *dropped]
        loose = {key(name): name for name in names}

        def rename(name: str) -> str:
            if name not in names and key(name) not in loose:
                raise unknown("column", name, names)
            return str(name) if name in names else loose[key(name)]

        types, pairs = dict(schema.columns), list[tuple[Any, Rule]]()
        for entry in self.entries:
            with self.naming(entry):
                pairs += ((entry, r) for r in rules_of(entry, rename) if not {*r.needs} & {*dropped})
        rules, numeric = [rule for _, rule in pairs], dict[str, Any]()
        for entry, rule in pairs:
            wanted = rule.numeric | (parse(rule.unless).numeric if rule.unless else set())
            if isinstance(rule, Identity) and {types[n].kind for n in rule.names} & {NUMBER, DATE}:
                wanted |= {rule.column, *rule.inputs}
            numeric = dict.fromkeys(wanted, entry) | numeric
        stated = {rule.column: rule for rule in rules if isinstance(rule, Number)}
        textual = {rule.column for rule in rules if isinstance(rule, Shape | Spelling)}
        compared = {n for r in rules if not isinstance(r, NotNull | AtLeastOne) for n in r.needs}
        needed = {name for rule in rules for name in rule.needs}
        for name in needed:
            cells = schema.select(table, [name])[name]
            if name in numeric:
                with self.naming(numeric[name]):
                    types[name] = numeric_type(cells, schema, isinstance(stated.get(name), Date))
            elif types[name].kind == EMPTY or name in textual or has_words(cells, schema, known):
                types[name] = types[name] if not types[name].is_numeric and types[name].kind != DATE else ColumnType(TEXT)

        schema = replace(schema, columns=types)
        if any(isinstance(rule, Unique) for rule in rules):  # It tells a copy of a whole row.
            needed |= {name for name in schema.present(table) if types[name].kind != EMPTY}
        columns = {name: Column(name, own.kind) for name, own in types.items() if name in needed}
        figures = {name: c for name, c in columns.items() if not c.is_text}
        for name, values in Cells.read(table, schema, figures).values.items():
            old = (known or {}).get(name)
            columns[name] = old if old and old.kind == types[name].kind else columns[name].learn(values)
        for entry, rule in pairs:
            with self.naming(entry):
                try_out(rule, columns)
        # A word cannot keep a rule about numbers.
        rules += (READABLE[c.kind](n) for n, c in figures.items() if n in compared - {*stated})
        return Rulebook(schema, columns, rules, ["No rule is left to check."] * (not rules))


def line_of(part: Any) -> int:
    if isinstance(part, list | dict):
        return next(filter(None, map(line_of, part)), 0)
    return getattr(part, "line", 0)


def has_words(cells: pd.Series, schema: Schema, known: dict[str, Column] | None) -> bool:
    """Then a column that no rule computes with may well hold codes, such as 136 and 136A."""
    is_number = schema.columns[cells.name].kind == NUMBER and cells.name not in (known or {})
    return is_number and bool(np.isinf(schema.numbers(cells)).any())


def numeric_type(cells: pd.Series, schema: Schema, is_date: bool) -> ColumnType:
    """Of a column that a rule computes with, however few of its cells show it."""
    found = schema.columns[cells.name]
    if found.kind == DATE or (found.kind == NUMBER and not is_date):
        return found
    text = kinds.sample(cells)
    figures = text[text.str.contains(r"\d")]
    if is_date or figures.str.lower().str.match(dates.DATE_OR_TIME).sum() > len(figures) / 2:
        return kinds.DATES._replace(format=dates.date_format(figures) if len(figures) else "")
    found = kinds.NUMBERS._replace(unit=kinds.usual_unit(figures, schema.marks or kinds.PLAIN))
    values = Schema({cells.name: found}, schema.marks).numbers(text)
    if np.isinf(values).any() and not np.isfinite(values).any():
        word = quoted(text[np.isinf(values)].iloc[0])
        raise InputError(f"{quoted(cells.name)} holds text, such as {word}, where the rule needs numbers or dates.")
    return found
