"""What a cell says beyond its float: its last place, and the digits that a float cannot hold."""

import math
import re

import numpy as np
import pandas as pd

DAY = 86_400
CENT = 0.01
MAX_DECIMALS = 22
EPSILON = float(np.finfo(float).eps)
EXACT_BELOW = 2.0**53  # A float holds every smaller whole number.
LONG_AMOUNT = 1e11  # In a sum of larger ones, the errors of floats may add up to a cent.
DATE_PLACES = (1.0, 1 / 1440, 1 / DAY)  # a day, a minute and a second
NANOSECOND = 1e-9 / DAY


def last_places(
    values: np.ndarray, written: pd.Series, decimal: str, noise: np.ndarray | None
) -> np.ndarray:
    """Of each number: 0.1 for 9.5, and 0.01 for 9.50. NaN for a gap or a word.

    Zeros count down to the cent and no further, since a database pads 9.50 to 9.5000. A single
    one does not count, since programs write a whole number as 9.0.
    """
    if noise is None:
        noise = 2 * EPSILON * np.abs(values)
    found = first_fitting(values, [10.0**-k for k in range(MAX_DECIMALS)], noise)
    if written.dtype.kind == "O":
        rows = np.flatnonzero(found > CENT)
        text = written.iloc[rows].astype("str")
        has_cents = text.str.contains(rf"[{decimal}]\d\d+(?:[^\deE]|$)").to_numpy(bool)
        found[rows[has_cents]] = CENT
    return found


def last_places_of_dates(days: np.ndarray) -> np.ndarray:
    return first_fitting(days, list(DATE_PLACES), 4 * EPSILON * np.abs(days))


def first_fitting(values: np.ndarray, steps: list[float], noise: np.ndarray) -> np.ndarray:
    """For each value, the first step of which it is a multiple; or else 0."""
    found = np.where(np.isfinite(values), 0.0, np.nan)
    left = np.flatnonzero(np.isfinite(values))
    for step in steps:
        per_unit = float(round(1 / step))
        nearest = np.round(values[left] * per_unit) / per_unit
        fits = np.abs(values[left] - nearest) <= noise[left]
        found[left[fits]] = 1 / per_unit
        left = left[~fits]
    return found


def rests(values: np.ndarray, written: pd.Series, decimal: str) -> np.ndarray:
    """What each long whole number or amount in cents has beyond its float. NaN for other cells."""
    found = np.full(len(values), np.nan)
    is_long = np.abs(values) >= EXACT_BELOW
    if written.dtype.kind == "O":
        large = np.flatnonzero(np.abs(values) >= LONG_AMOUNT)
        text = written.iloc[large].astype("str")
        is_long[large] |= text.str.contains(rf"[{decimal}]\d\d?0*\s*$").to_numpy(bool)
    rows = np.flatnonzero(np.isfinite(values) & is_long)
    in_full = re.compile(rf"\s*([-+]?\d(?:[^\w{decimal}]?\d)*)(?:[{decimal}](\d*))?\s*")
    for row, text in zip(rows, written.iloc[rows].astype("str").tolist(), strict=True):
        if match := in_full.fullmatch(text):
            whole = int(re.sub(r"[^-\d]", "", match[1]))
            fraction = math.copysign(float(f"0.{match[2] or 0}"), whole)
            found[row] = whole - int(values[row]) - math.fmod(values[row], 1) + fraction
    return found


def rests_of_dates(written: pd.Series) -> np.ndarray:
    """Dates are read to the microsecond, so nanoseconds only settle their order. Else NaN."""
    nanoseconds = np.full(len(written), np.nan)
    if written.dtype.kind == "M":
        nanoseconds = written.dt.nanosecond.to_numpy(float, na_value=np.nan)
        nanoseconds = np.where(nanoseconds > 0, nanoseconds, np.nan)
    elif written.dtype.kind == "O":
        text = written.astype("str")
        rows = np.flatnonzero(text.str.contains(r":\d\d\.\d{7}"))
        digits = text.iloc[rows].str.extract(r":\d\d\.\d{6}(\d{1,3})", expand=False)
        nanoseconds[rows] = digits.str.ljust(3, "0").astype(float)
    # Halved, since a float of days may shorten the step to the next microsecond.
    return nanoseconds * NANOSECOND / 2
