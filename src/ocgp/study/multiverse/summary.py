"""All that the multiverse says, from its replicas and the shortlist's reruns."""

import pandas as pd

from ocgp.study.judging.cases import Claim, Number
from ocgp.study.judging.claims import paper_claims, with_tolerances
from ocgp.study.multiverse.closest import shortlist
from ocgp.study.multiverse.design import CROSSED
from ocgp.study.multiverse.figures import replica_table
from ocgp.study.multiverse.robustness import conclusions, robustness
from ocgp.study.multiverse.variance import variance
from ocgp.study.replication.readings import DEFAULT

Tables = dict[str, pd.DataFrame]
RUN_COLUMNS = ["replica", "dataset", "seed", "participants", "min_votes", "accuracy_best", "auroc"]
RUN_FILTER = 0.5  # The loosest, so that a published run shows most of its archive.


def claims_in(tables: Tables, paper: pd.DataFrame) -> list[Claim]:
    return paper_claims(
        paper, tables["counts"], tables["points"], tables["runs"], tables.get("few")
    )


def tolerances(splits: Tables, paper: pd.DataFrame) -> pd.DataFrame:
    """For each of the paper's numbers, how far ours varies between splits under one reading."""
    seeds = splits["runs"]["seed"].nunique()
    rows = [
        (claim.id, max(claim.nearest().std(), claim.step), len(claim.nearest()), seeds)
        for claim in claims_in(splits, paper)
        if isinstance(claim, Number)
    ]
    return pd.DataFrame(rows, columns=["id", "deviation", "splits", "seeds"]).round(5)


def single_runs(tables: Tables) -> pd.DataFrame:
    """Each replica's runs under one way to post-process."""
    way = pd.Series(DEFAULT | {"max_fpr": RUN_FILTER})[CROSSED]
    readings, runs = tables["readings"], tables["runs"]
    chosen = readings.loc[(readings[CROSSED] == way).all(axis=1), "split"]
    return runs.loc[runs["split"].isin(chosen), RUN_COLUMNS]


def summary_tables(
    first: Tables, again: Tables, paper: pd.DataFrame, deviations: pd.DataFrame
) -> Tables:
    readings, reruns = (t["readings"].set_index("split") for t in (first, again))
    replicas, rerun_replicas = (replica_table(t, paper) for t in (first, again))
    readings["votes"] = replicas.groupby("split")["votes"].first()
    tables = {
        "robustness": robustness(with_tolerances(claims_in(first, paper), deviations), readings),
        "conclusions": conclusions(replicas, readings),
        "variance": variance(first, again),
        "shortlist": shortlist(replicas, rerun_replicas, reruns),
    }
    return {name: table.round(5) for name, table in tables.items()} | {"runs": single_runs(first)}
