"""The slip of the hand that turns the right value into the written one, if a known one does."""

import math

from wrongcells.strict.cells import Column
from wrongcells.tables.schema import DATE, NUMBER


def slip(column: Column, value: float, repair: float) -> str:
    if not (math.isfinite(value) and math.isfinite(repair)) or value == repair:
        return ""
    if column.kind == DATE:
        return date_slip(column.show(value), column.show(repair))
    if column.kind != NUMBER or not value or not repair:
        return ""
    if value == -repair:
        return "the wrong sign"
    power = math.log10(abs(value / repair))
    if value * repair > 0 and round(power) and abs(power - round(power)) < 1e-9:
        return f"a factor of {10 ** abs(round(power)):,}" if abs(power) < 13 else ""
    return digit_slip(column.show(value), column.show(repair))


def digit_slip(written: str, right: str) -> str:
    if len(written) == len(right):
        places = [k for k in range(len(right)) if written[k] != right[k]]
        is_exchange = len(places) == 2 and sorted(written) == sorted(right)
        if is_exchange and not right[places[0] + 1 : places[1]].strip("."):
            return "two digits exchanged"
    for longer, shorter, name in ((right, written, "a dropped"), (written, right, "an extra")):
        drops = (longer[:k] + longer[k + 1 :] for k in range(len(longer)) if longer[k].isdigit())
        if len(longer) == len(shorter) + 1 > 2 and shorter in drops:
            return f"{name} digit"
    return ""


def date_slip(written: str, right: str) -> str:
    if written[4:] == right[4:]:
        return "the wrong year"
    if written[:4] == right[:4] and written[5:10].split("-") == right[5:10].split("-")[::-1]:
        return "day and month exchanged"
    return ""
