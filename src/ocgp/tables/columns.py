"""Decide whether a column of a user's table holds numbers or categories, or name its fault."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ocgp.errors import InputError
from ocgp.tables.cells import Cells, as_text
from ocgp.tables.dates import DATE_OR_TIME
from ocgp.tables.numbers import LARGEST, first_code, read_numbers
from ocgp.tables.options import Options
from ocgp.tables.text import MISSING, clean_text, listing, quoted

MAX_CATEGORIES = 200
FEW = 10  # So many different values are categories, whatever they look like.
STRAY_SHARE = 0.1  # Words in more of a column's cells are no accident.
FORMATTED = r"[-+−<>~$€£¥( ]*\d[\d.,'\s]*(?:[%$€£¥)]|[a-zµ°/]{1,4})?"  # such as 12%, $3.50 or 2 kg
MARKED = r"[-+−]?(?:[\d.]*,[\d,]*\d(?:\.\d+)?|\d*\.\d+(?:\.\d\d\d)*)(?:e[-+]?\d+)?"
CURE = "Correct it, or add the word to `na_values` or the column to `categorical` or `drop`."


class Column(NamedTuple):
    values: pd.Series  # floats, or text
    note: str = ""
    unfit: str = ""  # why it is text that a model cannot learn from


def written(cells: Cells) -> pd.Series:
    text = pd.Series(as_text(cells), dtype="str").str.strip()
    return text.mask((text == "") | np.asarray(cells.is_null(nan_is_null=True)))


def example(words: pd.Series) -> str:
    return f"{quoted(words.iloc[0])} in data row {words.index[0] + 1}"


def gap_words(kinds: pd.Series) -> list[str]:
    """The usual marks for a gap, but for NA among other codes of two letters, such as EU."""
    others = kinds[~kinds.isin(MISSING)]
    among_codes = others.str.fullmatch("[a-z]{2}").all() and not others.isin(["ok", "no"]).any()
    return [word for word in MISSING if word != "na" or not (len(others) and among_codes)]


def one_spelling(text: pd.Series, keys: pd.Series) -> pd.Series:
    """Each category as it is most often written."""
    if text.nunique() == keys.nunique():
        return text
    counts = pd.DataFrame({"key": keys, "text": text}).value_counts().reset_index()
    return keys.map(counts.drop_duplicates("key").set_index("key")["text"]).astype("str")


def read_categories(cells: Cells, gaps: list[str]) -> Column:
    """A column that the user calls `categorical`. Only their own marks are gaps."""
    text = written(cells)
    keys = clean_text(text)
    is_gap = keys.isin(gaps)
    return Column(one_spelling(text.mask(is_gap), keys.mask(is_gap)).astype("category"))


def check_marks(words: pd.Series, options: Options) -> None:
    """Refuse numbers that were written with other marks than those given."""
    marked = words[words.str.lower().str.fullmatch(MARKED)]
    if len(marked) <= len(words) / 2:
        return
    if options.thousands and options.thousands in marked.iloc[0]:
        raise InputError(
            f'holds {example(marked)}, but `thousands: "{options.thousands}"` parts groups of '
            "three digits. Correct it, or check `decimal` and `thousands`."
        )
    if options.decimal == ",":
        raise InputError(
            f'has numbers with a point, such as {example(marked)}, though `decimal` is ",". '
            'Set `thousands: "."` or `decimal: "."`.'
        )
    raise InputError(
        f'has numbers with a comma, such as {example(marked)}. Set `decimal: ","` or '
        '`thousands: ","`.'
    )


def code_note(cells: Cells, numbers: np.ndarray) -> str:
    if pa.types.is_floating(cells.type) or (np.modf(numbers[:100])[0] > 0).any():
        return ""
    if (row := first_code(cells)) < 0:
        return ""
    return (
        f"holds {quoted(str(cells[row]))} in data row {row + 1}, read as a number. "
        "If it is a code, list the column in `categorical` or `drop`."
    )


def read_column(cells: Cells, options: Options, gaps: list[str], lenient: bool = False) -> Column:
    """With `lenient`, a few words among numbers are no fault, and become infinity."""
    numbers, is_word = read_numbers(cells, options, gaps)
    values, is_huge = pd.Series(numbers, copy=False), np.abs(numbers) > LARGEST
    n_numbers, n_words = values.count(), is_word.sum()
    if lenient and n_words <= STRAY_SHARE * (n_numbers + n_words):
        return Column(values.mask(is_huge | is_word, np.inf), code_note(cells, numbers))
    if not n_words:
        if is_huge.any():
            row = is_huge.argmax()
            raise InputError(f"holds {numbers[row]} in data row {row + 1}; the limit is 1e30.")
        return Column(values, code_note(cells, numbers))

    text = written(cells)
    keys = clean_text(text)
    words, n = text[is_word], n_numbers + n_words
    is_gap = keys.isin(gaps) | keys.isin(gap_words(keys.dropna().drop_duplicates()))
    marks = text[is_gap & ~keys.isin(["?", *gaps])].unique()
    text, keys = text.mask(is_gap), keys.mask(is_gap)
    if keys[is_word].str.match(DATE_OR_TIME).sum() > n / 2:
        return Column(text, unfit=f"looks like a timestamp ({example(words)})")
    check_marks(words, options)
    kinds = keys.dropna().drop_duplicates()
    like_numbers = kinds.str.fullmatch(FORMATTED).sum()
    if n_numbers > n / 2 or like_numbers > max(FEW, len(kinds) / 2):
        fault = f"holds numbers, but also {example(words)}"
        if n_words > STRAY_SHARE * n and words.nunique() > FEW:
            return Column(text, unfit=fault)
        units = " If that row holds units, remove it." * (words.index.tolist() == [0])
        raise InputError(f"{fault}. {CURE}{units}")
    if len(kinds) > max(FEW, 0.9 * n):
        found = f"{len(kinds):,} different values in {n:,} rows"
        return Column(text, unfit=f"looks like an id or free text: {found}")
    text = one_spelling(text, keys)
    if len(kinds) > MAX_CATEGORIES:
        limit = f"over the limit of {MAX_CATEGORIES}"
        return Column(text, unfit=f"has {len(kinds):,} categories, {limit}")
    notes = []
    if like_numbers > len(kinds) / 2:
        notes += [
            f"looks like numbers, but is read as categories because of {example(words)}. {CURE}"
        ]
    if len(marks):
        notes += [
            f"holds {listing(marks, 3)}, read as a gap. "
            "If it is a category, list the column in `categorical`."
        ]
    return Column(text, " It ".join(notes))


def serial_kind(values: pd.Series) -> str:
    """What a column of numbers looks like, if not like measurements."""
    if any(values.between(unit, 2.2 * unit).all() for unit in (1e9, 1e12)) and values.nunique() > 1:
        return "looks like a timestamp"
    if values.between(1900_01_01, 2100_12_31).all() and (values % 1 == 0).all():
        days = pd.to_datetime(values.astype(int).astype(str), format="%Y%m%d", errors="coerce")
        if days.notna().all():
            return "looks like a date"
    if (values[:100] % 1 == 0).all() and values.is_unique and (values % 1 == 0).all():
        in_order = values.is_monotonic_increasing or values.is_monotonic_decreasing
        if in_order or len(values) > 200 or np.ptp(values) < 2 * len(values):
            return "looks like an id or a timestamp: whole numbers, all different"
    return ""
