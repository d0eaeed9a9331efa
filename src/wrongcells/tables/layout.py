"""What a model remembers of its file, so that the next file is read in the same way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from wrongcells.tables.options import Options
from wrongcells.tables.text import key

SAMPLE_ROWS, SAMPLE_CELLS = 300, 6_000


@dataclass
class Layout:
    options: dict[str, Any] = field(default_factory=dict)
    categorical: list[str] = field(default_factory=list)  # in format 2, which had no schema
    sample: dict[str, list[Any]] = field(default_factory=dict)  # a few normal rows, for pictures
    units: list[str] = field(default_factory=list)  # the words of the lines under the header

    @classmethod
    def learn(cls, values: pd.DataFrame, options: Options, units: Sequence[str] = ()) -> Self:
        """`values` are those of the model's columns, and no others."""
        defaults = asdict(Options()) | {"drop": options.drop, "categorical": options.categorical}
        given = {name: value for name, value in asdict(options).items() if value != defaults[name]}
        n_rows = min(len(values), SAMPLE_ROWS, max(SAMPLE_CELLS // values.shape[1], 10))
        rows = values.sample(n_rows, random_state=0).replace(np.inf, np.nan).astype(object)
        return cls(given, [], rows.where(rows.notna(), None).to_dict("list"), list(units))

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
