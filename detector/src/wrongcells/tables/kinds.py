"""Decide what a column is. Every test allows for a few wrong cells."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ocgp.cells import numbers, spelling
from ocgp.cells.numbers import PLAIN, Marks
from ocgp.cells.spelling import HOURS, MISSING
from ocgp.cells.text import clean_text
from wrongcells.tables import dates, people
from wrongcells.tables.cells import written
from wrongcells.tables.numbers import LARGEST, read_numbers

NUMBER, CATEGORY, DATE, KEY, TEXT, EMPTY = "number", "category", "date", "key", "text", "empty"
KINDS = (NUMBER, CATEGORY, DATE, KEY, TEXT, EMPTY)

SAMPLE = 5000  # cells of text that decide
MOSTLY, NEARLY_ALL = 0.8, 0.9
BUT_A_FIFTH = 0.75  # with room for a sample to vary
FEW, MAX_CATEGORIES = 12, 200  # So few values are categories, unless they stand for people.
NO_END = 9999_12_31
MIN_ID_ROWS = 30  # Fewer whole numbers can all differ by chance.
PERSONAL = r"ssn|mrn|iban|(?:tele)?phone|(?:account|card|passport|phone)[\W_]?num(?:ber)?"
ID_NAME = rf"(?i:(^|[\W_])(u?id|udi|rownames?|{PERSONAL})|[\W_](no|nr|key))\W*$|[a-z]I[Dd]$"
ID_TEXT = r"\S@\S|\d{7}|(?:\d\d+[- ]){2}\d{3}"  # an address, or a long code
PERSON = (
    "patient|subject|participant|respondent|person|customer|cust|member|user|student|pupil"
    "|employee|emp|worker|donor|guest|passenger|account|acct|client"
)
# An id if its values are numbered.
PERSON_NAME = rf"(?i)^\W*({PERSON})\W*$|(^|[\W_])({PERSON}|staff)[\W_]*code\W*$"
PERSON_ID_NAME = rf"(?i)(^|[\W_])({PERSON}|staff)[\W_]*(id|no|nr|num(ber)?|name|ref|key|#)\W*$"
PERSONAL_NAMES = PERSON_ID_NAME, rf"(?i)(^|[\W_])({PERSONAL})\W*$"
THING_NAME = (
    r"(?i)prod|sku|item|article|part(?![a-z])|model|material|zip|post|region|store|shop|branch"
    r"|site|dep(ar)?t|diagnos|icd|course|flight|route|room|type|class|categor|group"
)
FEW_ROWS = 5  # A code that no more rows share may stand for a person.
# A ticket, a postcode or a house, as in PC 1759, 85123A, 02134-1001 or 12b. Unlike 12x, 45K or O5.
CODE_TEXT = r"^[A-HJ-NP-Z]|\d{4}(?:[- ]?[A-Z]|-\d)|^\d+ ?[a-dA-D]$"
SERIAL_NAME = r"(?i)(^|[\W_])(index|serial|rows?|nr|no\.|key)\W*$"  # an id if values all differ
CLOCK_NAME = r"(?i)(^|[\W_])(time(stamp)?|date)\W*$"
EPOCH_NAME = r"(?i)(^|[\W_])(ts|epoch|unix|at)($|[\W_])"


class ColumnType(NamedTuple):
    """It is saved with a model, so it holds no cell of a column that the score leaves out."""

    kind: str
    why: str = ""  # the score leaves it out
    is_numeric: bool = False  # It is written in numbers, as an id or a date may be.
    unit: str = ""  # of numbers, such as "$" or "hours"
    format: str = ""  # of dates
    literal: Sequence[str] = ()  # usual marks for a gap, such as NA, that are categories here
    day_first: bool | None = None  # If a rules file states it, no table overrules it.


NUMBERS = ColumnType(NUMBER, is_numeric=True)
NOTHING = ColumnType(EMPTY, "is empty", True)
DATES = ColumnType(DATE, "holds dates or times")
IDS = ColumnType(KEY, "looks like an id")
PEOPLE = "seems to stand for people"
TOO_MANY = f"has more categories than the limit of {MAX_CATEGORIES}"


def column_type(name: str, column: pd.Series, marks: Marks | None) -> ColumnType:
    """`marks` are those of a file. Without them, the column is taken as its dtype says."""
    if column.dtype.kind in "iuf":
        return of_numbers(name, column, marks or PLAIN)
    if column.dtype.kind == "m":
        return NUMBERS._replace(unit=HOURS) if column.count() else NOTHING
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return DATES
    if column.dtype == "category":  # The user has said so.
        found = of_text(name, column, marks, is_declared=True)
        return found._replace(literal=MISSING) if marks else found
    text = sample(column)
    unit = usual_unit(text, marks or PLAIN)
    # A few codes such as "1" and "2" are categories if someone has stored them as text.
    are_codes = not (marks or unit or column.dtype == object) and clean_text(text).nunique() <= FEW
    if not are_codes and holds_numbers(text, marks or PLAIN, unit):
        return NUMBERS._replace(unit=unit) if unit else of_numbers(name, column, marks or PLAIN)
    filled = text[~clean_text(text).isin([*MISSING, *(marks or PLAIN).gaps])]
    if dates.are_dates(filled):
        return DATES._replace(format=dates.date_format(filled))
    return of_text(name, column, marks)


def sample(column: pd.Series) -> pd.Series:
    """Some filled cells as text, in their order and under their positions."""
    text = written(column.reset_index(drop=True)).dropna()
    return text.sample(SAMPLE, random_state=0).sort_index() if len(text) > SAMPLE else text


def mostly(holds: np.ndarray | pd.Series, share: float = NEARLY_ALL) -> bool:
    """One exception never decides."""
    return bool(holds.sum() > share * len(holds) or holds.sum() == len(holds) - 1 > 1)


def holds_numbers(text: pd.Series, marks: Marks, unit: str) -> bool:
    """Words such as `missing` are gaps among numbers, but categories if they outnumber those."""
    bare = numbers.read_numbers(text, marks, unit)
    if np.isinf(bare).sum() >= np.isfinite(bare).sum():
        return False
    return are_numbers(text, read_numbers(text, marks, unit) if np.isinf(bare).any() else bare)


def are_numbers(text: pd.Series, values: np.ndarray) -> bool:
    is_number = np.isfinite(values[~np.isnan(values)])
    words = text[np.isinf(values)].drop_duplicates()
    words = words[words.str.contains(r"\d")]
    are_codes = len(words) > FEW and mostly(words.str.contains(CODE_TEXT), 0.5)
    are_codes = are_codes and mostly(values[np.isfinite(values)] % 1 == 0, 0.5)
    return mostly(is_number, NEARLY_ALL if are_codes else BUT_A_FIFTH)


def usual_unit(text: pd.Series, marks: Marks) -> str:
    """The unit of a column's numbers, if they have one."""
    values = read_numbers(text, marks)
    words, n = text[np.isinf(values)].value_counts(), (~np.isnan(values)).sum()
    units, n_durations = Counter[str](), 0
    for word, count in words.items():
        if found := spelling.number_and_unit(word, marks.decimal, marks.thousands):
            # Among a few values, 4WD, 2a and "1. Married" are names.
            is_name = len(words) <= FEW and re.search(r"\d(\. )?[a-zA-Z]", word)
            units[found[1]] += 0 if is_name else count
        elif spelling.hours(word) is not None:
            # Unlike 22:00, these are no times of day.
            n_durations += count * bool(re.search(r"(?i)[dhm]|^(2[4-9]|[3-9]\d|\d{3,}):.*:", word))
    may_be_durations = n_durations > 1 and words.sum() > (1 - BUT_A_FIFTH) * n
    if may_be_durations and are_numbers(text, read_numbers(text, marks, HOURS)):
        return HOURS
    for unit, _ in units.most_common(1):
        count = sum(n for u, n in units.items() if spelling.singular(u) == spelling.singular(unit))
        is_sign = unit == "%" or unit in spelling.SYMBOLS  # People often leave one out.
        if count > max((1 - MOSTLY if is_sign else MOSTLY) * n, 1):
            return unit
    return ""


def of_numbers(name: str, column: pd.Series, marks: Marks) -> ColumnType:
    """Numbers may also be dates or ids."""
    values = read_numbers(column, marks)
    values = values[np.abs(values) <= LARGEST]
    if len(values) < 3:
        return NUMBERS if len(values) else NOTHING
    steps, are_whole = np.diff(values), mostly(values % 1 == 0)
    in_order = len(values) > FEW and (mostly(steps >= 0, 0.98) or mostly(steps <= 0, 0.98))
    is_clock = re.search(CLOCK_NAME, name)
    may_be_times = steps.any() and (in_order or is_clock or re.search(EPOCH_NAME, name))
    if may_be_times and (unit := unit_since_1970(values)):
        return DATES._replace(is_numeric=True, format=unit)
    if are_whole and mostly(((values >= 1900_01_01) & (values <= 2100_12_31)) | (values == NO_END)):
        days = clean_text(pd.Series(values[:SAMPLE]))
        if mostly(dates.read_dates(days, dates.DIGITS_ONLY).notna(), BUT_A_FIFTH):
            return DATES._replace(is_numeric=True, format=dates.DIGITS_ONLY)
    if not (are_whole or (is_clock and in_order)):
        return NUMBERS
    n_values = len(pd.unique(values))
    is_varied = n_values > max(min(len(values) / 2, MAX_CATEGORIES), 2)
    if is_varied and is_clock and in_order:
        return ColumnType(KEY, "looks like an id or a timestamp", True)
    is_long = values.max() >= 1e15 and mostly(sample(column).str.fullmatch(r"\d{16,}"))
    # Prices or weights may all differ too, so that alone makes no id.
    is_serial = n_values >= min(0.98 * len(values), len(values) - 1) and (
        re.search(SERIAL_NAME, name) or counts_rows(values)
    )
    names = ID_NAME, PERSON_NAME, PERSON_ID_NAME
    is_named = (is_varied or n_values > FEW) and any(re.search(each, name) for each in names)
    # A few small numbers may be counts, as under `passenger no`.
    is_personal = values.min() >= 1000 and any(re.search(n, name) for n in PERSONAL_NAMES)
    is_id = is_long or is_named or is_personal or (is_varied and is_serial)
    if is_id:
        return IDS._replace(is_numeric=True)
    return ColumnType(KEY, PEOPLE, True) if people.number_people(name, values) else NUMBERS


def unit_since_1970(values: np.ndarray | pd.Series) -> str:
    """In which these numbers would be times of this century, or "" if there is none."""
    values = values[np.isfinite(values)]
    for unit, least in dates.SINCE_1970.items():
        if mostly((least <= values) & (values <= 2.2 * least)):
            return unit
    return ""


def counts_rows(values: np.ndarray) -> bool:
    """Whether different whole numbers go up in ones, in any order. Some rows may be missing."""
    return len(values) >= MIN_ID_ROWS and bool(
        (np.abs(np.diff(values)) == 1).mean() > 0.4 or (np.diff(np.sort(values)) == 1).mean() > 0.7
    )


def of_text(
    name: str, column: pd.Series, marks: Marks | None, is_declared: bool = False
) -> ColumnType:
    spellings = written(column).value_counts()
    counts = spellings
    if len(counts) <= SAMPLE:
        counts = counts.groupby(clean_text(counts.index.to_series())).sum()
    gaps = [*marks.gaps, *([] if is_declared else gap_words(counts.index))] if marks else []
    counts = counts.drop(gaps, errors="ignore")
    if counts.empty:
        return NOTHING
    once = counts.index[counts == 1]
    is_prose = len(once) > len(counts) / 2 and (once[:SAMPLE].str.count(r"\s+") > 2).mean() > 0.5
    all_differ = len(counts) > max(FEW, MOSTLY * counts.sum()) or len(once) == len(counts) > 4
    is_id = (re.search(ID_NAME, name) and len(counts) > FEW) or are_short_ids(name, counts)
    is_id = is_id or counts.index[:SAMPLE].str.contains(ID_TEXT).mean() > MOSTLY
    if not is_declared and (is_prose or all_differ or is_id):
        has_spaces = counts.index[:SAMPLE].str.contains(" ").mean() > 0.5
        return ColumnType(TEXT if has_spaces else KEY, "looks like an id or free text")
    if len(counts) > MAX_CATEGORIES:
        return ColumnType(TEXT, TOO_MANY)
    literal = [word for word in MISSING if word in counts.index]
    texts = spellings.index[clean_text(spellings.index.to_series()).isin(counts.index)]
    if not is_declared and people.are_people(name, texts):
        return ColumnType(TEXT, PEOPLE, literal=literal)
    return ColumnType(CATEGORY, literal=literal)


def are_short_ids(name: str, counts: pd.Series) -> bool:
    """Such as P-0042, of which there are few enough to pass for categories."""
    if len(counts) > MAX_CATEGORIES:
        return False
    if re.search(PERSON_ID_NAME, name):
        return True
    codes, are_many = counts.index, len(counts) > FEW
    if re.search(PERSON_NAME, name):
        # Among a few values, "type 1" and "18-24" are kinds of people.
        numbered = r"\d" if are_many else r"\d{3}|^[a-z]{1,3}[-_]?\d+$"
        return bool(codes.str.contains(numbered).mean() > 0.5)
    if not are_many or counts.median() > FEW_ROWS or re.search(THING_NAME, name):
        return False
    shapes = codes.str.replace(r"\d{3,}", "9", regex=True).str.replace("[a-z]", "a", regex=True)
    shapes = shapes[codes.str.fullmatch(r"[a-z]+[-_ /#]?(?:\d+[-/])?\d{3,}[a-z]?")]
    return bool(shapes.value_counts().max() > MOSTLY * len(codes))


def gap_words(kinds: pd.Series | pd.Index) -> list[str]:
    """The usual marks for a gap, but for NA among other codes of two letters, such as EU."""
    others = kinds[~kinds.isin(MISSING)]
    among_codes = others.str.fullmatch("[a-z]{2}").all() and not others.isin(["ok", "no"]).any()
    return [word for word in MISSING if word != "na" or not (len(others) and among_codes)]
