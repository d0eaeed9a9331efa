"""A number or a date that lies absurdly far from all others."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from wrongcells.strict.cells import Cells, Column, evenly
from wrongcells.strict.rule import MIN_ROWS, Few, Rule, counted
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER

# A far value lies past a void. That is so many times the range of the others,
WIDE, DATES_WIDE, YEARS = 20, 3, 2 * 365.0
# or a factor that is so many times what the last values lead one to expect,
LEAST_FACTOR, TAIL, N_TAIL = 2.5, 10, 20
# or, if a slip of the point would explain it, this factor and so many times the usual reach.
SLIP_FACTOR, REACH, MIN_GROUP_ROWS, MAX_GROUPS = 2, 4, 50, 12
TIGHTER, MAX_PARTNERS, SAMPLE_ROWS = 0.6, 20, 500
NO_LIMIT = 1e300


@dataclass
class Range(Rule):
    """Of the column; of its ratio to `per`, or its days after `per`; or where `by` is `group`."""

    kind = "far"

    limits: list[float]
    usual: list[float]  # the ends of all but the far ones
    middle: list[float]  # the ends of the middle 90%, where a repair must land
    codes: list[float] = field(default_factory=list)  # far, but too frequent to be mistakes
    per: str = ""
    by: str = ""
    group: float = 0.0

    @property
    def names(self) -> list[str]:
        return [name for name in (self.column, self.per, self.by) if name]

    def moved(self, values: np.ndarray) -> np.ndarray:
        """The power of ten that brings each to the middle, or NaN."""
        low, high = self.middle
        with np.errstate(all="ignore"):
            factor = 10 ** np.round(np.log10(np.sqrt(low * high) / values))
        is_clear = (0 < high < 10 * low) & (factor <= 1000) & (factor >= 0.001)
        return np.where(
            is_clear & (values * factor >= low) & (values * factor <= high), factor, np.nan
        )

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        values = measure(cells, self.column, self.per)
        applies = np.isfinite(values) & ~np.isin(values, self.codes)
        breaks = (values < self.limits[0]) | (values > self.limits[1])
        # Every positive number is infinitely many times 0, so across 0 only the distance counts.
        low, high = self.usual
        breaks &= (values * low > 0) | (values < 2 * low - high) | (values > 2 * high - low)
        if cells.columns[self.column].kind == NUMBER and self.names[1:]:
            breaks &= np.isfinite(self.moved(values))
        return applies & (cells[self.by] == self.group) if self.by else applies, breaks

    def span(self, columns: dict[str, Column]) -> str:
        if columns[self.column].kind == DATE and not self.per:
            years = (columns[self.column].show(day)[:4] for day in self.usual)
            return "in " + " to ".join(dict.fromkeys(years))
        show = "{:.3g}".format if self.per else columns[self.column].show
        return " to ".join(dict.fromkeys(map(show, self.usual)))

    def claim(self, columns: dict[str, Column]) -> str:
        where = f"where {self.by} is {columns[self.by].show(self.group)}, " if self.by else ""
        return f"{where}{self.subject(columns)} is near the others, which are {self.span(columns)}"

    def subject(self, columns: dict[str, Column]) -> str:
        if self.per and columns[self.column].kind == DATE:
            return f"{self.column} - {self.per}, in days,"
        return " / ".join(filter(None, (self.column, self.per)))

    def repairs(self, cells: Cells, table: Cells) -> Iterator[tuple[str, np.ndarray]]:
        factor = self.moved(measure(cells, self.column, self.per))
        if cells.columns[self.column].kind == DATE:
            factor = factor * np.nan
        yield self.column, cells.columns[self.column].rounded(cells[self.column] * factor)
        if self.per:
            yield self.per, cells.columns[self.per].rounded(cells[self.per] / factor)

    def objection(self, table: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        span, expected = self.span(table.columns), table.show(name, repair)
        where = f"where {self.by} is {table.show(self.by, self.group)}, " if self.by else ""
        if self.per:
            other = self.per if name == self.column else self.column
            beside = f"{other} is {table.show(other, table[other][row])}"
            clause = f"{beside}, and elsewhere {self.subject(table.columns)} is {span}"
            span = f"near {table.show(other, table[other][row])}"
        else:
            clause = f"{where}that is far from the others, which are {span}"
        return (
            (expected, f"{clause}; {expected} would fit") if np.isfinite(repair) else (span, clause)
        )


@np.errstate(all="ignore")
def measure(cells: Cells, name: str, per: str) -> np.ndarray:
    if not per:
        return cells[name]
    return (
        cells[name] - cells[per] if cells.columns[name].kind == DATE else cells[name] / cells[per]
    )


def limit(ordered: np.ndarray, n_few: int, is_date: bool, may_slip: bool) -> float:
    """Above which a value is far, judged by the sorted values below the first void."""

    def after(n: int) -> float:
        last, first = ordered[n - 1], ordered[min(n_few, n // 4)]
        if is_date:
            return last + max(DATES_WIDE * (last - first), YEARS / (4 if may_slip else 1))
        found = [last + WIDE * (last - first)] if last > first else []
        # In logarithms. Negative values are a column of positive ones, turned round.
        sign = np.sign(last)
        side = ordered[np.searchsorted(ordered, 0, "right") : n] if sign > 0 else ordered[:n]
        if sign and len(side) >= MIN_ROWS:
            top = sign * np.log(np.abs(np.unique(side[-50 * N_TAIL :])[-N_TAIL:]))
            voids = (
                [max(np.log(LEAST_FACTOR), TAIL * np.mean(top - top[0]))] if top[4:].size else []
            )
            if may_slip:
                middle, reach = sign * np.log(np.abs(side[[len(side) // 2, -len(side) // 40]]))
                end = middle + max(np.log(5), REACH * (reach - middle))
                voids.append(max(np.log(SLIP_FACTOR), end - top[-1]))
            # Rounded, since the last bit of a logarithm depends on the processor.
            found += [last * float(f"{np.exp(sign * min(void, 99)):.9g}") for void in voids]
        if sign > 0 and len(side) < n / 2:  # Mostly 0, so the range says little.
            found = found[1:] if last > first else found
        return float(min(found, default=NO_LIMIT))

    places = np.arange(len(ordered) - n_few, len(ordered))
    jumps = ordered[places] - ordered[places - 1]
    sizes = np.minimum(np.abs(ordered[places]), np.abs(ordered[places - 1]))
    is_void = jumps > np.minimum(sizes, ordered[places - 1] - ordered[n_few])
    for n in places[is_void & (jumps > 0)][:50].tolist():
        if ordered[n] > (found := after(n)):
            return found
    return after(len(ordered))


def learn_range(cells: Cells, rule: Range, few: Few) -> Iterator[Range]:
    values = measure(cells, rule.column, rule.per)
    values = np.sort(
        values[np.isfinite(values) & (cells[rule.by] == rule.group if rule.by else True)]
    )
    if len(values) < MIN_ROWS or values[0] == values[-1]:
        return
    kinds = cells.columns[rule.column].kind == DATE, bool(rule.names[1:])
    n_few = min(int(few.of(len(values))), len(values) // 5)
    low, high = -limit(-values[::-1], n_few, *kinds), limit(values, n_few, *kinds)
    is_far = (values < low) | (values > high)
    far, counts = np.unique(values[is_far], return_counts=True)
    is_mark = (far == 0) | (np.log10(np.abs(far) + 1) % 1 == 0)  # 0, 99, -999
    if is_far.all():
        return
    usual, middle = values[~is_far][[0, -1]], np.quantile(values, [0.05, 0.95])
    if kinds[0] and not rule.per:  # A model holds no date of the user's, only the years.
        years = np.floor(usual).astype(int).astype("datetime64[D]").astype("datetime64[Y]")
        usual = middle = years.astype("datetime64[D]").astype(float)
    codes = far[counts > 2 + few.repeats(len(values)) * ~is_mark]
    found = Range(
        rule.column, [float(low), float(high)], *(a.tolist() for a in (usual, middle, codes))
    )
    yield counted(replace(found, per=rule.per, by=rule.by, group=rule.group), cells, [])


def spread(logs: np.ndarray) -> np.ndarray:
    """Of the middle 80% of each line. Infinite for one with few values."""
    ordered, n = np.sort(logs, axis=-1), np.isfinite(logs).sum(axis=-1, keepdims=True)
    low, high = (np.take_along_axis(ordered, k, -1) for k in (n // 10, n * 9 // 10))
    return np.where(n >= MIN_GROUP_ROWS, high - low, np.inf)[..., 0]


@np.errstate(all="ignore")
def learn_ranges(cells: Cells, few: Few, derived: set[str]) -> Iterator[Range]:
    """For each column; and beside the one column, and in the one category, that narrow it most."""
    sample = cells.take(evenly(np.arange(len(cells)), SAMPLE_ROWS))
    groups = {name: pd.factorize(sample[name]) for name in cells.named(CATEGORY)}
    groups = {
        n: g for n, g in groups.items() if 1 < len(g[1]) <= MAX_GROUPS and (g[0] < 0).mean() < 0.1
    }
    groups = {n: g for n, g in groups.items() if not cells.columns[n].is_private}
    for kind in (NUMBER, DATE):
        names = [name for name in cells.named(kind) if name not in derived]
        logs = np.array([sample[name] for name in names])
        logs = logs if kind == DATE else np.log(np.where(logs > 0, logs, np.nan))
        for k, name in enumerate(names):
            rule, alone = Range(name, [], [], []), spread(logs[k])
            yield from learn_range(cells, rule, few)
            if cells.columns[name].choices or not np.isfinite(alone):
                continue
            beside = spread(logs[k] - logs[:k])
            if k and beside.min() < TIGHTER / 2 * alone:
                yield from learn_range(cells, replace(rule, per=names[beside.argmin()]), few)
            within = {
                by: spread(
                    logs[k] - pd.Series(logs[k]).groupby(codes).transform("median").to_numpy()
                )
                for by, (codes, _) in list(groups.items())[: MAX_PARTNERS * (kind == NUMBER)]
            }
            if within and within[by := min(within, key=within.__getitem__)] < TIGHTER * alone:
                for group in groups[by][1].tolist():
                    if (cells[by] == group).sum() >= MIN_GROUP_ROWS:
                        yield from learn_range(cells, replace(rule, by=by, group=group), few)
