"""The study's features: a schema's values as numbers alone, by what the training rows show."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from ocgp.cells.numbers import Marks, read_numbers
from ocgp.cells.spelling import MISSING
from ocgp.cells.text import clean_text, key, listing, quoted
from ocgp.errors import InputError

# An unseen category puts this in every indicator of its column. With zeros it would look ordinary.
UNSEEN = 100.0
GAP = "(missing)"  # a category of its own, if training rows have gaps


@dataclass
class Encoding:
    """For each column, the median that fills its gaps, or its categories, commonest first."""

    columns: dict[str, float | list[str]]
    na_values: list[str]  # the user's own marks for a gap
    categorical: list[str] = field(default_factory=list)  # Here NA is text, and no gap.
    units: dict[str, str] = field(default_factory=dict)  # as the schema found them

    @classmethod
    def learn(
        cls,
        train: pd.DataFrame,
        na_values: Collection[str] = (),
        categorical: Collection[str] = (),
        units: Mapping[str, str] | None = None,
    ) -> Self:
        columns: dict[str, float | list[str]] = {}
        for name, column in train.items():
            if column.dtype.kind == "f":
                columns[name] = float(column.median()) if column.count() else 0.0
            else:
                counts = column.fillna(GAP).value_counts().sort_index()
                columns[name] = list(counts.sort_values(ascending=False, kind="stable").index)
        return cls(columns, list(na_values), list(categorical), dict(units or {}))

    def apply(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Numbers with their gaps filled, and an indicator `column=category` for each category."""
        encoded = {}
        given = rows.rename(columns=key)
        gaps = {*MISSING, *self.na_values}
        if absent := [name for name in self.columns if key(name) not in given]:
            raise InputError(f"The rows lack the columns {listing(absent)}.")
        for name, rule in self.columns.items():
            column = given[key(name)]
            if not isinstance(rule, list):
                values = read_numbers(column, Marks(gaps=self.na_values), self.units.get(name, ""))
                words = column[np.isinf(values)]
                if len(words):
                    word = quoted(str(words.iloc[0]))
                    raise InputError(f"Column {name!r} must hold numbers, but has {word}.")
                encoded[name] = np.where(np.isnan(values), rule, values)
                continue
            marks = set(self.na_values) if name in self.categorical else gaps
            text = clean_text(column)
            text = text.mask(text.isin(marks - set(rule))).fillna(GAP if GAP in rule else rule[0])
            places = {key(category): k for k, category in enumerate(rule)}
            codes = text.map(places | {category: k for k, category in enumerate(rule)}).fillna(-1)
            for code, category in enumerate(rule):
                indicator = f"{name}={category}"
                while indicator in self.columns or indicator in encoded:
                    indicator += "'"
                encoded[indicator] = np.where(codes < 0, UNSEEN, codes == code)
        return pd.DataFrame(encoded, index=rows.index)

    def save(self, path: str | Path) -> None:
        content = {k: v for k, v in asdict(self).items() if v or k in ("columns", "na_values")}
        Path(path).write_text(json.dumps(content, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(**json.loads(Path(path).read_bytes()))
