"""Judge each claim on many test sets of the paper's size, and again with shuffled labels."""

from typing import Any, NamedTuple

import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import gather, published
from ocgp.study.judging.cases import Claim, Number
from ocgp.study.judging.claims import judge, paper_claims
from ocgp.study.judging.held_out import Looks, draw_share, shuffled
from ocgp.study.judging.stored import Stored, read_stored, read_svm_looks

FEW_COLUMNS = ["split", "seed", "outliers", "degenerate", "no_better"]


class Tested(NamedTuple):
    """Each row has its `dataset`, the `split` that it was trained on, and its `test_set`."""

    points: pd.DataFrame  # of every method
    runs: pd.DataFrame  # of the GP


def runs_on_test_sets(points: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Each of the GP's runs once for each test set, with the figures that depend on it."""
    sweeps = points.groupby(["test_set", "seed"])["accuracy"]
    found = pd.DataFrame({"accuracy_best": sweeps.max(), "degenerate": sweeps.size() < 2})
    return found.reset_index().join(runs.drop(columns=["seed", *found]), on="seed")


def on_test_sets(
    stored: list[Stored], svms: list[dict[str, Looks]], n: int, split_seed: int, shuffle: bool
) -> Tested:
    n_splits = len({one.number for one in stored})
    points = []
    runs = []
    for one, svm_looks in zip(stored, svms, strict=True):
        sets = draw_share(one.split, n, n_splits, split_seed, one.number)
        gp_sets = shuffled(sets, split_seed, one.number) if shuffle else sets
        by_method = {"gp": Looks.of_votes(one.votes).points(gp_sets)}
        by_method |= {method: looks.points(sets) for method, looks in svm_looks.items()}
        place = {"dataset": one.dataset, "split": one.number}
        for method, own in by_method.items():
            own["test_set"] += one.number * len(sets)  # The numbers run on through the splits.
            points.append(own.assign(method=method, **place))
        runs.append(runs_on_test_sets(by_method["gp"], one.runs).assign(**place))
    return Tested(pd.concat(points, ignore_index=True), pd.concat(runs, ignore_index=True))


def as_the_papers_splits(table: pd.DataFrame) -> pd.DataFrame:
    """To a claim, each test set is a split like the paper's one. See docs/extending.md."""
    return table.drop(columns="split").rename(columns={"test_set": "split"})


def claims_on(
    tested: Tested, paper: pd.DataFrame, counts: pd.DataFrame, few: pd.DataFrame | None
) -> list[Claim]:
    if few is not None:  # Each of these runs was tested on its split's first test set.
        first = tested.runs.groupby("split")["test_set"].min()
        few = as_the_papers_splits(few.assign(test_set=few["split"].map(first)))
    points = as_the_papers_splits(tested.points)
    runs = as_the_papers_splits(tested.runs)
    return paper_claims(paper, counts, points, runs, few)


def figures(claims: list[Claim], tested: Tested) -> pd.DataFrame:
    """A row for each test set, with our figure for each of the paper's."""
    by_set = tested.runs.groupby(["dataset", "test_set"], sort=False)
    table = by_set[["split"]].first()
    table["table4_accuracy_q1"] = by_set["accuracy_best"].quantile(0.25)
    table["table4_accuracy_q3"] = by_set["accuracy_best"].quantile(0.75)
    for claim in claims:
        if isinstance(claim, Number):
            rows = table.index.isin([claim.dataset], "dataset")
            table.loc[rows, claim.family] = claim.ours.values
    # Table 5 has no figure of the weighted SVM to judge.
    weighted = tested.points[tested.points["method"] == "wocsvm"]
    table["table5_wocsvm"] = weighted.groupby(["dataset", "test_set"])["accuracy"].max()
    return table.reset_index().round(5)


def tables(files: Any, settings: dict[str, int]) -> dict[str, pd.DataFrame]:
    stored = read_stored(files.splits, files.votes, files.runs)
    svms = list(map(read_svm_looks, files.svm_points, files.svm_scores))
    paper = published(files.paper)
    counts = gather(files.counts)
    few = None
    few_outliers = pd.DataFrame(columns=FEW_COLUMNS)
    if files.few_outliers:
        few = pd.read_parquet(files.few_outliers[0])
        few_outliers = few[FEW_COLUMNS]

    seed = settings["split_seed"]
    tested = on_test_sets(stored, svms, settings["test_sets"], seed, shuffle=False)
    by_chance = on_test_sets(stored, svms, settings["shuffles"], seed, shuffle=True)
    claims = claims_on(tested, paper, counts, few)
    return {
        "claims": judge(claims, claims_on(by_chance, paper, counts, few)),
        "test_sets": figures(claims, tested),
        "few_outliers": few_outliers,
    }


if __name__ == "__main__":
    with logged(snakemake):
        write_tables(tables(snakemake.input, snakemake.params.settings), snakemake.output)
