"""What a model remembers of its file, so that the next file is read in the same way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from ocgp.errors import InputError
from ocgp.tables.cells import Cells
from ocgp.tables.columns import check_marks, written
from ocgp.tables.numbers import LARGEST, own_gaps, read_numbers
from ocgp.tables.options import Options
from ocgp.tables.text import MISSING, clean_text, key, quoted

SAMPLE_ROWS, SAMPLE_CELLS = 300, 6_000


@dataclass
class Layout:
    options: dict[str, Any] = field(default_factory=dict)
    categorical: list[str] = field(default_factory=list)  # Here NA is text, and no gap.
    sample: dict[str, list[Any]] = field(default_factory=dict)  # a few normal rows, for pictures
    units: list[str] = field(default_factory=list)  # the words of the lines under the header

    @classmethod
    def learn(cls, table: pd.DataFrame, options: Options, units: Sequence[str] = ()) -> Self:
        defaults = asdict(Options()) | {"drop": options.drop, "categorical": options.categorical}
        given = {name: value for name, value in asdict(options).items() if value != defaults[name]}
        categorical = list(table.select_dtypes("category"))
        n_rows = min(len(table), SAMPLE_ROWS, max(SAMPLE_CELLS // table.shape[1], 10))
        rows = table.sample(n_rows, random_state=0).astype(object)
        return cls(given, categorical, rows.where(rows.notna(), None).to_dict("list"), list(units))

    def takes_for_units(self, cells: list[str]) -> bool:
        """A plain word that the first file did not have there may be a reading that failed."""
        return not any(re.fullmatch("[a-z ]{4,}", w) for w in {*map(key, cells)} - {*self.units})

    def with_options(self, given: Mapping[str, Any]) -> Options:
        """What is given now goes before what is remembered. The two marks go together."""
        remembered = dict(self.options)
        if "decimal" in given:
            remembered.pop("thousands", None)
        if "thousands" in given and given["thousands"] == remembered.get("decimal"):
            del remembered["decimal"]
        return Options(**{**remembered, **given})

    def read(
        self, cells: Mapping[str, Cells], categories: Mapping[str, list[str]], options: Options
    ) -> pd.DataFrame:
        """Columns that have no `categories` are numbers. There, a word becomes infinity."""
        columns, gaps = {}, own_gaps(options)
        for name, column in cells.items():
            if name not in categories:
                values, is_word = read_numbers(column, options, gaps)
                columns[name] = np.where(is_word | (np.abs(values) > LARGEST), np.inf, values)
            else:
                text = written(column)
                kinds = text.drop_duplicates()
                usual = set() if name in self.categorical else set(MISSING)
                is_gap = clean_text(kinds).isin({*gaps, *usual - set(map(key, categories[name]))})
                columns[name] = text.mask(text.isin(kinds[is_gap]))
        return pd.DataFrame(columns)


def check_numbers(cells: Mapping[str, Cells], table: pd.DataFrame, options: Options) -> None:
    """A few words are wrong cells. Where most numbers have other marks, the options are wrong."""
    for name, values in table.select_dtypes("float").items():
        is_word = np.isinf(values)
        if is_word.sum() > max(2, values.count() / 2):
            try:
                check_marks(written(cells[name])[is_word], options)
            except InputError as fault:
                raise InputError(f"Column {quoted(name)} {fault}") from None
