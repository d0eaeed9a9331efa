"""Dates and times: how they start, which format a column has, and their values."""

import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

DATE_OR_TIME = (
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:\b|t)|\d{4}[-/]\d\d?[-/]\d\b|\d{1,2}:\d\d"
    r"|\d{1,2}[- ][a-z]{3,9}[- ]\d{2,4}\b|[a-z]{3,9}\.? \d{1,2}, \d{4}\b"
)
DIGITS_ONLY = "%Y%m%d"
SINCE_1970 = {"s": 1e9, "ms": 1e12}  # about what each unit had counted by 2001
# Those that pandas does not guess.
FORMATS = ["%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%b-%y", "%H:%M", "%H:%M:%S", "%I:%M %p"]
FORMATS += ["%d-%m-%y", "%d %b %y", "%I:%M:%S %p", "%m/%d/%Y %I:%M %p", "%m/%d/%Y %I:%M:%S %p"]
FORMATS += [f"{day} %H:%M" for day in FORMATS[:3]]


def date_format(text: pd.Series) -> str:
    """The one that reads most cells. In a tie, 01/02 is in January and 01.02 in February."""
    examples = text.iloc[:: len(text) // 5 + 1].tolist()
    with warnings.catch_warnings(action="ignore"):  # It warns where it overrules `dayfirst`.
        guesses = [
            guess_datetime_format(example, dayfirst=other != ("." in example[:3]))
            for other in (False, True)
            for example in examples
        ]
    formats = dict.fromkeys(["ISO8601", *filter(None, guesses), *FORMATS])
    return max(formats, key=lambda format: read_dates(text, format).count())


def read_dates(cells: pd.Series, format: str) -> pd.Series:
    """From text, or from floats for `SINCE_1970`. They have no zone: one is turned into UTC."""
    if format in SINCE_1970:
        cells = cells.where(np.abs(cells) < 9 * SINCE_1970[format])
        found = pd.to_datetime(cells, unit=format, utc=True)
    else:
        found = pd.to_datetime(cells, format=format or "ISO8601", errors="coerce", utc=True)
    return found.dt.tz_localize(None).dt.as_unit("us")
