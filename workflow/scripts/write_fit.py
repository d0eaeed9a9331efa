"""The lines of Python that fit the top method on a user's file, and the encoding that they load."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ocgp import read_table
from ocgp.cells.text import key
from ocgp.study.encoding import Encoding
from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import read
from ocgp.study.replication.readings import Assumptions
from own_table.recipes import most_targets, reading_of, recipe_of
from own_table.source import call, with_imports
from wrongcells.tables.labels import find_targets
from wrongcells.tables.options import NAMES, Options


def reading_lines(spec: dict[str, Any], label: str) -> list[str]:
    """They read the file as the study did, and take its `targets`."""
    given = Options.within(spec)
    options = {name: spec[name] for name in NAMES if name in spec}
    if given.drop:
        options["drop"] = [name for name in given.drop if key(name) != key(label)]
    # As a category, the label stays the text that was written.
    categorical = [name for name in given.categorical if key(name) != key(label)]
    options["categorical"] = [*categorical, label]
    with warnings.catch_warnings(action="ignore"):  # The rule `read_table` gave these notes.
        labels = read_table(spec["path"], **options)[label].dropna().drop_duplicates().astype("str")
    is_target = find_targets(labels, spec["target"], given, categorical != given.categorical)
    wanted = sorted(labels[is_target.fillna(False)])
    return [
        f"table = {call('read_table', repr(spec['path']), **options)}",
        f"targets = table[table[{label!r}].isin({wanted!r})]",
    ]


def encoding_of(table: pd.DataFrame, reading: Assumptions) -> Encoding:
    """As a split's, but learnt from all targets."""
    marks = (table.attrs.get(name, []) for name in ("na_values", "categorical", "number_units"))
    targets = table[table.iloc[:, -1]].iloc[:, :-1]
    encoding = Encoding.learn(targets, *marks)
    if reading["gaps"] == "zero":
        zeros = dict.fromkeys(targets.select_dtypes("float"), 0.0)
        return replace(encoding, columns=encoding.columns | zeros)
    return encoding


def script(method: str, table: pd.DataFrame, settings: dict[str, Any], encoding_path: str) -> str:
    n_targets = int(table.iloc[:, -1].sum())
    n_fitted = min(n_targets, most_targets(method, settings))
    recipe = recipe_of(method, settings, n_fitted)
    data = reading_lines(settings["table"], table.columns[-1])
    if n_fitted < n_targets:
        data.append(f"targets = targets.sample({n_fitted}, random_state=0).sort_index()")
    data.append(f"encoding = Encoding.load({encoding_path!r})")
    if recipe.has_names:
        encoded = "encoding.apply({})"
    else:
        encoded = "encoding.apply({}).to_numpy()"
    lines = [
        *data,
        "",
        f"X = {encoded.format('targets')}",
        *recipe.lines,
        "",
        "",
        "def score(rows):",
        '    """A higher score is more normal. A row is accepted from 0 up."""',
        f"    X = {encoded.format('rows')}",
        f"    return {recipe.score}",
        "",
        "",
        'print((score(table) < 0).sum(), "of", len(table), "rows are rejected")',
    ]
    return with_imports(lines)


if __name__ == "__main__":
    with logged(snakemake):
        settings = snakemake.params.settings
        table = pd.read_parquet(snakemake.input.table)
        [method] = read(snakemake.input.answer)["top"].astype(str)
        encoding_of(table, reading_of(method, settings)).save(snakemake.output.encoding)
        source = script(method, table, settings, str(snakemake.output.encoding))
        Path(snakemake.output.script).write_text(source, encoding="utf-8")
