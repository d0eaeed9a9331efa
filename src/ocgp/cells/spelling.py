"""What the text of one cell means. `to_python` copies these functions, so they need no library."""

import math
import re
import unicodedata
from collections.abc import Collection

MISSING = ["?", "na", "n/a", "#n/a", "nan", "null"]
NO_NUMBER = ["", *MISSING, "<na>", "none", "nat"]  # "None" may well be a category.
TRUTHS = {"true": "1", "false": "0"}
DECIMAL = r"(-?[0-9]+)[.,]([0-9]+)"  # with either mark
HOURS = "hours"  # the unit of every duration

SYMBOLS = "$€£¥₹₩₽₺₪฿"
CURRENCY = rf"[a-z]{{0,2}}[{SYMBOLS}]|usd|eur|gbp|chf|jpy|cad|aud|inr|cny|sek|nok|dkk|pln"
CURRENCY += r"|(?:rs|kr)(?:\.|(?= ))"  # Without the space, rs123 is a name.
UNIT = rf"(?:[^\W\d_]|[%‰°/{SYMBOLS}]){{1,12}}(?: [a-z]{{2,6}})?[23]?"
EXPONENT = "(?:e[-+]?[0-9]+)?"
AS_ASCII = {0xFEE0 + code: code for code in range(33, 127)} | str.maketrans("−–￥￡", "--¥£")
SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
CLOCK = r"(?:(-?\d+) days?,? \+?)?(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?"
PART = r"(?:(\d+(?:\.\d+)?) ?(?:{})[t,]? ?)?"
SPAN = "(?:pt?)?" + PART.format("d|days?") + "()" + PART.format("h|hrs?|hours?")
SPAN += PART.format("m|mins?|minutes?") + PART.format("s|secs?|seconds?")


def clean(text: str) -> str:
    """Without regard to spaces, letter case or how accents are stored, and with 1.0 as 1."""
    if text.isascii() and text.isprintable() and " " not in text and text[-2:] != ".0":
        return text.lower()  # the same, but fast enough for a column of ids
    text = re.sub("[ \t\r\n\xa0]+", " ", unicodedata.normalize("NFC", text)).strip().lower()
    return re.sub(r"^(-?[0-9]+)\.0$", r"\1", text)


def plain(text: str) -> str:
    """One form for a decimal number, and for true or false: each kind of file has its own."""
    if found := re.fullmatch(DECIMAL, text):
        return f"{found[1]}.{found[2].rstrip('0')}".removesuffix(".")
    return text.lower() if text.lower() in TRUTHS else text


def digits(decimal: str, thousands: str | None) -> str:
    """The pattern of a number without its sign. India's groups, as in 1,34,378, count too."""
    marks = "'’\xa0\u202f\u2009" + " " * (decimal == ",") + re.escape(thousands or "")
    groups = f"(?:[0-9]{{0,2}}|[0-9]?(?:[{marks}][0-9]{{2}})+)(?:[{marks}][0-9]{{3}})+"
    return f"(?:(?:[0-9]+|[1-9]{groups})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"


def number_and_unit(
    text: str, decimal: str = ".", thousands: str | None = None
) -> tuple[float, str] | None:
    """Of text such as 12%, 12 oz, $1,200.50, or (5.00) and 5.00- for -5. None for a word."""
    other = thousands or ("," if decimal == "." else ".")
    text = text.strip().strip("'").translate(AS_ASCII).lower()
    if nothing := re.fullmatch(rf"({CURRENCY})\s*-|-\s*([{SYMBOLS}])", text):  # an accountant's 0
        return 0.0, nothing[1] or nothing[2]
    found = re.fullmatch(
        rf"([-+(]?)\s?({CURRENCY})?\s?([-+(]?)({digits(decimal, other)})({EXPONENT})"
        rf"(\)?)\s?(?:({UNIT})\.?)?([-)]?)",
        text,
    )
    if not found:
        return None
    first, currency, second, figures, exponent, third, unit, last = found.groups("")
    sign = SIGNS.get(first + second + third + last)
    # 1,234 could be either of two numbers, unlike 1,234.50 and $1,234.
    is_clear = thousands or other not in figures or decimal in figures or currency.endswith("$")
    if not sign or not is_clear or (currency and unit):
        return None
    plain = re.sub(f"[^0-9{decimal}]", "", figures).replace(",", ".")
    return sign * float(plain + exponent), currency or unit


def hours(text: str) -> float | None:
    """Of text such as 26:30:00, 1 days 02:30:00 or 1h 30m."""
    found = re.fullmatch(CLOCK, clean(text)) or re.fullmatch(SPAN, clean(text))
    if not found or not any(found.groups()):
        return None
    days, minus, *parts = found.groups("0")
    h, m, s = (float(part.replace(",", ".")) for part in parts)
    return (86400 * float(days) + (-1 if minus else 1) * (3600 * h + 60 * m + s)) / 3600


def number(
    text: str, unit: str, decimal: str, thousands: str | None, gaps: Collection[str]
) -> float:
    """A cell of a column of numbers in this unit. NaN is a gap, and infinity a word."""
    if (key := " ".join(text.split()).lower()) in NO_NUMBER or key in gaps:
        return math.nan
    if unit == HOURS and (duration := hours(text)) is not None:
        return duration
    found = number_and_unit(text, decimal, thousands)
    return found[0] if found and singular(found[1]) in ("", singular(unit)) else math.inf


def singular(unit: str) -> str:
    return re.sub("(?<=[a-z]{2})s$", "", unit)
