"""One self-contained page of wrong cells and unusual rows, for a colleague."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from jinja2 import Environment, PackageLoader, StrictUndefined

from ocgp import __version__
from wrongcells.cli import lines
from wrongcells.tables.cells import written
from wrongcells.tables.text import clipped

MOST, MOST_CELLS, CELL_WIDTH = 2_000, 200_000, 200
WITHHELD = "the reason concerns a hidden column; a .csv or .xlsx output gives it"


class About(NamedTuple):
    file: str
    summary: str
    n_others: int  # rows with no wrong cell that were asked for; the page may show fewer
    notes: list[str]
    broken: Counter[str]  # wrong cells for each rule
    hidden: Collection[str] = ()  # columns of which no value may appear
    causes: Mapping[str, str] = {}  # what the breaks of each rule have in common


def naming(names: Collection[str]) -> re.Pattern[str]:
    """Finds these columns in a sentence, which may cut a long name short."""
    forms = (re.escape(name[:40]) + r"(?!\w)" * (not name[40:]) for name in names)
    return re.compile(rf"(?i)(?<!\w)(?:{'|'.join(forms) or '(?!)'})")


def write(
    path: Path,
    about: About,
    wrong: pa.Table,
    others: pa.Table,
    names: dict[str, str],
    numbers: Collection[str],
) -> None:
    """`names` gives the tables' name for each column of the schema."""
    columns = [name for name in lines.own_columns(others) if name not in about.hidden]
    known_as = {shown: name for name, shown in names.items()}
    is_secret = naming([known_as.get(name, name) for name in about.hidden]).search

    def entries(table: pa.Table) -> list[dict[str, Any]]:
        table = table[: max(MOST_CELLS // table.num_columns, 10)]
        text = {name: written(table[name]).fillna("").tolist() for name in columns}
        rows = table.select([*lines.ROWS, lines.KIND, lines.RULE]).to_pylist()
        for i, row in enumerate(rows):
            row["cells"] = {name: clipped(cells[i], CELL_WIDTH) for name, cells in text.items()}
            twin = row[lines.KIND] == "duplicate" and re.search(r"row ([\d,]+)", row["reason"])
            row["twin"] = twin[1].strip(",") if twin else None
            row["suspect"] = names.get(row["column"]) if row["flagged"] and not twin else None
            if is_secret(f"{row['column'] or ''} {row['reason'] or ''}") and not twin:
                row["reason"] = WITHHELD
        return rows

    def group(rule: str, n_cells: int, rows: list[dict[str, Any]]) -> dict[str, Any]:
        """The accused columns come first, and then the others of the rule."""
        accused = {row["suspect"] for row in rows}
        is_named = {name: bool(naming([known_as.get(name, name)]).search(rule)) for name in columns}
        order = sorted(columns, key=lambda name: (name not in accused, not is_named[name]))
        cause = about.causes.get(rule, "")
        if is_secret(rule) or is_secret(cause):
            rule, cause = "a rule about a hidden column", ""
        for row in rows if cause else ():
            row["reason"] = row["reason"].removesuffix(f"; {cause}")
        return {"rule": rule, "n": n_cells, "cause": cause, "rows": rows, "columns": order}

    cells: dict[str, list[dict[str, Any]]] = {rule: [] for rule in about.broken}
    for cell in sorted(entries(wrong), key=lambda cell: cell["row"]):
        cells[cell[lines.RULE]].append(cell)
    pages = Environment(
        loader=PackageLoader("wrongcells.cli", "."),
        autoescape=True,
        trim_blocks=True,
        undefined=StrictUndefined,
    )
    script = files("wrongcells.cli").joinpath("page.js").read_text("utf-8")
    page = pages.get_template("page.html.j2").render(
        about=about,
        notes=[note for note in about.notes if not is_secret(note)],
        groups=[group(rule, n, cells[rule]) for rule, n in about.broken.most_common()],
        rows=entries(others),
        columns=columns,
        numbers=set(numbers),
        script=script,
        # The page's policy lets this script run, and no other.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )
    path.write_text(page, encoding="utf-8")
