"""What the formats of a detector's file differ in. Format 2 had no schema; for 1, see `format1`."""

import warnings
from collections.abc import Sequence
from typing import Any

from ocgp.cells.spelling import MISSING
from ocgp.cells.text import key
from wrongcells.saving.format1 import LayeredModel
from wrongcells.score.scoring.columns import Categories, Column
from wrongcells.score.scoring.model import Model
from wrongcells.tables.kinds import NUMBERS
from wrongcells.tables.schema import CATEGORY, ColumnType, Schema

ROWS = "its training rows, or means of a few, as centres"
HOLDS = {
    1: ROWS,
    2: ROWS,
    3: f"{ROWS}, and digests of ids and dates from which those can be found again",
}


def warn_of_rows(version: int, layout: dict[str, Any]) -> None:
    if version in HOLDS:
        sample = ", and a sample of rows as they stood" * bool(layout.get("sample"))
        warnings.warn(
            f"This model has format {version}, and still holds {HOLDS[version]}{sample}. "
            "Fit it again before you share it.",
            stacklevel=3,
        )


def restore(
    state: dict[str, Any], names: Sequence[str], layout: dict[str, Any]
) -> tuple[int, Model, Schema]:
    """The file's format, its model of these columns, and their schema."""
    version = 1 if "layers" in state else 2 if "schema" not in state else state.get("format", 3)
    model = (LayeredModel if version == 1 else Model).restore(state, names)
    types = {c.name: type_of(c, layout.get("categorical", [])) for c in model.columns}
    schema = Schema.restore(state["schema"]) if version > 2 else Schema(types)
    if any(schema.columns[name].kind != column.kind for name, column in types.items()):
        raise ValueError("the schema does not fit the columns")
    return version, model, schema


def type_of(column: Column, categorical: Sequence[str]) -> ColumnType:
    if not isinstance(column, Categories):
        return NUMBERS
    literal = MISSING if column.name in categorical else {*MISSING} & {*map(key, column.labels)}
    return ColumnType(CATEGORY, literal=sorted(literal))
