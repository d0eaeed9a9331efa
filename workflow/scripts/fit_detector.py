"""A `FormulaDetector` for the user to take home, and what it says of the most unusual test rows."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ocgp.study.data.splits import Split, split_rows
from ocgp.study.jobs.job import logged
from wrongcells.detector import FormulaDetector
from wrongcells.tables.cells import FORMULA
from wrongcells.tables.labelled import row_numbers
from wrongcells.tables.layout import Layout
from wrongcells.tables.options import Options
from wrongcells.tables.schema import Schema

SHOWN = 5


def fit_on_features(split: Split) -> FormulaDetector:
    """For rows that went through the split's `Encoding`, as the GP's do."""
    return FormulaDetector(random_state=0).fit(split.named(split.train))


def fit_and_explain(
    table: pd.DataFrame, split_seed: int, spec: dict[str, Any]
) -> tuple[FormulaDetector, pd.DataFrame]:
    """On the main split of the table as it is. `spec` is its entry in the config."""
    is_target = table.iloc[:, -1].set_axis(row_numbers(table))
    features = table.iloc[:, :-1].set_axis(is_target.index)
    features = features.astype(dict.fromkeys(table.attrs.get("categorical", []), "category"))
    train, _, test = split_rows(is_target.to_numpy(), split_seed, 0)
    normal = features.iloc[np.sort(train)]
    schema = Schema.restore(table.attrs["schema"]) if "schema" in table.attrs else None
    model = FormulaDetector(random_state=0).fit(normal, schema=schema)
    model.layout_ = asdict(Layout.learn(Options.within(spec), table.attrs.get("units", [])))

    worst = features.iloc[test[np.argsort(model.score_samples(features.iloc[test]))[:SHOWN]]]
    explained = model.explain(worst, top=1).join(is_target.rename("is_target"), on="row")
    explained = explained.join(model.flag(worst)[["p_value", "column", "reason"]], on="row")
    for name in ("formula", "column", "reason"):
        text = explained[name].astype("str")
        explained[name] = text.mask(text.str.contains(FORMULA), " " + text)  # so it is not run
    return model, explained


if __name__ == "__main__":
    with logged(snakemake):
        table = pd.read_parquet(snakemake.input.table)
        settings = snakemake.params.settings
        model, explained = fit_and_explain(table, settings["split_seed"], settings["table"])
        model.save(snakemake.output.model)
        explained.to_csv(snakemake.output.explained, index=False)
        fit_on_features(Split.load(snakemake.input.split)).save(snakemake.output.on_features)
