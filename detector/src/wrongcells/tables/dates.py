"""Dates and times: how they start, which format a column has, and their values."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_OR_TIME = (
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:\b|t)|\d{4}[-/]\d\d?[-/]\d\b|\d{1,2}:\d\d"
    r"|\d{1,2}[- ][a-z]{3,9}[- ]\d{2,4}\b|[a-z]{3,9}\.? \d{1,2}, \d{4}\b"
    rf"|(?:[a-z]{{3,9}}, )?(?:\d\d? ?{MONTH} ?|{MONTH} \d\d?,? )\d{{4}}\b"
)
SURE = r"[a-z]{3}|:|^(?:19|20)\d\d\b|^\d\d?\W\d\d?\W(?:19|20)\d\d"  # unlike the code 20-45-67
DIGITS_ONLY, OR = "%Y%m%d", "|"
SINCE_1970 = {"s": 1e9, "ms": 1e12}  # about what each unit had counted by 2001
# Those that pandas does not guess.
FORMATS = ["%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%b-%y", "%H:%M", "%H:%M:%S", "%I:%M %p"]
FORMATS += ["%d-%m-%y", "%d %b %y", "%I:%M:%S %p", "%m/%d/%Y %I:%M %p", "%m/%d/%Y %I:%M:%S %p"]
FORMATS += [f"{day} %H:%M" for day in FORMATS[:3]] + ["%d%b%Y"]


def are_dates(text: pd.Series) -> bool:
    """Even if they are in a form or a language that cannot be read."""
    text = text.str.lower()
    if text.str.match(DATE_OR_TIME).sum() <= len(text) / 2:
        return False
    if text.str.contains(SURE).mean() > 0.5:
        return True
    return read_dates(text, settled(date_format(text), 0)).count() > len(text) / 2


def date_format(text: pd.Series) -> str:
    """The one that reads most cells. If day and month may be either way round, it gives both."""
    examples = text.iloc[:: len(text) // 12 + 1].tolist()
    with warnings.catch_warnings(action="ignore"):  # It warns where it overrules `dayfirst`.
        guesses = [
            guess_datetime_format(example, dayfirst=other != ("." in example[:3]))
            for other in (False, True)
            for example in examples
        ]
    # No one writes the year, the day and then the month.
    usable = (guess for guess in guesses if guess and not re.match(r"%Y.?%d", guess))
    formats = dict.fromkeys(["ISO8601", *usable, *FORMATS])
    best = max(formats, key=lambda format: read_dates(text, format).count())
    # One cell may be wrong, and so settles nothing.
    is_open = turned(best) != best and abs(day_first_lead(text, best)) <= 1
    return f"{best}{OR}{turned(best)}" if is_open else best


def turned(format: str) -> str:
    return re.sub(r"^(%[dm])(.)(%[dm])", r"\3\2\1", format)


def day_first(format: str) -> bool | None:
    """None if the order is open, or the format has only one."""
    if OR in format or turned(format) == format:
        return None
    return format.startswith("%d")


def in_order(format: str, is_day_first: bool) -> str:
    format = format.partition(OR)[0]
    return turned(format) if day_first(format) == (not is_day_first) else format


def day_first_lead(text: pd.Series, format: str) -> int:
    """How many more of the different cells are dates with the day first than with the month."""
    format, distinct = format.partition(OR)[0], text.dropna().drop_duplicates()
    if turned(format) == format:
        return 0
    lead = read_dates(distinct, format).count() - read_dates(distinct, turned(format)).count()
    return int(lead if format.startswith("%d") else -lead)


def settled(format: str, lead: int) -> str:
    """Of two orders. In a tie, 01/02 is in January and 01.02 in February."""
    orders = format.split(OR)
    return max(orders, key=lambda order: lead * order.startswith("%d"))


def read_dates(cells: pd.Series, format: str) -> pd.Series:
    """From text, or from floats for `SINCE_1970`. They have no zone: one is turned into UTC."""
    if format in SINCE_1970:
        cells = cells.where(np.abs(cells) < 9 * SINCE_1970[format])
        found = pd.to_datetime(cells, unit=format, utc=True)
    else:
        found = pd.to_datetime(cells, format=format or "ISO8601", errors="coerce", utc=True)
        if found.dt.unit == "ns" and cells.dtype == "str":  # Nanoseconds reach only to 2262.
            cells = cells.str.replace(r"(\.\d{6})\d+", r"\1", regex=True)
            found = pd.to_datetime(cells, format=format or "ISO8601", errors="coerce", utc=True)
    return found.dt.tz_localize(None).dt.as_unit("us")
