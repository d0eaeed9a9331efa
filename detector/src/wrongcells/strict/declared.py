"""Read a rules file, and fit its rules to the columns of a table."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from ocgp.cells.numbers import PLAIN, read_numbers
from ocgp.cells.text import key, listing, quoted
from ocgp.errors import InputError, option
from wrongcells.strict.cells import Cells, Column, evenly
from wrongcells.strict.entries import Mistake, rules_of, unknown
from wrongcells.strict.expression import parse
from wrongcells.strict.identities import Identity
from wrongcells.strict.orders import Comparison
from wrongcells.strict.presence import AcceptedValues
from wrongcells.strict.rule import Rule
from wrongcells.strict.rulebook import Rulebook, try_out
from wrongcells.strict.shapes import Shape
from wrongcells.strict.spelling import Spelling
from wrongcells.strict.unique import Unique
from wrongcells.strict.words import READABLE, Date, Number
from wrongcells.tables import dates, kinds
from wrongcells.tables.notes import STRAY_SHARE, other_marks
from wrongcells.tables.numbers import CODE
from wrongcells.tables.options import Options
from wrongcells.tables.schema import DATE, EMPTY, NUMBER, TEXT, ColumnType, Schema

VERSION, MAX_BYTES, SAMPLE_ROWS = 1, 2_000_000, 50_000
INDENT = "Indent with spaces, so that each setting stands under the kind of its rule."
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
            self.content = content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(
                f"{path} is over the limit of {MAX_BYTES / 1e6:g} MB for a rules file."
            )
        with self.naming(None):
            node = yaml.compose(content, yaml.BaseLoader)
            top = plain(node, set()) if node else None
            if not isinstance(top, dict):
                raise Mistake(
                    "a rules file starts with `rules:`, and then has a dash for each rule."
                )
            if (version := top.get("version", str(VERSION))) not in (f"{VERSION}", f"{VERSION}.0"):
                raise Mistake(
                    f"version {version} is not known. This ocgp reads version {VERSION}; "
                    "upgrade it for a later one.",
                    version,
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
            is_indent = any(s in str(error.problem) for s in ("\\t", "block end", "mapping values"))
            hint = f"{INDENT} {QUOTES}" if is_indent else QUOTES
            if "\xa0".encode() in self.content:
                hint = "The file has a no-break space, as from a web page. Type a plain one."
            raise InputError(
                f"{self.path}, line {line}: this is no YAML: {error.problem}. {hint}"
            ) from None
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
        dropped: Collection[Any] = (),
    ) -> Rulebook:
        """For a table, or its first chunk. A model's columns are `known`, and others looked at."""
        names = [*schema.present(table), *dropped]
        loose = {key(name): name for name in names}

        def rename(name: str) -> str:
            if name not in names and key(name) not in loose:
                raise unknown("column", name, names)
            return str(name) if name in names else loose[key(name)]

        pairs, unchecked = list[tuple[Any, Rule]](), list[str]()
        for entry in self.entries:
            with self.naming(entry):
                pairs += ((entry, rule) for rule in rules_of(entry, rename))
        if gone := [name for name in dropped if any(name in rule.needs for _, rule in pairs)]:
            pairs = [(entry, rule) for entry, rule in pairs if not {*rule.needs} & {*gone}]
            unchecked += [
                f"The rules of {listing(gone)} cannot apply, since {option('drop')} names "
                f"{'them' if gone[1:] else 'it'}. Delete those rules, or drop less."
            ]
        rules, known = [rule for _, rule in pairs], known or {}
        schema = replace(schema, columns=self.types(pairs, table, schema, known))
        needed = {name for rule in rules for name in rule.needs}
        if any(isinstance(rule, Unique) for rule in rules):  # It tells a copy of a whole row.
            needed |= {name for name in schema.present(table) if schema.columns[name].kind != EMPTY}
        columns = {n: Column(n, own.kind) for n, own in schema.columns.items() if n in needed}
        figures = {name: column for name, column in columns.items() if not column.is_text}
        sample = table.iloc[evenly(np.arange(len(table)), SAMPLE_ROWS)]
        for name, values in Cells.read(sample, schema, figures).values.items():
            is_known = name in known and known[name].kind == columns[name].kind
            columns[name] = known[name] if is_known else columns[name].learn(values)
        for entry, rule in pairs:
            with self.naming(entry.get("unless")):
                if rule.unless:
                    try_out(Comparison(rule.unless), columns)
            with self.naming(entry):
                try_out(rule, columns)
        rules += [*implied(rules, figures)]
        return in_likelier_order(Rulebook(schema, columns, rules, unchecked), sample)

    def instead_of(
        self, own: Rulebook, table: pd.DataFrame, options: Options | None = None
    ) -> Rulebook:
        """Of a model's rules. What the model knows of a column still counts."""
        known = own.schema.present(table)
        is_new = ~table.columns.map(key).isin(list(map(key, known)))
        new = Schema.learn(table.loc[:, is_new].rename(columns=str), options).columns
        schema = replace(own.schema, columns={n: own.schema.columns[n] for n in known} | dict(new))
        return self.rulebook(table, schema, own.columns, options.drop if options else ())

    def types(
        self,
        pairs: list[tuple[Any, Rule]],
        table: pd.DataFrame,
        schema: Schema,
        known: Collection[str],
    ) -> dict[str, ColumnType]:
        """What the rules do with a column decides what it is, even if few cells show that."""
        types, numeric = dict(schema.columns), dict[str, Any]()
        for entry, rule in pairs:
            wanted = set(rule.numeric)
            if isinstance(rule, Identity) and {types[n].kind for n in rule.names} & {NUMBER, DATE}:
                wanted |= {rule.column, *rule.inputs}
            excepting = parse(rule.unless).numeric if rule.unless else set()
            numeric = (
                dict.fromkeys(excepting, entry.get("unless"))
                | dict.fromkeys(wanted, entry)
                | numeric
            )
        stated = {rule.column: rule for _, rule in pairs if isinstance(rule, Number)}
        textual = {rule.column for _, rule in pairs if isinstance(rule, Shape | Spelling)}
        textual |= {
            rule.column
            for _, rule in pairs
            if isinstance(rule, AcceptedValues)
            and types[rule.column].kind == NUMBER
            and has_codes(pd.Series(rule.values, dtype="str"))
        }
        for name in dict.fromkeys(name for _, rule in pairs for name in rule.needs):
            cells, kind = schema.select(table, [name])[name], types[name].kind
            if name in numeric:
                with self.naming(numeric[name]):
                    types[name] = numeric_type(cells, schema, stated.get(name))
                continue
            is_new = kind == NUMBER and name not in known
            is_text = name in textual or (is_new and may_be_codes(schema.numbers(cells)))
            if kind == EMPTY or (kind in (NUMBER, DATE) and is_text):
                types[name] = ColumnType(TEXT)
        return types


def implied(rules: list[Rule], figures: dict[str, Column]) -> Iterator[Rule]:
    """A word cannot keep a rule about numbers, so it is wrong wherever such a rule applies."""
    stated = {rule.column for rule in rules if isinstance(rule, Number)}
    exceptions = defaultdict(list)
    for rule in rules:
        for name in rule.needs if rule.kind not in ("blank", "constant") else ():
            exceptions[name].append(rule.unless)
    for name in (name for name in figures if name in exceptions and name not in stated):
        each = list(dict.fromkeys(exceptions[name]))
        unless = " and ".join(f"({text})" if each[1:] else text for text in each) * all(each)
        yield READABLE[figures[name].kind](name, unless=unless).but(is_implied=True)


def line_of(part: Any) -> int:
    if isinstance(part, list | dict):
        return next(filter(None, map(line_of, part)), 0)
    return getattr(part, "line", 0)


def in_likelier_order(book: Rulebook, table: pd.DataFrame) -> Rulebook:
    """Where no date shows whether the day or the month comes first, the rules do."""
    turned = {
        name: own._replace(format=dates.OR.join(own.format.split(dates.OR)[::-1]))
        for name, own in book.schema.columns.items()
    }
    if turned == book.schema.columns:
        return book
    both = book, replace(book, schema=replace(book.schema, columns=turned))
    return min(both, key=lambda b: sum(n["breaks"] for n in b.check([table]).counts.values()))


def has_codes(values: pd.Series) -> bool:
    """Such as free or 01234."""
    return bool(np.isinf(read_numbers(values)).any() or values.str.match(CODE).any())


def may_be_codes(values: pd.Series) -> bool:
    """Such as 136 and 136X."""
    return np.isinf(values).any() and not (values % 1 > 0).any()


def numeric_type(cells: pd.Series, schema: Schema, stated: Number | None) -> ColumnType:
    """Of a column that a rule computes with, however few of its cells show it."""
    found, marks = schema.columns[cells.name], schema.marks or PLAIN
    if found.kind == DATE:
        return found
    text, is_date = kinds.sample(cells), isinstance(stated, Date)
    if is_date or found.kind != NUMBER:
        figures = text[text.str.contains(r"\d")]
        are_dates = figures.str.lower().str.match(rf"{dates.DATE_OR_TIME}|\d{{4}}-\d\d$")
        if is_date or are_dates.sum() > len(figures) / 2:
            return kinds.DATES._replace(format=dates.date_format(figures) if len(figures) else "")
        found = kinds.NUMBERS._replace(unit=kinds.usual_unit(figures, marks))
    values = Schema({cells.name: found}, schema.marks).numbers(text)
    words = text[np.isinf(values)]
    if len(words) > STRAY_SHARE * values.count() and (fault := other_marks(words, marks)):
        raise InputError(f"{quoted(cells.name)} {fault}")
    is_all_text = len(words) and not np.isfinite(values).any()
    if is_all_text and not stated and schema.columns[cells.name].kind != NUMBER:
        raise InputError(
            f"{quoted(cells.name)} holds text, such as {quoted(words.iloc[0])}, where the rule "
            "needs numbers or dates. A text in an expression goes in quotes."
        )
    return found
