"""Judge each claim on many test sets of the paper's size, and again with shuffled labels."""

from collections import defaultdict
from typing import Any

import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import gather, published
from ocgp.study.judging.cases import Claim, Number
from ocgp.study.judging.claims import judge, paper_claims
from ocgp.study.judging.held_out import Stored, shuffled, with_test_sets


def on_test_sets(
    stored: list[Stored], n: int, split_seed: int, shuffle: bool = False
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The operating points and the GP's runs. `split` numbers the test sets, as claims need."""
    parts = defaultdict(list)
    for one, sets in with_test_sets(stored, n, split_seed):
        labels = {"gp": shuffled(sets, split_seed, one.number) if shuffle else sets}
        for method, looks in one.looks.items():
            points = looks.points(labels.get(method, sets))
            points["split"] = one.number * len(sets) + points.pop("test_set")
            parts["points"].append(points.assign(dataset=one.dataset, method=method))
            if method == "gp":
                sweeps = points.groupby(["split", "seed"])["accuracy"]
                runs = pd.DataFrame(
                    {"accuracy_best": sweeps.max(), "degenerate": sweeps.size() < 2}
                )
                runs = runs.reset_index().join(one.runs.drop(columns=["seed", *runs]), on="seed")
                parts["runs"].append(runs.assign(dataset=one.dataset, fit=one.number))
    points, runs = (pd.concat(parts[name], ignore_index=True) for name in ("points", "runs"))
    return points, runs


def figures(claims: list[Claim], points: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each test set, with our figure for each of the paper's."""
    by_set = runs.groupby(["dataset", "split"], sort=False)
    table = by_set[["fit"]].first()
    for family, share in [("table4_accuracy_q1", 0.25), ("table4_accuracy_q3", 0.75)]:
        table[family] = by_set["accuracy_best"].quantile(share)
    for claim in claims:
        if isinstance(claim, Number):
            table.loc[table.index.isin([claim.dataset], "dataset"), claim.family] = (
                claim.ours.values
            )
    weighted = points[points["method"] == "wocsvm"]  # Table 5 has no figure of it to judge.
    table["table5_wocsvm"] = weighted.groupby(["dataset", "split"])["accuracy"].max()
    return table.reset_index().rename(columns={"split": "test_set", "fit": "split"}).round(5)


def tables(files: Any, settings: dict[str, int]) -> dict[str, pd.DataFrame]:
    stored, paper = [*map(Stored.beside, files.votes)], published(files.paper)
    counts, few, found = gather(files.counts), None, []
    tried = pd.read_parquet(files.few_outliers[0]) if files.few_outliers else pd.DataFrame()
    for n, shuffle in [(settings["test_sets"], False), (settings["shuffles"], True)]:
        points, runs = on_test_sets(stored, n, settings["split_seed"], shuffle)
        if files.few_outliers:  # Each of these runs was tested on its split's own test set.
            few = tried.assign(split=tried["split"].map(runs.groupby("fit")["split"].min()))
        found.append((paper_claims(paper, counts, points, runs, few), points, runs))
    (claims, points, runs), (null, *_) = found
    return {
        "claims": judge(claims, null),
        "test_sets": figures(claims, points, runs),
        "few_outliers": tried.reindex(
            columns=["split", "seed", "outliers", "degenerate", "no_better"]
        ),
    }


if __name__ == "__main__":
    with logged(snakemake):
        write_tables(tables(snakemake.input, snakemake.params.settings), snakemake.output)
