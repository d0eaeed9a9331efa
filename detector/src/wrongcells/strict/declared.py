"""Read a rules file, and fit its rules to the columns of a table."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from ocgp.cells.text import key, listing
from ocgp.errors import InputError, option
from wrongcells.strict.cells import Cells, Column, evenly
from wrongcells.strict.column_types import compared_type, computed_type, computed_with
from wrongcells.strict.dating import check_dates, kind_of
from wrongcells.strict.day_order import in_one_order, with_order
from wrongcells.strict.entries import Mistake, entry_of, rules_of, unknown
from wrongcells.strict.expression import computes, parse
from wrongcells.strict.figures import CENT
from wrongcells.strict.identities import Identity
from wrongcells.strict.orders import Comparison
from wrongcells.strict.rule import Rule
from wrongcells.strict.rulebook import Rulebook, try_out
from wrongcells.strict.unique import Unique, UniqueRows
from wrongcells.strict.words import READABLE, Date, Number
from wrongcells.strict.yaml_text import MAX_BYTES, TOO_LONG, line_of, read_yaml, refuse_cut_names
from wrongcells.tables.options import Options
from wrongcells.tables.schema import DATE, EMPTY, NUMBER, Schema

VERSION = 2
SAMPLE_ROWS = 50_000
LEARNT_BEGINS = "# Check a table with `ocgp check FILE --rules THIS_FILE`."
LEARNT_ENDS = "# Once it is edited, ocgp never overwrites this file"
Pairs = list[tuple[Any, Rule]]  # each rule, after its entry in the file
INDENT = "Indent with spaces, so that each setting stands under the kind of its rule."
NO_BREAK = "The file has a no-break space, as from a web page. Type a plain one."
QUOTES = "An expression that starts with a backtick or a quote, or has a colon, goes in quotes."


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
            top = read_yaml(content)
            if not isinstance(top, dict):
                raise Mistake(
                    "a rules file starts with `rules:`, and then has a dash for each rule."
                )
            version = top.get("version", str(VERSION))
            if str(version).removesuffix(".0") not in ("1", str(VERSION)):
                raise Mistake(
                    f"version {version} is not known. This ocgp reads up to version {VERSION}; "
                    "upgrade it for a later one.",
                    version,
                )
            for name in top.keys() - {"version", "rules"}:
                raise unknown("section", name, ["version", "rules"])
            if not isinstance(entries := top.get("rules"), list) or not entries:
                raise Mistake("there are no rules. Each starts with a dash, under `rules:`.", top)
        self.entries: list[Any] = entries
        # Version 1 did not hold all that was learnt of the rounding, and took it from each table.
        was_learnt = any(line.encode() in content for line in (LEARNT_BEGINS, LEARNT_ENDS))
        self.leaves_rounding_open = was_learnt and str(version).startswith("1")
        rules = list[Rule]()
        length = 0
        for entry in entries:
            with self.naming(entry):
                for rule in rules_of(entry):
                    rules.append(rule)
                    length += len(repr(entry_of(rule)))  # Each of a list of columns repeats it all.
                    if length > 3 * MAX_BYTES:
                        raise Mistake(TOO_LONG)
        # The columns that the rules need, as `key` spells them. None stands for all.
        self.names: set[str] | None = {key(name) for rule in rules for name in rule.needs}
        if any(isinstance(rule, UniqueRows) for rule in rules):
            self.names = None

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
                hint = NO_BREAK
            raise InputError(
                f"{self.path}, line {line}: this is no YAML: {error.problem}. {hint}"
            ) from None
        except (yaml.YAMLError, RecursionError) as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"{self.path} is no YAML in UTF-8 ({cause}).") from None
        except InputError as error:
            line = line_of(getattr(error, "about", None)) or line_of(entry) or 1
            text = b"".join(self.content.splitlines()[line - 1 : line])
            hint = f" {NO_BREAK}" if "\xa0".encode() in text else ""
            raise InputError(f"{self.path}, line {line}: {error}{hint}") from None

    @np.errstate(all="ignore")
    def rulebook(
        self,
        chunks: Iterable[pd.DataFrame],
        schema: Schema,
        known: dict[str, Column] | None = None,
        dropped: Collection[Any] = (),
    ) -> Rulebook:
        """For a table whose chunks can be gone through again. A model's columns are `known`."""
        table = next(iter(chunks))
        known = known or {}
        if not len(table):
            raise InputError("The table has no rows to check.")
        pairs = self.pairs([*schema.present(table), *dropped])
        unchecked = list[str]()
        if gone := [name for name in dropped if any(name in rule.needs for _, rule in pairs)]:
            pairs = [(entry, rule) for entry, rule in pairs if not {*rule.needs} & {*gone}]
            unchecked += [
                f"The rules of {listing(gone)} cannot apply, since {option('drop')} names "
                f"{'them' if gone[1:] else 'it'}. Delete those rules, or drop less."
            ]
        rules = [rule for _, rule in pairs]
        schema = self.schema_for(pairs, table, schema, known)
        needed = {name for rule in rules for name in rule.needs}
        figures = [n for n in schema.names(NUMBER, DATE) if n in needed]
        others = [n for n in schema.present(table) if schema.columns[n].kind != EMPTY]
        if self.names is None:
            needed.update(others)
        elif not needed.issuperset(others):
            rules = [r.but(has_other_columns=True) if isinstance(r, Unique) else r for r in rules]
        columns = {n: Column(n, own.kind) for n, own in schema.columns.items() if n in needed}
        sample = table.iloc[evenly(np.arange(len(table)), SAMPLE_ROWS)]
        cells = Cells.read(sample, schema, {name: columns[name] for name in figures})
        for name, values in cells.values.items():
            is_known = name in known and known[name].kind == columns[name].kind
            columns[name] = replace(known[name]) if is_known else columns[name].learn(values)
        self.check_meanings(pairs, cells, columns)
        if self.leaves_rounding_open:
            rules = [rounded_as_the_table(rule, columns) for rule in rules]
        find_last_places(rules, chunks, schema, columns)
        rules += [*implied(rules, {name: columns[name] for name in figures})]
        return in_one_order(Rulebook(schema, columns, rules, unchecked, is_declared=True), chunks)

    def instead_of(
        self, own: Rulebook, chunks: Iterable[pd.DataFrame], options: Options | None = None
    ) -> Rulebook:
        """Of a model's rules. What the model knows of a column still counts."""
        table = next(iter(chunks))
        known = own.schema.present(table)
        is_new = ~table.columns.map(key).isin(list(map(key, known)))
        new = Schema.learn(table.loc[:, is_new].rename(columns=str), options, self.names).columns
        schema = replace(own.schema, columns={n: own.schema.columns[n] for n in known} | dict(new))
        return self.rulebook(chunks, schema, own.columns, options.drop if options else ())

    def pairs(self, names: list[str]) -> Pairs:
        """With each column under one of these names."""
        exact = set(names)
        loose = {key(name): name for name in names}
        with_hashes = [name for name in map(str, names) if "#" in name[1:]]

        def rename(name: str) -> str:
            if name not in exact and key(name) not in loose:
                raise unknown("column", name, names)
            return str(name) if name in exact else loose[key(name)]

        found: Pairs = []
        for entry in self.entries:
            with self.naming(entry):
                refuse_cut_names(entry, with_hashes)
                found += ((entry, rule) for rule in rules_of(entry, rename))
        return found

    def schema_for(
        self, pairs: Pairs, table: pd.DataFrame, schema: Schema, known: Collection[str]
    ) -> Schema:
        users: dict[str, list[Rule]] = defaultdict(list)
        computing: dict[str, Any] = {}  # for a column, the first part of the file that does so
        for entry, rule in pairs:
            for name in dict.fromkeys(rule.needs):
                users[name].append(rule)
            for name in computed_with(rule, schema):
                computing.setdefault(name, entry)
            for name in parse(rule.unless).numeric if rule.unless else ():
                computing.setdefault(name, entry.get("unless"))
        types = dict(schema.columns)
        for name, cells in schema.select(table, list(users)).items():
            if name in computing:
                with self.naming(computing[name]):
                    types[name] = computed_type(cells, schema, users[name])
            else:
                types[name] = compared_type(cells, schema, users[name], known)
        dated = [rule for _, rule in pairs if isinstance(rule, Date)]
        orders = {rule.column: rule.day_first for rule in dated if rule.day_first is not None}
        return with_order(replace(schema, columns=types), orders)

    def check_meanings(self, pairs: Pairs, cells: Cells, columns: dict[str, Column]) -> None:
        """Refuse a rule that does not suit its columns. `cells` are some numbers and dates."""
        kinds = {name: kind_of(cells, name) for name in cells.values}
        for entry, rule in pairs:
            with self.naming(entry.get("unless")):
                if rule.unless:
                    try_out(Comparison(rule.unless), columns, cells.marks)
                    check_dates(rule.unless, cells, kinds)
            with self.naming(entry):
                try_out(rule, columns, cells.marks)
                for text in rule.expressions_used:
                    check_dates(text, cells, kinds)


def rounded_as_the_table(rule: Rule, columns: dict[str, Column]) -> Rule:
    """For a learnt equation of version 1. One that its owner added has no `rounding`."""
    if not isinstance(rule, Identity) or not rule.rounding:
        return rule
    if rule.rounded_to:
        columns = columns | {rule.column: replace(columns[rule.column], step=rule.rounded_to)}
    return rule.as_learnt(columns)


def find_last_places(
    rules: list[Rule], chunks: Iterable[pd.DataFrame], schema: Schema, columns: dict[str, Column]
) -> None:
    """Give each column that may be a result the finest last place that it has in any chunk."""
    names = set[str]()
    for rule in rules:
        texts = rule.expressions_used
        if isinstance(rule, Identity):
            is_stated = rule.rounded_to is not None and rule.results == [rule.column]
            names.update(() if is_stated else rule.results)
            texts = [rule.unless] if rule.unless else []
        names.update(name for t in texts if computes(parse(t).tree) for name in parse(t).names)
    results = {name: columns[name] for name in columns if name in names}
    results = {name: column for name, column in results.items() if not column.is_text}
    for column in results.values():
        column.finest = 1.0
    for chunk in chunks if results else ():
        cells = Cells.read(chunk, schema, results)
        for name, column in results.items():
            column.finest = float(np.nanmin(cells.last_places(name), initial=column.finest))
    for column in results.values():  # A finding then shows 9.50 as it was written.
        if column.kind == NUMBER and column.step > column.finest >= CENT:
            column.step = column.finest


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
