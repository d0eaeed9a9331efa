"""One self-contained page of flagged rows, for a colleague."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from jinja2 import Environment, PackageLoader, StrictUndefined

from ocgp import __version__
from ocgp.cli import picture
from ocgp.cli.terminal import N_OURS
from ocgp.tables.cells import Cells, written

MOST, MOST_CELLS, PICTURES, CELL_WIDTH = 2_000, 200_000, 6, 200


class About(NamedTuple):
    file: str
    summary: str
    n_rows: int  # that were asked for; the page may show fewer
    notes: list[str]
    blamed: Counter[str]


def write(
    path: Path,
    about: About,
    table: pa.Table,
    names: dict[str, str],
    normal: pd.DataFrame,
    read: Callable[[str, Cells], np.ndarray],
) -> None:
    """`names` gives the table's name for each of the model's columns, which `normal` has."""
    table = table[: max(MOST_CELLS // table.num_columns, PICTURES)]
    own = table.column_names[N_OURS:]
    text = {name: written(table[name]).fillna("").tolist() for name in own}
    rows = table.select(range(N_OURS)).to_pylist()
    for i, row in enumerate(rows):
        row["cells"] = [picture.short(text[name][i], CELL_WIDTH) for name in own]
        row["suspect"] = names.get(row["column"]) if row["flagged"] else None

    numbers = [
        name for name in names if pd.api.types.is_numeric_dtype(normal[name].infer_objects())
    ]
    cards = [(i, row) for i, row in enumerate(rows[:PICTURES]) if row["flagged"]]
    for i, row in cards:
        values: dict[str, Any] = {name: text[shown][i] for name, shown in names.items()}
        for name in numbers:
            values[name] = float(read(name, table[names[name]][i : i + 1])[0])
        row["picture"] = picture.picture(row["column"], values, row["reason"] or "", normal)

    pages = Environment(
        loader=PackageLoader("ocgp.cli", "."),
        autoescape=True,
        trim_blocks=True,
        undefined=StrictUndefined,
    )
    page = pages.get_template("page.html.j2").render(
        about=about,
        rows=rows,
        cards=[row for _, row in cards if row["picture"]],
        columns=own,
        numbers={names[name] for name in numbers},
        version=__version__,
    )
    path.write_text(page, encoding="utf-8")
