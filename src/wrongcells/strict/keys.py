"""Keys: rows that agree in one column agree in another, as a city gives its country."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wrongcells.strict.cells import Cells, Column, digests, evenly
from wrongcells.strict.rule import MIN_ROWS, Few, Rule, counted, joined, without_chains
from wrongcells.tables.schema import DATE, NUMBER

PAIRS, SHOWN, MIN_GROUPS, FEW_GROUPS = 400, 3, 3, 5
BY_CHANCE = 10  # Without the key, so many times more rows would differ from the commonest value.
MAJORITY, VARIANT = 0.75, 0.05  # A second value in this share of a key's rows, twice, was meant.


@dataclass
class Key(Rule):
    """Each of the `keys` of column `key` gives one of the `values`.

    Both are digests where their column is private.
    """

    kind, vouches = "key", True

    key: str
    keys: list[float]
    values: list[float]

    @property
    def names(self) -> list[str]:
        return [self.column, self.key]

    @cached_property
    def mapping(self) -> pd.Series:
        return pd.Series(self.values, self.keys, dtype=float)

    @cached_property
    def inverse(self) -> dict[float, list[float]]:
        found: dict[float, list[float]] = {}
        for key, value in zip(self.keys, self.values, strict=True):
            found.setdefault(value, []).append(key)
        return found

    def given(self, cells: Cells) -> np.ndarray:
        return self.mapping.reindex(stored(cells, self.key)).to_numpy()

    def judge(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        given, own = self.given(cells), stored(cells, self.column)
        return np.isfinite(given) & np.isfinite(own), given != own

    def claim(self, columns: dict[str, Column]) -> str:
        return f"{self.key} gives {self.column}"

    def repairs(self, cells: Cells, table: Cells) -> Iterator[tuple[str, np.ndarray]]:
        yield self.column, restored(table, self.column, self.given(cells))
        # The key is only suspect if another would give this value.
        others = [self.inverse.get(value, []) for value in stored(cells, self.column).tolist()]
        only = np.array([keys[0] if len(keys) == 1 else np.nan for keys in others])
        has_other = np.array([bool(keys) for keys in others])
        yield self.key, np.where(has_other, restored(table, self.key, only), cells[self.key])

    def objection(self, table: Cells, row: int, name: str, repair: float) -> tuple[str, str]:
        key, value = (table.show(n, table[n][row]) for n in (self.key, self.column))
        expected = table.show(name, repair) if np.isfinite(repair) else ""
        if name == self.column:
            expected = expected or f"another {name}"
            given = f"where {self.key} is {key} it is {expected}"
            return expected, f"{self.key} gives {name}, and {given}"
        if not expected and not table.columns[name].is_private:
            own = stored(table.take(np.array([row]), self.names), self.column)[0]
            if 0 < len(keys := self.inverse.get(own, [])) <= SHOWN:
                expected = joined(table.show(name, other) for other in keys)
        if not expected:
            return (
                f"another {name}",
                f"{name} gives {self.column}, and {value} is not that of {key}",
            )
        return expected, f"{name} gives {self.column}, and {value} goes with {expected}"


def is_hidden(column: Column) -> bool:
    return column.is_private and not column.is_text


def stored(cells: Cells, name: str) -> np.ndarray:
    return digests(cells[name]) if is_hidden(cells.columns[name]) else cells[name]


def restored(table: Cells, name: str, values: np.ndarray) -> np.ndarray:
    """From digests to the numbers, if the table has them."""
    if not is_hidden(table.columns[name]):
        return values
    distinct = np.unique(table[name][np.isfinite(table[name])])
    return pd.Series(distinct, digests(distinct)).reindex(values).to_numpy()


def learn_key(cells: Cells, key: str, name: str, few: Few) -> Key | None:
    pairs = pd.DataFrame({"key": stored(cells, key), "value": stored(cells, name)})
    pairs = pairs.dropna().value_counts().reset_index(name="n")  # the commonest first
    pairs["size"] = pairs.groupby("key")["n"].transform("sum")
    pairs = pairs[pairs["size"] > 1]
    is_first = ~pairs.duplicated("key")
    usual, others = pairs[is_first], pairs[~is_first]
    n_tests, n_breaks = pairs["n"].sum() - len(usual), others["n"].sum()
    if len(usual) < MIN_GROUPS or n_tests < MIN_ROWS:
        return None
    # A key with few values, or a number, can go with another column for softer reasons.
    is_soft = len(usual) < FEW_GROUPS or cells.columns[key].kind in (NUMBER, DATE)
    meant = (others["n"] > 1) & (others["n"] >= (VARIANT + few.dirt) * others["size"])
    if n_breaks > (Few().of(n_tests, 0.005) if is_soft else few.of(n_tests, 0.02)):
        return None
    if others["n"][meant].sum() > max(n_breaks / 3, 2):
        return None
    commonest = pairs.groupby("value")["n"].sum().idxmax()
    n_telling = (usual["n"] - 1)[usual["value"] != commonest].sum()
    if n_telling < max(MIN_ROWS, BY_CHANCE * n_breaks / (1 + 100 * few.dirt)):
        return None
    usual = usual[
        (usual["n"] >= MAJORITY * usual["size"]) & ~usual["key"].isin(others["key"][meant])
    ]
    return Key(name, key, usual["key"].tolist(), usual["value"].tolist()) if len(usual) else None


def learn_keys(cells: Cells, few: Few, computed: set[str]) -> list[Key]:
    """`computed` are the columns of identities, which are amounts and no keys."""
    names, found = list(cells.values), {}
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(len(cells))
    for key in names:
        column = cells.columns[key]
        if column.kind == NUMBER and (column.coarse_step != 1 or key in computed):
            continue
        # A quick look first, at pairs of rows with the same key.
        order = shuffled[np.argsort(cells[key][shuffled], kind="stable")]
        places = evenly(np.flatnonzero(np.diff(cells[key][order]) == 0), PAIRS)
        if len(places) < MIN_ROWS:
            continue
        rows = np.array([order[places], order[places + 1]])
        for name in names:
            one, other = cells[name][rows]
            n_differ = (np.abs(one - other) > 0).sum()
            if name != key and n_differ <= 2 * few.of(np.isfinite(one - other).sum(), 0.03):
                n_by_chance = (np.abs(one - np.roll(other, len(other) // 2)) > 0).sum()
                if n_by_chance > 2 * n_differ and (rule := learn_key(cells, key, name, few)):
                    found[key, name] = rule
    # Of two ways to a column, keep the one through text, and then the one from the left.
    links = sorted(found, key=lambda link: not cells.columns[link[0]].is_text)
    return [counted(found[link], cells, []) for link in without_chains(links)]
