"""Gather ADBench's sets, and compare the methods over each group of them."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import concatenate
from ocgp.study.judging.outcomes import by_interval
from ocgp.study.judging.stats import over_sets

COMPARED = ["pooled_gp", "gp", "formula"]  # each with every other method
COLUMNS = ["sets", "method", "against", "n_sets", "mean", "low", "high", "outcome", "wins"]
UNLISTED = "other"  # the group of a set that data/adbench.yaml does not name


def comparisons(aurocs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """From a row for each set, and a column for each method."""
    for method in aurocs:
        yield {"method": method, **over_sets(aurocs[method])}
    for method in COMPARED:
        for against in aurocs.columns.drop(method):
            leads = aurocs[method] - aurocs[against]
            lead = over_sets(leads)
            outcome = by_interval(lead["low"], lead["high"])
            wins = (leads > 0).sum()
            yield {"method": method, "against": against, **lead, "outcome": outcome, "wins": wins}


def summary(runs: pd.DataFrame, related: list[str]) -> pd.DataFrame:
    """The confirmation sets are also summarised without those `related` to a design set."""
    unrelated = runs[(runs["sets"] == "confirmation") & ~runs["dataset"].isin(related)]
    grouped = pd.concat([runs, unrelated.assign(sets="unrelated")])
    rows = []
    for sets, own in grouped.groupby("sets", sort=False):
        aurocs = own.pivot_table("auroc", "dataset", "method", sort=False)
        rows += [{"sets": sets, **row} for row in comparisons(aurocs)]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"wins": "Int64"})


with logged(snakemake):
    runs = concatenate(snakemake.input.parts)
    settings = snakemake.params.settings
    runs["sets"] = [settings["groups"].get(name, UNLISTED) for name in runs["dataset"]]
    tables = {"adbench": runs, "adbench_summary": summary(runs, settings["related"])}
    write_tables(tables, snakemake.output)
