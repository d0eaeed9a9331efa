"""Read a user's file into a table for the study: features, then a boolean label."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ocgp.cells.numbers import Cells
from ocgp.cells.spelling import MISSING
from ocgp.cells.text import clean_text, key, listing, quoted
from ocgp.errors import InputError
from wrongcells.tables.cells import written
from wrongcells.tables.files import Source, naming, open_table
from wrongcells.tables.kinds import PEOPLE
from wrongcells.tables.labels import check_classes, find_targets, spelling
from wrongcells.tables.notes import refuse, review
from wrongcells.tables.numbers import own_gaps
from wrongcells.tables.options import Options, resolve
from wrongcells.tables.reader import as_frame, check_size, numbers_and_text, read_cells
from wrongcells.tables.schema import CATEGORY, EMPTY, NUMBER, Schema

MAX_ROWS, MAX_FEATURES, MAX_ENCODED = 2_000_000, 2_000, 4_000
Spec = dict[str, Any]


class Labelled(NamedTuple):
    source: Source
    options: Options
    label: str
    features: list[str]
    categorical: list[str]

    def targets(self, cells: Cells, target: object) -> pd.Series:
        labels = written(cells)
        is_target = find_targets(labels, target, self.options, self.label in self.categorical)
        check_classes(is_target)
        return is_target


@contextmanager
def opened(spec: Spec) -> Iterator[Labelled]:
    options = Options.within(spec)
    with (
        naming(spec["path"], options),
        open_table(spec["path"], options, [str(spec["label"])]) as source,
    ):
        if key(spec["label"]) not in map(key, source.names):
            raise InputError(
                f"no label column {quoted(spec['label'])}. Valid choices: {listing(source.names)}. "
                "If the file has no header, give `names`; if these are not its names, set "
                "`header_line` or `sep`."
            )
        [label] = resolve([spec["label"]], source.names, "label")
        skipped = {label, *options.columns("drop", source.names)}
        features = [name for name in source.names if name not in skipped]
        if len(features) > MAX_FEATURES:
            raise InputError(
                f"{len(features):,} features are over the limit of {MAX_FEATURES:,}. `drop` some."
            )
        yield Labelled(
            source, options, label, features, options.columns("categorical", source.names)
        )


def measure(spec: Spec) -> tuple[int, int, int]:
    """The numbers of targets, rows and columns. It checks all that the labels alone can show."""
    with opened(spec) as file:
        width = len(file.features) + 1
        check_size(file.source.count(MAX_ROWS + 1), width, MAX_ROWS)
        labels = read_cells(file.source, [file.label], MAX_ROWS)[file.label]
        check_size(len(labels), width)
        return int(file.targets(labels, spec["target"]).sum()), len(labels), width


def count_targets(spec: Spec) -> int:
    return measure(spec)[0]


def read_table(spec: Spec) -> pd.DataFrame:
    """The table, with notes in `attrs["notes"]`."""
    with opened(spec) as file:
        cells = read_cells(file.source, [*file.features, file.label], MAX_ROWS)
        labels = cells.pop(file.label)
        is_target = file.targets(labels, spec["target"])
        raw = as_frame(cells, file.options)
        schema = Schema.learn(raw, file.options)
        notes = [*file.source.notes(), *review(raw, schema, file.options).values()]
        cure = "Add it to `drop`, or to `categorical` if its values are categories."
        refuse(
            {
                name: f"{why}. {cure}"
                for name, why in schema.left_out.items()
                if not (
                    schema.columns[name].is_numeric or why == PEOPLE or name in file.categorical
                )
            }
        )
        columns = numbers_and_text(raw, schema)
        check_labelled(is_target, columns, written(labels).rename(file.label))
        features = {
            name: values if values.dtype.kind == "f" else clean_text(values)
            for name, values in columns.items()
            if values.notna().any()
        }
        check_width(features)
    table = pd.DataFrame({**features, file.label: is_target.fillna(False).astype(bool)}, copy=False)
    notes += study_notes(schema, labels, is_target, file.options)
    if empty := (np.flatnonzero(is_target.isna()) + 1).tolist():
        table = table[is_target.notna()].reset_index(drop=True)
    if unnamed := sorted(set(empty) - {place + 1 for place in file.source.ledger.blanks}):
        notes.append(f"Skipped data rows {listing(unnamed, 5)}: nothing but gaps.")
    literal = [
        name
        for name, values in features.items()
        if name in file.categorical or (values.dtype.kind != "f" and values.isin(MISSING).any())
    ]
    table.attrs = {
        "notes": notes,
        "na_values": own_gaps(file.options),
        "categorical": literal,
        "number_units": {name: c.unit for name, c in schema.columns.items() if c.unit},
        "schema": for_detector(schema).state(),
        "skipped_rows": empty,
        "units": file.source.unit_words(),
    }
    return table


def for_detector(schema: Schema) -> Schema:
    """People stay out of its model, unless the table has no other feature."""
    if schema.names(NUMBER, CATEGORY):
        return schema
    columns = dict(schema.columns)
    for name in (name for name, why in schema.left_out.items() if why == PEOPLE):
        column = columns[name]
        columns[name] = column._replace(kind=NUMBER if column.is_numeric else CATEGORY, why="")
    return Schema(columns, schema.marks)


def row_numbers(table: pd.DataFrame) -> np.ndarray:
    """Each row's number among the data rows of the user's file, from 1."""
    skipped = table.attrs.get("skipped_rows", [])
    return np.setdiff1d(np.arange(1, len(table) + len(skipped) + 1), skipped)


def check_labelled(is_target: pd.Series, columns: dict[str, pd.Series], labels: pd.Series) -> None:
    """A row without a label must be empty."""
    rows = np.flatnonzero(is_target.isna())
    has_values = np.zeros(len(rows), bool)
    for column in columns.values():
        has_values |= column.iloc[rows].notna().to_numpy()
    rows = rows[has_values]
    if len(rows):
        word = labels.iloc[rows[0]]
        hint = f" If {quoted(word)} is a label, list the column in `categorical`."
        hint *= pd.notna(word) and key(word) in MISSING[1:]
        raise InputError(
            f"{rows.size} rows have no {quoted(labels.name)}, the first being data row "
            f"{rows[0] + 1}. Label or remove them.{hint}"
        )


def check_width(features: dict[str, pd.Series]) -> None:
    widths = {name: 1 if c.dtype.kind == "f" else c.nunique() for name, c in features.items()}
    if not widths:
        raise InputError("no column but the label has values.")
    if sum(widths.values()) > MAX_ENCODED:
        widest = sorted(widths, key=lambda name: -widths[name])[:3]
        named = ", ".join(f"{quoted(name)} ({widths[name]:,})" for name in widest)
        raise InputError(
            f"with a feature for each category, the table has {sum(widths.values()):,} features, "
            f"over the limit of {MAX_ENCODED:,}. `drop` columns with many categories: {named}."
        )


def study_notes(
    schema: Schema, labels: Cells, is_target: pd.Series, options: Options
) -> Iterator[str]:
    others = written(labels)[~is_target.fillna(True)].value_counts()
    others = others.groupby(lambda label: spelling(key(label), options), sort=False).sum()
    if len(others) > 1:
        counted = ", ".join(f"{quoted(label)} ({n:,})" for label, n in others.head(10).items())
        yield f"The other class has {len(others)} labels: {counted}."
    for name, why in schema.left_out.items():
        if schema.columns[name].kind == EMPTY:
            yield f"Column {quoted(name)} is empty, and is left out."
        elif schema.columns[name].is_numeric or why == PEOPLE:
            cure = "It is used as a feature; add it to `drop` if it is none."
            yield f"Column {quoted(name)} {why}. {cure}"
