"""A number or a date that lies absurdly far from all others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from ocgp.cells.text import quoted
from ocgp.errors import InputError
from wrongcells.strict.cells import Cells, Column, Value, as_number, evenly, is_number
from wrongcells.strict.exceptions import MOSTLY, with_exceptions
from wrongcells.strict.rule import A_FIFTH, MIN_ROWS, Allowance, Rule
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER

# A far value lies past a jump. That is so many times the range of the others,
WIDE, DATES_WIDE, YEAR = 20, 3, 365.25
# or a factor that is so many times what the last values lead one to expect (and the least is
# larger above values that vary widely),
LEAST_FACTOR, WIDE_FACTOR, TAIL, N_TAIL = 2.5, 4, 10, 20
# or, if a slip of the point would explain it, this factor and so many times the usual reach.
SLIP_FACTOR, REACH, MIN_GROUP_ROWS, MAX_GROUPS = 2, 4, 50, 12
# Many different values are far at so many times both the range and the size of varied others.
APART, MIN_VALUES = 6, 10
NINES = [10.0**k - 1 for k in range(3, 10)]  # the usual codes for "unknown"
TIGHTER, MAX_PARTNERS, SAMPLE_ROWS = 0.6, 20, 500
NO_LIMIT, NO_END = 1e300, as_number("9999-12-31", is_date=True)


@dataclass
class Range(Rule):
    """Of the column; of its ratio to `per`, or its days after `per`; or where `by` is `group`."""

    word, kind = "not_far", "far"

    column: str
    usual: list[Value]  # the ends of all but the far ones
    limits: list[Value]
    middle: list[float] = field(default_factory=list)  # where a moved point must bring a value
    codes: list[Value] = field(default_factory=list)  # far, but right
    also: list[Value] = field(default_factory=list, kw_only=True)  # further limits, around 0
    per: str = ""
    by: str = ""
    group: Value = ""

    def __post_init__(self) -> None:
        if {len(self.usual), len(self.limits), len(self.middle) or 2, len(self.also) or 2} != {2}:
            raise InputError("usual, limits, middle and also each have a low and a high value.")
        self.is_open_ended, self.has_moved = False, False

    @property
    def names(self) -> list[str]:
        return [name for name in (self.column, self.per, self.by) if name]

    @property
    def numeric(self) -> set[str]:
        return set(self.names) - {self.by}

    @property
    def quotes(self) -> list[str]:
        is_of_years = isinstance(self.usual[0], str) and re.fullmatch(r"\d{4}", self.usual[0])
        own = [] if self.per or is_of_years else [self.column]
        return [*own, self.by] if self.by else own

    @property
    def is_telling(self) -> bool:
        return False

    def is_of_dates(self, columns: dict[str, Column]) -> bool:
        return columns[self.column].kind == DATE and not self.per

    def numbers(self, columns: dict[str, Column], values: list[Value]) -> list[float]:
        is_date = self.is_of_dates(columns)
        if not is_date and not all(map(is_number, values)):
            raise InputError(f"{quoted(self.column)} holds numbers, so its limits must be numbers.")
        return [as_number(value, is_date) for value in values]

    def gather(self, cells: Cells) -> dict[str, np.ndarray]:
        return self.gathered(cells) if self.is_of_dates(cells.columns) else {}

    def within(self, whole: Cells) -> Self:
        """Dates move on, so their range counts only while most rows lie in it."""
        if not self.is_of_dates(whole.columns):
            return self
        rule = self.but(is_open_ended=(whole[self.column] // 1 == NO_END).sum() > 1)
        applies, breaks = rule.test(whole)
        return rule.but(has_moved=breaks.sum() >= applies.sum() / 2)

    def measure(self, cells: Cells) -> np.ndarray:
        """NaN in the rows to which it does not apply."""
        values = cells[self.column]
        if self.per and cells.columns[self.column].kind == DATE:
            values = np.where(
                np.fmax(values, cells[self.per]) < NO_END, values - cells[self.per], np.nan
            )
        elif self.per:
            values = values / cells[self.per]
        elif self.is_open_ended:
            values = np.where(values // 1 == NO_END, np.nan, values)
        if self.by:
            values = np.where(
                cells[self.by] == cells.columns[self.by].encode([self.group]), values, np.nan
            )
        return values

    def moved(self, values: np.ndarray) -> np.ndarray:
        """The power of ten that brings each to the middle, or NaN."""
        low, high = self.middle or (np.nan, np.nan)
        factor = 10 ** np.round(np.log10(np.sqrt(low * high) / values))
        fits = (factor <= 1000) & (factor >= 0.001) & (values * factor >= low)
        return np.where(fits & (values * factor <= high) & (0 < high < 10 * low), factor, np.nan)

    def across_zero(self) -> Self:
        """A positive number is infinitely many times 0, so across 0 only the distance counts."""
        low, high, least, most = map(float, self.usual + self.limits)
        ends = [2 * low - high if low >= 0 else 0.0, 2 * high - low if low <= 0 else 0.0]
        is_needed = ends[0] <= ends[1] and (ends[0] < least or ends[1] > most)
        return self.but(also=[float(f"{end:.15g}") for end in ends]) if is_needed else self

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        values, reach = self.measure(cells), 100 * YEAR * self.has_moved
        least, most, low, high = self.numbers(
            cells.columns, self.limits + (self.also or self.limits)
        )
        breaks = (values < least - reach) | (values > most + reach)
        breaks &= (values < low) | (values > high)
        if self.middle and self.names[1:]:
            breaks &= np.isfinite(self.moved(values))
        codes = self.numbers(cells.columns, self.codes)
        is_code = np.isin(values // 1 if self.is_of_dates(cells.columns) else values, codes)
        return np.isfinite(values) & ~is_code & ~np.isin(values, codes), breaks

    def span(self, columns: dict[str, Column]) -> str:
        if self.is_of_dates(columns):
            return "in " + " to ".join(dict.fromkeys(str(day)[:4] for day in self.usual))
        show = "{:.3g}".format if self.per else columns[self.column].show
        return " to ".join(dict.fromkeys(map(show, self.numbers(columns, self.usual))))

    def claim(self, columns: dict[str, Column]) -> str:
        where = f"where {self.by} is {self.group}, " if self.by else ""
        return f"{where}{self.subject(columns)} is near the others, which are {self.span(columns)}"

    def subject(self, columns: dict[str, Column]) -> str:
        if self.per and columns[self.column].kind == DATE:
            return f"{self.column} - {self.per}, in days,"
        return " / ".join(filter(None, (self.column, self.per)))

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        factor = self.moved(self.measure(cells))
        yield self.column, cells.columns[self.column].rounded(cells[self.column] * factor)
        if self.per:
            yield self.per, cells.columns[self.per].rounded(cells[self.per] / factor)

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        span, expected = self.span(cells.columns), cells.show(name, repair)
        where = f"where {self.by} is {self.group}, " if self.by else ""
        clause = f"{where}that is far from the others, which are {span}"
        clause += f" unless {self.unless}" * bool(self.unless)
        if self.per:
            other = self.per if name == self.column else self.column
            shown, subject = cells.show(other, cells[other][row]), self.subject(cells.columns)
            clause, span = f"{other} is {shown}, and elsewhere {subject} is {span}", f"near {shown}"
        return (
            (span, clause) if np.isnan(repair) else (expected, f"{clause}, so {expected} would fit")
        )


def limit(ordered: np.ndarray, n_few: int, is_date: bool, may_slip: bool) -> float:
    """Above which a value is far, judged by the sorted values below the first jump.

    Up to a fifth of a plain column can be far: a few values that recur, or any past a wide gap.
    """

    def after(n: int, is_few: bool = True) -> float:
        last, first = ordered[n - 1], ordered[min(n_few, n // 4)]
        if is_date:
            wide = DATES_WIDE if is_few else WIDE
            return last + max(wide * (last - first), YEAR * (0.5 if may_slip else 2))
        found = [last + WIDE * (last - first)] if last > first else []
        # In logarithms. Negative values are a column of positive ones, turned round.
        sign = np.sign(last)
        side = ordered[np.searchsorted(ordered, 0, "right") : n] if sign > 0 else ordered[:n]
        if sign and len(side) >= MIN_ROWS and is_few:
            top = sign * np.log(np.abs(np.unique(side[-50 * N_TAIL :])[-N_TAIL:]))
            least = WIDE_FACTOR if sign > 0 and last > WIDE * first else LEAST_FACTOR
            jumps = [max(np.log(least), TAIL * np.mean(top - top[0]))] * (len(top) > 4)
            if may_slip:
                middle, reach = sign * np.log(np.abs(side[[len(side) // 2, -len(side) // 40]]))
                end = middle + max(np.log(5), REACH * (reach - middle))
                jumps.append(max(np.log(SLIP_FACTOR), end - top[-1]))
            found += [last * np.exp(sign * min(jump, 99)) for jump in jumps]
        if sign > 0 and len(side) < n / 2:  # Mostly 0, so the range says little.
            found = found[1:] if last > first else found
        elif not is_few and len(np.unique(ordered[:n])) >= MIN_VALUES:
            size = np.abs(ordered[[0, n - 1]]).max()
            found.append(max(last + APART * (last - ordered[0]), APART * size))
        return float(min(found, default=NO_LIMIT))

    n_many = n_few if may_slip else max(n_few, int(A_FIFTH * len(ordered)) + 1)
    places = np.arange(len(ordered) - n_many, len(ordered))
    jumps = ordered[places] - ordered[places - 1]
    sizes = np.minimum(np.abs(ordered[places]), np.abs(ordered[places - 1]))
    is_jump = jumps > np.minimum(sizes, ordered[places - 1] - ordered[n_few])
    # Many that lie at all distances are a long tail.
    is_jump &= (places >= len(ordered) - n_few) | (ordered[-1] <= 1000 * np.abs(ordered[places]))
    for n in places[is_jump & (jumps > 0)][:50].tolist():
        found = after(n, len(np.unique(ordered[n:])) <= n_few)
        if ordered[n] in NINES and ordered[n - 1] and not (is_date or may_slip):
            found = min(found, WIDE_FACTOR * float(np.abs(ordered[:n]).max()))
        if ordered[n] > found:
            return found
    return after(len(ordered))


def learn_range(
    cells: Cells, name: str, allowed: Allowance, per: str = "", by: str = "", group: Value = ""
) -> Iterator[Range]:
    rule = Range(name, [0, 0], [0, 0], per=per, by=by, group=group)
    is_date = cells.columns[name].kind == DATE
    rule.is_open_ended = is_date and int((cells[name] // 1 == NO_END).sum()) > 1
    given = (given := rule.measure(cells))[np.isfinite(given)]
    values = np.sort(given)
    if len(values) < MIN_ROWS or values[0] == values[-1]:
        return
    n_few, may_slip = min(int(allowed.breaks(len(values))), len(values) // 5), bool(per or by)
    low, high = (
        -limit(-values[::-1], n_few, is_date, may_slip),
        limit(values, n_few, is_date, may_slip),
    )
    least = values[np.argmax(values >= low)]
    if cells.columns[name].step == 1 and not may_slip and least < min(100, np.median(values) / 2):
        low = min(low, 0)  # Small counts and codes may go down to 0.
    is_far = (values < low) | (values > high)
    is_series = not is_date and cells.columns[name].step == 1 and (given == values).all()
    if is_far.all() or (is_series and is_far.any()):  # Codes in their order may jump.
        return
    usual = values[~is_far][[0, -1]].tolist()
    if rule.is_of_dates(cells.columns):  # A model holds no date of the user's, only years.
        days = np.clip([*usual, low, high + YEAR], -719_162, NO_END) // 1
        years = (
            days.astype(int).astype("datetime64[D]").astype("datetime64[Y]").astype(str).tolist()
        )
        rule.usual, rule.limits, rule.codes = (
            years[:2],
            years[2:],
            ["9999-12-31"] * rule.is_open_ended,
        )
    else:
        # Short, and the same on every processor.
        places = 3 - int(np.floor(np.log10(min(usual[0] - low, high - usual[1]) + 1e-300)))
        rule.limits = [round(float(end), places) for end in (low, high)]
        rule.usual = [float(f"{end:.4g}") for end in usual] if per else usual
        middle = [float(f"{end:.6g}") for end in np.quantile(values[~is_far], [0.05, 0.95])]
        rule.middle = middle if 0 < middle[1] < 10 * middle[0] and not is_date else []
        far, counts = np.unique(values[is_far], return_counts=True)
        is_meant = may_slip & (counts > 2 + allowed.repeats(len(values)))
        rule = rule.across_zero().but(codes=far[is_meant].tolist())
    is_loose = per and not 0 < usual[1] < 10 * usual[0]  # Then a factor of 10 is no news.
    if (rule.middle and not is_loose) or is_date or not may_slip:
        rule = with_exceptions(rule.but(is_open_ended=False), cells, is_plain=not may_slip)
        if len(np.unique(values[is_far])) <= n_few or not fill_categories(rule, cells):
            yield rule


def fill_categories(rule: Range, cells: Cells) -> bool:
    """Whether the far rows are all the rows of some categories, too many to list as exceptions."""
    applies, breaks = rule.test(cells)
    for name in cells.named(CATEGORY) if breaks.any() else ():
        groups = pd.Series(breaks[applies]).groupby(cells[name][applies]).agg(["sum", "size"])
        is_full = (groups["sum"] == groups["size"]) & (groups["size"] > 1)
        if groups["sum"][is_full].sum() > MOSTLY * breaks.sum():
            return True
    return False


def spread(logs: np.ndarray) -> np.ndarray:
    """Of the middle 80% of each line. Infinite for one with few values."""
    ordered, n = np.sort(logs, axis=-1), np.isfinite(logs).sum(axis=-1, keepdims=True)
    low, high = (np.take_along_axis(ordered, k, -1) for k in (n // 10, n * 9 // 10))
    return np.where(n >= MIN_GROUP_ROWS, high - low, np.inf)[..., 0]


def learn_ranges(cells: Cells, allowed: Allowance, derived: set[str]) -> Iterator[Range]:
    """For each column; and beside the one column, and in the one category, that narrow it most."""
    sample = cells.take(evenly(np.arange(len(cells)), SAMPLE_ROWS))
    groups = {name: pd.factorize(sample[name]) for name in cells.named(CATEGORY)}
    groups = {
        n: g for n, g in groups.items() if 1 < len(g[1]) <= MAX_GROUPS and (g[0] < 0).mean() < 0.1
    }
    for kind in (NUMBER, DATE):
        names = [name for name in cells.named(kind) if name not in derived]
        logs = np.array([sample[name] for name in names])
        logs = logs if kind == DATE else np.log(np.where(logs > 0, logs, np.nan))
        for k, name in enumerate(names):
            yield from learn_range(cells, name, allowed)
            if cells.columns[name].choices or not np.isfinite(alone := spread(logs[k])):
                continue
            beside = spread(logs[k] - logs[:k])
            if k and beside.min() < TIGHTER / 2 * alone:
                yield from learn_range(cells, name, allowed, per=names[beside.argmin()])
            own = pd.Series(logs[k])
            within = {
                by: spread(logs[k] - own.groupby(codes).transform("median").to_numpy())
                for by, (codes, _) in list(groups.items())[: MAX_PARTNERS * (kind == NUMBER)]
            }
            if within and within[by := min(within, key=within.__getitem__)] < TIGHTER * alone:
                for group in groups[by][1].tolist():
                    if (cells[by] == group).sum() >= MIN_GROUP_ROWS:
                        yield from learn_range(
                            cells, name, allowed, "", by, cells.literal(by, group)
                        )
