"""Whether a line that the reader skips is plainly no row. The gate asks about the others."""

import re

from ocgp.cells.spelling import CURRENCY, SYMBOLS
from ocgp.cells.text import key
from wrongcells.tables.header import Head, filled, is_word

NOTE = re.compile(
    r"[*#†‡§©(\[¹²³]|--|//|==|\d\) |[^:]{1,40}:(?!\d)"
    r"|(?:sources?|(?:foot)?notes?)(?:$| ?[-–—.\d])|n\.?b\.|copyright\b"
    r"|(?:confidential|continued|disclaimer)\b"
    r"|(?:report |data )?(?:generated|exported|printed|created|downloaded|extracted|updated)"
    r" (?:\d|(?:on|at|by|from|with|in)\b)"
    r"|page \d+(?: ?(?:of|/) ?\d+)?$|end of\b|(?:end|eof)$"
    r"|all (?:figures|amounts|prices|values|rights)\b"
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
NO_FIGURE = re.compile(
    r"unk.*|free|tb[acd]|pending|nil|void|cancel.*|n?o|yes|x+|\?+|.*\bnot?\b.*"
    r"|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
)
DASHES = re.compile("[-–—]+")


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
    # A name such as Bank of the West has no full stop. Without one, it takes twice the words.
    is_sentence = len(words) >= SENTENCE_WORDS and sum(map(str.islower, words)) > 1
    is_long = len(words) >= 2 * SENTENCE_WORDS and not is_as_wide
    return is_sentence and (is_long or words[-1].endswith("."))


def are_units(cells: list[str], head: Head) -> bool:
    """Of a line of words under the header. An unknown unit counts if the line names nobody."""
    over_numbers = [key(cells[i]) for i in head.numeric if i < len(cells) and is_word(cells[i])]
    others = [key(c) for i, c in enumerate(cells) if i in head.used and i not in head.numeric]
    names_nobody = all(not c or UNIT.fullmatch(c) for c in others)
    if all(UNIT.fullmatch(word) for word in over_numbers):
        # Beside a name, dashes alone are more likely a row's gaps than units.
        return names_nobody or not all(DASHES.fullmatch(word) for word in over_numbers)
    stands_for_a_figure = any(NO_FIGURE.fullmatch(word) for word in over_numbers)
    return bool(others) and names_nobody and not stands_for_a_figure
