"""One self-contained page of wrong cells and unusual rows, for a colleague."""

import base64
import hashlib
from collections import Counter
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from jinja2 import Environment, PackageLoader, StrictUndefined

from ocgp import __version__
from wrongcells.cli import lines, picture
from wrongcells.tables.cells import Cells, written
from wrongcells.tables.schema import CATEGORY, NUMBER, Schema

MOST, MOST_CELLS, PICTURES, CELL_WIDTH = 2_000, 200_000, 6, 200


class About(NamedTuple):
    file: str
    summary: str
    n_others: int  # rows with no wrong cell that were asked for; the page may show fewer
    notes: list[str]
    broken: Counter[str]  # wrong cells for each rule


def entries(table: pa.Table, names: dict[str, str]) -> list[dict[str, Any]]:
    table = table[: max(MOST_CELLS // table.num_columns, PICTURES)]
    text = {name: written(table[name]).fillna("").tolist() for name in lines.own_columns(table)}
    rows = table.select([*lines.ROWS, lines.RULE]).to_pylist()
    for i, row in enumerate(rows):
        row["text"] = {name: cells[i] for name, cells in text.items()}
        row["cells"] = [picture.short(cell, CELL_WIDTH) for cell in row["text"].values()]
        row["suspect"] = names.get(row["column"]) if row["flagged"] else None
    return rows


def write(
    path: Path,
    about: About,
    wrong: pa.Table,
    others: pa.Table,
    names: dict[str, str],
    schema: Schema,
    normal: pd.DataFrame,
    read: Callable[[str, Cells], np.ndarray],
) -> None:
    """`names` gives the tables' name for each column of the schema."""
    groups: dict[str, list[dict[str, Any]]] = {rule: [] for rule, _ in about.broken.most_common()}
    for cell in sorted(entries(wrong, names), key=lambda cell: cell["row"]):
        groups[cell[lines.RULE]].append(cell)

    rows, modelled = (
        entries(others, names),
        [n for n in schema.names(NUMBER, CATEGORY) if n in names],
    )
    numbers = [name for name in schema.names(NUMBER) if name in names]
    cards = [(i, row) for i, row in enumerate(rows) if row["suspect"]][:PICTURES]
    for i, row in cards:
        values: dict[str, Any] = {name: row["text"][names[name]] for name in modelled}
        for name in numbers:
            values[name] = float(read(name, others[names[name]][i : i + 1])[0])
        row["picture"] = picture.picture(row["column"], values, row["reason"] or "", normal)

    pages = Environment(
        loader=PackageLoader("wrongcells.cli", "."),
        autoescape=True,
        trim_blocks=True,
        undefined=StrictUndefined,
    )
    script = files("wrongcells.cli").joinpath("page.js").read_text("utf-8")
    page = pages.get_template("page.html.j2").render(
        about=about,
        groups=groups,
        rows=rows,
        cards=[row for _, row in cards if row["picture"]],
        columns=lines.own_columns(others),
        numbers={names[name] for name in numbers},
        script=script,
        # The page's policy lets this script run, and no other.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )
    path.write_text(page, encoding="utf-8")
