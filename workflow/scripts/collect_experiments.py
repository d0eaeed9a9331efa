"""The controls and variants, beside the paper's experiment: a row for each run, and intervals."""

from typing import Any, NamedTuple

import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.judging.bootstrap import MEASURES, Scored, intervals, measured
from ocgp.study.judging.outcomes import with_outcomes
from ocgp.study.judging.stored import Stored, read_stored

CONDITION = ["kind", "condition", "evolved"]
KEY = ["reading", "dataset", "split", "seed"]
FIGURES = ["participants", "flat_share", "capped_share", "coverage", "widest_dr", "participant_dr"]
FIGURES += ["needed_share", "instructions", "front_share", "overlap_equals_count"]


class Condition(NamedTuple):
    kind: str
    name: str
    evolved: bool

    def __str__(self) -> str:
        if self.evolved:
            return self.name
        return f"{self.name}, unevolved"


UNCHANGED = Condition("paper", "default", True)


def of_experiment(path: str) -> pd.DataFrame:
    runs = pd.read_parquet(path)
    fits = [
        Scored(run.split, run.rows, run.is_target, run.votes - run.min_votes + 0.5)
        for run in runs.itertuples()
    ]
    return runs[[*CONDITION, *KEY, *FIGURES]].assign(fit=fits)


def of_the_paper(one: Stored) -> pd.DataFrame:
    condition = dict(zip(CONDITION, UNCHANGED, strict=True))
    place = {"reading": one.reading, "dataset": one.dataset, "split": one.number}
    return one.runs[["seed", *FIGURES]].assign(**condition, **place, fit=one.scored())


def compared(runs: pd.DataFrame) -> pd.DataFrame:
    """Each condition against the unchanged reading, and against itself without evolution."""
    fits = {Condition(*key): list(own) for key, own in runs.groupby(CONDITION, sort=False)["fit"]}
    evolved = [condition for condition in fits if condition.evolved]
    pairs = [(condition, UNCHANGED) for condition in evolved if condition != UNCHANGED]
    for condition in evolved:
        if condition._replace(evolved=False) in fits:
            pairs.append((condition, condition._replace(evolved=False)))
    table = intervals(fits, pairs, redraw=fits)
    conditions = table.pop("method")
    table.insert(0, "kind", [condition.kind for condition in conditions])
    table.insert(1, "condition", conditions.map(str))
    table["against"] = table["against"].map(str)
    return with_outcomes(table)


def beside_unevolved(runs: pd.DataFrame) -> pd.DataFrame:
    """The evolved runs, each with the mean AUROC of its split's unevolved ones."""
    key = ["kind", "condition", "reading", "dataset", "split"]
    unevolved = runs[~runs["evolved"]].groupby(key)["auroc"].mean().rename("auroc_unevolved")
    return runs[runs["evolved"]].join(unevolved, key).drop(columns=["evolved", "fit"]).round(5)


def learning_curves(runs: pd.DataFrame, blocks: dict[str, int]) -> pd.DataFrame:
    """`blocks` has the length of a run under each condition."""
    curves = runs[runs["kind"].isin(["paper", "learning"])]
    curves = curves.assign(blocks=curves["condition"].map(blocks))
    return curves[[*KEY, "blocks", *MEASURES, "participants"]]


def tables(runs: pd.DataFrame, settings: dict[str, Any]) -> dict[str, pd.DataFrame]:
    runs[MEASURES] = pd.DataFrame(map(measured, runs["fit"]))
    on_rows = runs.query("dataset != 'planted'").groupby(["reading", "dataset"], sort=False)
    evolved = beside_unevolved(runs)
    by_condition = evolved.groupby(["reading", "dataset", "kind", "condition"], sort=False)
    learning = learning_curves(evolved, settings["blocks"])
    by_split = learning.drop(columns="seed").groupby([*KEY[:3], "blocks"], sort=False)
    main = evolved[evolved["reading"] == settings["main"]].drop(columns="reading")
    variants = main.query("kind in ['paper', 'variant']").drop(columns="kind")
    breast = main.query("kind in ['paper', 'breast'] and dataset == 'breast'").drop(columns="kind")
    return {
        "intervals": on_rows.apply(compared).reset_index(["reading", "dataset"]),
        "participants": by_condition[FIGURES].mean().round(5).reset_index(),
        "learning": learning[learning["reading"] == settings["main"]].drop(columns="reading"),
        "learning_splits": by_split.mean().round(5).reset_index(),
        "variants": variants.rename(columns={"condition": "variant"}),
        "breast": breast,
    }


with logged(snakemake):
    files = snakemake.input
    stored = read_stored(files.splits, files.votes, files.runs)
    parts = [*map(of_the_paper, stored), *map(of_experiment, files.experiments)]
    runs = pd.concat(parts, ignore_index=True)
    write_tables(tables(runs, snakemake.params.settings), snakemake.output)
