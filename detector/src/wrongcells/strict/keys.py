"""Keys: rows that agree in some columns agree in another, as a city gives its country."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd

from ocgp.errors import InputError
from wrongcells.strict.cells import Cells, Column, Value, evenly, period, together
from wrongcells.strict.exceptions import with_exceptions
from wrongcells.strict.expression import literal, symbol
from wrongcells.strict.rule import MIN_ROWS, Allowance, Rule, fit_a_float, without_chains
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER
from wrongcells.tables.text import joined

PAIRS, SHOWN, MIN_GROUPS, FEW_GROUPS, MAX_PAIRED = 400, 3, 3, 5, 8
BY_CHANCE = 10  # Without the key, so many times more rows would differ from the commonest value.
MAX_UNCLEAR = 60  # keys that an `unless` lists
MAJORITY, VARIANT = 0.75, 0.05  # A second value in this share of a key's rows, twice, was meant.


@dataclass
class Key(Rule):
    """Each line of `values` has the key's values, and then what they give.

    Any other key gives the value that most of its rows have. With `variants`, such a key is let
    be if no value has a clear majority, or a second one has this share of its rows.
    """

    word, kind, confirms = "key", "key", True

    key: list[str]
    gives: str
    values: list[list[Value]] = field(default_factory=list)
    variants: float = 0.0

    def __post_init__(self) -> None:
        if self.gives in self.key or any(len(line) != len(self.names) for line in self.values):
            raise InputError(
                "a key gives another column, and each line of values has one for each."
            )
        if len({tuple(line[:-1]) for line in self.values}) < len({*map(tuple, self.values)}):
            raise InputError("a key gives one value, but `values` has a key with two.")
        self.column = self.gives
        self.lines: np.ndarray | None = None  # `values` as floats, a line for each of `names`

    @property
    def names(self) -> list[str]:
        return [self.gives, *self.key]

    @property
    def quotes(self) -> list[str]:
        return self.names if self.values else []

    def listed(self) -> dict[str, tuple[Value, ...]]:
        """The `values` of each column."""
        if not self.values:
            return dict.fromkeys(self.names, ())
        return dict(zip([*self.key, self.gives], zip(*self.values, strict=True), strict=True))

    def seen(self, cells: Cells) -> Cells:
        """With no gap where a cell has a word, such as N/A, that is among the `values`.

        A listed year, month or day stands in for each of its moments.
        """
        found = {}
        for name, values in self.listed().items():
            found[name] = cells.naming(name, {*values})
            if values and name in self.key and cells.columns[name].kind == DATE:
                distinct = list(dict.fromkeys(values))
                places = cells.holds(name, distinct)
                codes = cells.encode(name, distinct)
                found[name] = np.where(places < 0, found[name], codes[places])
        return cells.changed(found)

    def gather(self, cells: Cells) -> dict[str, np.ndarray]:
        seen = self.seen(cells)
        return self.gathered(cells) | {name: seen[name] for name in self.names}

    def within(self, whole: Cells) -> Self:
        listed = self.listed()
        for value in listed[self.gives] if whole.columns[self.gives].kind == DATE else ():
            if (ends := period(value)) and ends[0] < ends[1]:
                raise InputError(
                    f"a key gives one date, and {value} has many. Write `expressions` with a `by`."
                )
        lines = np.array([whole.encode(name, listed[name]) for name in self.names])
        is_listed = np.isin(together([whole[n] for n in self.key]), together(list(lines[1:])))
        pairs = self.pairs(whole, is_listed)
        rows = pairs["row"][pairs["is_usual"] & pairs["is_clear"]].to_numpy()
        return self.but(lines=np.hstack([lines, [whole[name][rows] for name in self.names]]))

    def pairs(self, cells: Cells, left_out: np.ndarray | bool = False) -> pd.DataFrame:
        """For each value of each key that recurs: its first `row`, and how many have it."""
        keys = together([cells[name] for name in self.key])
        keys[self.excepted(cells) | left_out] = np.nan
        table = pd.DataFrame({"key": keys, "value": cells[self.gives], "row": range(len(cells))})
        pairs = table.groupby(["key", "value"], sort=False)["row"].agg(row="first", n="size")
        pairs = pairs.reset_index().sort_values("n", ascending=False, kind="stable")
        size = pairs.groupby("key")["n"].transform("sum")
        pairs = pairs.assign(size=size, is_usual=~pairs.duplicated("key"))[size > 1]
        n, size, is_usual = pairs["n"], pairs["size"], pairs["is_usual"]
        is_meant = ~is_usual & (n > 1) & (n >= self.variants * size)
        is_clear = (n >= MAJORITY * size) & ~pairs["key"].isin(pairs["key"][is_meant])
        return pairs.assign(is_meant=is_meant, is_clear=is_clear | (not self.variants))

    def given(self, cells: Cells) -> np.ndarray:
        assert self.lines is not None
        values, keys = self.lines[0], together(list(self.lines[1:]))
        mapping = pd.Series(values, keys)[~pd.Index(keys).duplicated()]
        return mapping.reindex(together([cells[name] for name in self.key])).to_numpy()

    def others(self, value: float) -> np.ndarray:
        """The keys of one column that give this value."""
        assert self.lines is not None
        return self.lines[1, self.lines[0] == value]

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        cells = self.seen(cells)
        given, own = self.given(cells), cells[self.gives]
        return np.isfinite(given) & np.isfinite(own), given != own

    def covers(self, cells: Cells) -> np.ndarray:
        return fit_a_float(cells, self.names)

    def claim(self, columns: dict[str, Column]) -> str:
        return f"{joined(self.key, 'and')} give{'s' * (len(self.key) == 1)} {self.gives}"

    def repairs(self, cells: Cells) -> Iterator[tuple[str, np.ndarray]]:
        yield self.gives, self.given(self.seen(cells))
        # The key is only suspect if another would give this value.
        assert self.lines is not None
        for name, line in zip(self.key, self.lines[1:], strict=True):
            others = pd.Series(line).groupby(self.lines[0]).agg(["first", "nunique"])
            first, n = others.reindex(cells[self.gives]).to_numpy(float).T
            yield name, np.where(n == 1, first, np.where(n > 1, np.nan, cells[name]))

    def objection(self, cells: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        *keys, value = (cells.show_cell(n, row) for n in (*self.key, self.gives))
        expected = cells.show(name, repair) if np.isfinite(repair) else ""
        if name == self.gives:
            where = joined((f"{n} is {own}" for n, own in zip(self.key, keys, strict=True)), "and")
            expected = expected or f"another {name}"
            return expected, f"where {where} it should be {expected}"
        if not expected and not cells.columns[name].is_private and len(self.key) == 1:
            others = [cells.show(name, other) for other in self.others(cells[self.gives][row])]
            expected = joined(others) if 0 < len(others) <= SHOWN and all(others) else ""
        expected = expected or f"another {name}"
        return expected, f"where {self.gives} is {value} it should be {expected}"


def learn_key(cells: Cells, key: list[str], name: str, allowed: Allowance) -> Key | None:
    rule = Key(key, name, variants=round(VARIANT + allowed.typos, 3))
    pairs = rule.pairs(cells)
    usual, others = pairs[pairs["is_usual"]], pairs[~pairs["is_usual"]]
    n_tests, n_breaks = pairs["n"].sum() - len(usual), others["n"].sum()
    if len(usual) < MIN_GROUPS or n_tests < MIN_ROWS:
        return None
    # A key with few values, or a number, can go with another column for softer reasons.
    is_soft = len(usual) < FEW_GROUPS or cells.columns[key[0]].kind in (NUMBER, DATE)
    if n_breaks > (
        Allowance().breaks(n_tests, 0.005) if is_soft else allowed.breaks(n_tests, 0.02)
    ):
        return None
    if others["n"][others["is_meant"]].sum() > max(n_breaks / 3, 2):
        return None
    if n_breaks and cells.columns[key[0]].kind == NUMBER and usual["value"].nunique() == 2:
        return None  # A flag that follows a figure has borderline cases.
    commonest = pairs.groupby("value")["n"].sum().idxmax()
    n_telling = (usual["n"] - 1)[usual["value"] != commonest].sum()
    if n_telling < max(MIN_ROWS, BY_CHANCE * n_breaks / (1 + 100 * allowed.typos)):
        return None
    columns = [cells.columns[each] for each in key]
    unclear = usual["row"][~usual["is_clear"]].tolist()
    may_list = all(c.kind == CATEGORY or c.choices for c in columns) and len(unclear) <= MAX_UNCLEAR
    if may_list and not cells.columns[name].is_private:
        rows = usual["row"][usual["is_clear"]]
        values = [[cells.literal(n, cells[n][row]) for n in (*key, name)] for row in rows]
        unless = " or ".join(condition(cells, key, row) for row in unclear)
        return Key(key, name, values, unless=unless) if values else None
    return Key(key, name) if usual["is_clear"].all() else rule


def condition(cells: Cells, key: list[str], row: int) -> str:
    """That a row has the key of this one."""
    return " and ".join(f"{symbol(n)} = {literal(cells.literal(n, cells[n][row]))}" for n in key)


def followers(cells: Cells, key: list[str], names: list[str], allowed: Allowance) -> Iterator[str]:
    """Those that the key may give, at a quick look at pairs of rows with the same key."""
    keys = together([cells[name] for name in key])
    shuffled = np.random.default_rng(0).permutation(len(cells))[:100_000]
    order = shuffled[np.argsort(keys[shuffled], kind="stable")]
    places = evenly(np.flatnonzero(np.diff(keys[order]) == 0), PAIRS)
    rows = np.array([order[places], order[places + 1]])
    for name in names if len(places) >= MIN_ROWS else ():
        one, other = cells[name][rows]
        n_differ = (np.abs(one - other) > 0).sum()
        n_by_chance = (np.abs(one - np.roll(other, len(other) // 2)) > 0).sum()
        is_rare = n_differ <= 2 * allowed.breaks(np.isfinite(one - other).sum(), 0.03)
        if name not in key and is_rare and n_by_chance > 2 * n_differ:
            yield name


def learn_keys(cells: Cells, allowed: Allowance, computed: set[str]) -> list[Key]:
    """`computed` are the columns of identities, which are amounts and no keys."""
    found, nearly = dict[tuple[str, str], Key](), dict[str, list[str]]()
    for key, column in cells.columns.items():
        if column.kind != NUMBER or (column.coarse_step == 1 and key not in computed):
            nearly[key] = list(followers(cells, [key], list(cells.values), allowed))
            found |= {
                (key, n): r for n in nearly[key] if (r := learn_key(cells, [key], n, allowed))
            }
    # Of two ways to a column, keep the one through text, and then the one from the left.
    links = sorted(found, key=lambda link: not cells.columns[link[0]].is_text)
    rules = [found[link] for link in without_chains(links)]
    # Two categories may give a number, as a name and a size give a price.
    for a, b in combinations(cells.named(CATEGORY)[:MAX_PAIRED], 2):
        given = {*nearly[a], *nearly[b], *(rule.gives for rule in rules)}
        free = [name for name in cells.named(NUMBER) if name not in given]
        for name in followers(cells, [a, b], free, allowed):
            rules += filter(None, [learn_key(cells, [a, b], name, allowed)])
    return [with_exceptions(rule, cells) for rule in rules]
