"""Tell a table's target rows from the others, by the text of its label column."""

import re
from contextlib import suppress
from decimal import Decimal

import pandas as pd
import yaml

from ocgp.cells.text import key, listing, quoted
from ocgp.errors import InputError
from wrongcells.tables.kinds import gap_words
from wrongcells.tables.numbers import own_gaps
from wrongcells.tables.options import Options

MIN_PER_CLASS = {"target": 12, "other": 4}  # A quarter of each class is kept for testing.
NUMBER = re.compile(r"[-+]?(\d{1,40}([.,]\d{0,40})?|[.,]\d{1,40})(e[-+]?\d\d?)?")
PLAIN_NUMBER = re.compile(r"[-+]?(0|[1-9]\d*)([.,]\d+(e[-+]\d+)?)?")  # unlike the codes 007 and 1e3


def is_grouped(label: str, options: Options) -> bool:
    mark = re.escape(options.thousands or "")
    return bool(mark and re.fullmatch(rf"[-+]?[1-9]\d?\d?({mark}\d\d\d)+", label))


def number(label: str, options: Options) -> Decimal | None:
    if is_grouped(label, options):
        return Decimal(label.replace(str(options.thousands), ""))
    is_number = NUMBER.fullmatch(label) and (options.decimal == "," or "," not in label)
    return Decimal(label.replace(",", ".")) if is_number else None


def spelling(label: str, options: Options) -> str:
    """One spelling for a whole number, such as 1 for '1', +1 and 1.00. All else stays."""
    label = label[1:-1] if len(label) > 2 and label[0] == label[-1] == "'" else label
    label = label.replace("−", "-")
    is_plain = PLAIN_NUMBER.fullmatch(label) and not is_grouped(label, options)
    value = number(label, options) if is_plain else None
    return str(int(value)) if value is not None and value == int(value) else label


def yaml_reads(label: str, target: object) -> bool:
    """Whether the label, without quotes in a config, would turn into the target: 010 into 8."""
    if re.fullmatch(r"[-+\w.:]{1,40}", label):
        with suppress(yaml.YAMLError, ValueError):
            value = yaml.safe_load(label)
            return isinstance(value, bool) == isinstance(target, bool) and value == target
    return False


def label_meant(target: object, labels: list[str], options: Options) -> str:
    text = spelling(key(target), options)
    if isinstance(target, str) and text in labels:
        return text
    value = number(text, options)
    found = [
        label
        for position, label in enumerate(labels)
        if label == text
        or (value is not None and number(label, options) == value)
        or (position < 1000 and not isinstance(target, str) and yaml_reads(label, target))
    ]
    if len(found) > 1:
        raise InputError(
            f"the target {quoted(target)} could be any of the labels {listing(found, 10)}. "
            f'Put it in quotes, as the file has it: `target: ["{found[0]}"]`.'
        )
    if not found:
        hint = " In YAML, put yes, no, on and off in quotes." * isinstance(target, bool)
        choices = listing(sorted(labels))
        raise InputError(f"no row has the target {quoted(target)}. Valid choices: {choices}.{hint}")
    return found[0]


def find_targets(
    column: pd.Series, target: object, options: Options, is_categorical: bool
) -> pd.Series:
    """True, False, or NA where a row has no label."""
    gaps = {"?", *own_gaps(options)}
    marks = {number(gap, options) for gap in gaps} - {None}

    def read(text: str) -> str | None:
        label = spelling(key(text), options)
        is_mark = PLAIN_NUMBER.fullmatch(label) and number(label, options) in marks
        return None if is_mark or gaps & {key(text), label} else label

    labels = column.map({text: read(text) for text in column.dropna().unique()}).astype("str")
    kinds = labels.dropna().drop_duplicates()
    given = target if isinstance(target, list) else [target]
    wanted = [label_meant(value, kinds.tolist(), options) for value in given]
    is_target = labels.isin(wanted)
    is_gap = labels.isna() | (labels.isin([] if is_categorical else gap_words(kinds)) & ~is_target)
    return is_target.astype("boolean").mask(is_gap)


def check_classes(is_target: pd.Series) -> None:
    for kind, count in {"target": is_target.sum(), "other": (~is_target).sum()}.items():
        if count < MIN_PER_CLASS[kind]:
            raise InputError(f"the study needs {MIN_PER_CLASS[kind]} {kind} rows, and has {count}.")
