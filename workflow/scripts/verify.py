"""Compare a run with the published one: its tables, its verdicts, and the text of its pages."""

import platform
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import yaml

from multiverse.samples import run_again
from ocgp.study.data.uci import fetch
from ocgp.study.jobs.config import settings
from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import published_name

RELATIVE = 1e-6  # for the last bits of a sum
ABSOLUTE = 1e-9
SHOWN = 3  # differing rows
PASSED = "VERIFIED"
# A page's timings and commit, and where its links lead.
VARYING = re.compile(r"<!-- varies -->.*?<!-- /varies -->|(?<=\])\([^)\s]*\)", re.DOTALL)


class Comparison(NamedTuple):
    agrees: bool
    text: str
    moved: float = 0  # the largest change of a number
    verdicts: tuple[bool, ...] = ()  # in a table of claims, whether each verdict is the same


def cells(path: str | Path) -> pd.DataFrame:
    """A table's text without its timings. Its index is the line in the file."""
    table = pd.read_csv(path, dtype="str", keep_default_na=False)
    table.index += 2
    return table[[column for column in table if "seconds" not in column]]


def compare(ours: pd.DataFrame, theirs: pd.DataFrame) -> Comparison:
    if list(ours) != list(theirs):
        return Comparison(False, f"different\n  columns {[*ours]}, published {[*theirs]}")
    a, b = ours.align(theirs, fill_value="(no row)")
    unequal = a != b
    verdicts = tuple(~unequal["verdict"]) if "verdict" in unequal else ()
    if not unequal.any(axis=None):
        return Comparison(True, "equal", 0, verdicts)
    x, y = (table.apply(pd.to_numeric, errors="coerce").to_numpy(float) for table in (a, b))
    wrong = unequal & ~np.isclose(x, y, RELATIVE, ABSOLUTE)
    rows = wrong.index[wrong.any(axis=1)]
    moved = float(np.nan_to_num(np.abs(x - y)).max())
    if rows.empty:
        text = f"within tolerance ({RELATIVE:g} of a number, plus {ABSOLUTE:g})"
        return Comparison(True, text, moved, verdicts)
    lines = [f"different in {len(rows)} of {len(a)} rows, by up to {moved:.3g}"]
    for row in rows[:SHOWN]:
        lines += [f"  line {row}, in {', '.join(wrong.columns[wrong.loc[row]])}"]
        lines += [f"    this run:  {line(ours, row)}", f"    published: {line(theirs, row)}"]
    return Comparison(False, "\n".join(lines), moved, verdicts)


def line(table: pd.DataFrame, row: int) -> str:
    return ",".join(table.loc[row]) if row in table.index else "(no row)"


def verify(paths: Iterable[str], folder: Path) -> dict[str, Comparison]:
    """A comparison for each table of the run, and for each one in the published folder."""
    tables = {published_name(path): path for path in paths}
    files = {
        path.relative_to(folder).as_posix().partition(".csv")[0]: path
        for path in folder.rglob("*.csv*")
    }
    found = {}
    for name in sorted((tables.keys() | files.keys()) - {"timings"}):
        if name not in files or name not in tables:
            lack = "not published" if name in tables else "not made by this run"
            found[name] = Comparison(False, f"different: {lack}")
            continue
        try:
            theirs = cells(files[name])
        except (EOFError, OSError, ValueError) as error:
            found[name] = Comparison(False, f"different: {files[name]} is unreadable: {error}")
        else:
            found[name] = compare(cells(tables[name]), theirs)
    return found


def compare_runs(again: pd.DataFrame, published: Path) -> list[Comparison]:
    """Single runs of the multiverse, each against its row of the published table."""
    ours = again.astype("str").set_axis(again.index + 2)
    theirs = cells(published)
    return [compare(ours.loc[[row]], theirs.loc[[row]]) for row in ours.index]


def compare_page(ours: str, theirs: str) -> list[Comparison]:
    """A comparison for each line of a page's Markdown, and so for every figure that it prints."""
    a, b = ([*filter(None, VARYING.sub("", text).splitlines())] for text in (ours, theirs))
    found = []
    for kind, i, j, k, m in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        text = f"different\n    this run:  {' '.join(a[i:j])}\n    published: {' '.join(b[k:m])}"
        if kind == "equal":
            text = "equal"
        found += [Comparison(kind == "equal", text)] * max(j - i, m - k)
    return found


def conclude(tables: dict[str, Comparison], lines: list[Comparison], runs: list[Comparison]) -> str:
    """What differs, then a short table, and last the verdict."""
    details = [f"{name}: {found.text}" for name, found in tables.items()]
    for name, parts in {"A run of the multiverse": runs, "A page": lines}.items():
        texts = dict.fromkeys(part.text for part in parts if not part.agrees)
        details += [f"{name}: {text}" for text in list(texts)[:SHOWN]]
    checks = {
        "Result tables": [found.agrees for found in tables.values()],
        "Runs of the multiverse, made again": [run.agrees for run in runs],
        "Verdicts on claims": [same for found in tables.values() for same in found.verdicts],
        "Lines of the pages, with their figures": [found.agrees for found in lines],
    }
    table = [f"{'':40}{'same':>6}{'differ':>8}"]
    table += [f"{name:40}{sum(c):6}{len(c) - sum(c):8}" for name, c in checks.items() if c]
    same_tables, same_runs, *stand = map(all, checks.values())
    moved = max(found.moved for found in [*tables.values(), *runs])
    rest = f"Every verdict and printed figure stands, and other numbers moved by up to {moved:.3g}."
    if same_tables and same_runs and all(stand):
        verdict = f"{PASSED}: this run gives the published results."
    elif all(stand) and platform.machine().lower() not in ("x86_64", "amd64"):
        verdict = f"{PASSED}, as far as another architecture can be. {rest}"
    else:
        cause = rest if all(stand) else "A verdict or a line of a page has changed."
        verdict = (
            f"NOT {PASSED}. {cause}\n"
            "The published results need the default config and the versions in requirements.lock."
        )
    return "\n".join([*details, "", *table, "", verdict])


def runs_of_the_multiverse(docs: Path) -> list[Comparison]:
    """The published multiverse has the default settings, whatever this run's are."""
    root = docs.parent
    folder = docs / "multiverse/tables"
    config = yaml.safe_load((root / "config/config.yaml").read_bytes())
    sources = yaml.safe_load((root / "data/sources.yaml").read_bytes())
    data = {name: fetch(sources[name], root / f"data/{name}.csv", None) for name in sources}
    again = run_again(folder, data, {name: settings(config, name) for name in data})
    return compare_runs(again, folder / "runs.csv")


def verify_study(files: Any, docs: Path) -> str:
    tables = {}
    for page in ("report", "multiverse"):
        if files.get(page):
            found = verify(files[page], docs / page / "tables")
            tables |= {f"{page}/{name}": own for name, own in found.items()}
    lines = []
    for page in map(Path, files.pages):
        published = docs / page.stem / "README.md"
        lines += compare_page(page.read_text("utf-8"), published.read_text("utf-8"))
    return conclude(tables, lines, runs_of_the_multiverse(docs))


def verify_replication(files: Any, docs: Path) -> str:
    """Only these tables are compared, so the study's further ones are not missed."""
    made = set(map(published_name, files.report))
    found = verify(files.report, docs / "report/tables")
    return conclude({f"report/{name}": found[name] for name in sorted(made)}, [], [])


if __name__ == "__main__":
    with logged(snakemake):
        docs = Path(snakemake.params.docs)
        if snakemake.rule == "verify":
            conclusion = verify_study(snakemake.input, docs)
        else:
            conclusion = verify_replication(snakemake.input, docs)
        Path(snakemake.params.conclusion).write_text(conclusion, "utf-8")
