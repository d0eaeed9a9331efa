"""Whether a line that the reader skips is plainly no row. The gate asks about the others."""

import re

from ocgp.cells.spelling import CURRENCY, SYMBOLS
from ocgp.cells.text import key
from wrongcells.tables.header import Head, filled, is_word

NOTE = re.compile(
    r"[*#†‡§©(\[¹²³]|--|//|==|\d\) |[^:]{1,40}:(?!\d)"
    r"|(?:sources?|(?:foot)?notes?|n\.?b\.|copyright|confidential|continued|disclaimer)\b"
    r"|(?:report |data )?(?:generated|exported|printed|created|downloaded|extracted|updated)\b"
    r"|page \d|end of\b|(?:end|eof)$|all (?:figures|amounts|prices|values|rights)\b"
    r"|\d+ (?:rows|records)\b"
)
SENTENCE_WORDS = 4
PREFIX = "(?:[pnuµμmcdhkgt]|nano|micro|milli|centi|hecto|kilo|mega|giga)?"
UNIT = re.compile(
    rf"[(\[].*[)\]]|.*[%‰°/^²³·{SYMBOLS}].*|[-–—#]+|.* per .*|in .*|deg.*|[km]?(?:{CURRENCY})"
    rf"|{PREFIX}(?:[mglsavwjnkcftbhω]|pa|hz|wh|va|var|ah|mol|bar|nm|ohm|cal|ev|bq|sv|bit|bps)[23]?"
    rf"|{PREFIX}(?:met(?:er|re)|gram(?:me)?|lit(?:er|re)|sec(?:ond)?|volt|amp(?:ere)?|watt|joule"
    r"|newton|pascal|hertz|byte|ton(?:ne)?|ohm|calorie)s?"
    r"|(?:min(?:ute)?|hr|hour|d|day|wk|week|mo|month|y|yr|year|lb|pound|oz|ounce|yd|yard|mi|mile"
    r"|acre|gal(?:lon)?|knot|kt|pc|piece|unit|item|count|point|person|euro|dollar|cent|rad(?:ian)?"
    r"|thousand|million|billion)s?"
    r"|in|inch(?:es)?|ft|feet|psi|atm|mmhg|rpm|bpm|mph|kph|pp[mbt]|db[am]?|ph|lux|lx|hp|ntu|psu|iu"
    r"|celsius|fahrenheit|kelvin|percent|pct|ea|each|qty|no\.?|number|people|ratio|index|score"
    r"|int(?:eger)?\d*|float\d*|double|real|decimal|numeric|continuous|discrete|currency|date"
    r"|time(?:stamp)?|utc.*|gmt|iso.*|[ymdhs]+(?:[-/:. t][ymdhs]+)+"
)
NO_FIGURE = re.compile(r"unk.*|free|tb[acd]|pending|nil|void|cancel.*|n?o|yes|x+|\?+|.*\bnot?\b.*")


def is_note(cells: list[str], head: Head, is_apart: bool) -> bool:
    """Of a remark or a footnote. `is_apart`: an empty line or another note is right above it."""
    texts = filled(cells)
    words = " ".join(texts).split()
    if NOTE.match(key(texts[0])) or not re.search(r"\w", "".join(words)):
        return True
    is_as_wide = len(cells) == head.width > 1
    if is_apart:
        is_full = len(texts) == head.width and len(words) < SENTENCE_WORDS * len(texts)
        return not (is_as_wide and texts[1:] and (is_full or head.numerals(cells)))
    # A row would have its separators, and a name no full stop after so many words.
    is_sentence = len(words) >= SENTENCE_WORDS and sum(map(str.islower, words)) > 1
    return is_sentence and (not is_as_wide or words[-1].endswith("."))


def are_units(cells: list[str], head: Head) -> bool:
    """Of a line of words under the header. An unknown unit counts if the line names nobody."""
    over_numbers = [key(cells[i]) for i in head.numeric if i < len(cells) and is_word(cells[i])]
    if all(UNIT.fullmatch(word) for word in over_numbers):
        return True
    others = [key(c) for i, c in enumerate(cells) if i in head.used and i not in head.numeric]
    names_nobody = bool(others) and all(not c or UNIT.fullmatch(c) for c in others)
    return names_nobody and not any(NO_FIGURE.fullmatch(word) for word in over_numbers)
