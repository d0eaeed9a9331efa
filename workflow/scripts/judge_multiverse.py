"""All that the multiverse says, from its replicas and the shortlist's reruns."""

import pandas as pd

from multiverse.closest import shortlist
from multiverse.design import CROSSED
from multiverse.figures import replica_table
from multiverse.robustness import conclusions, robustness
from multiverse.samples import RUN_COLUMNS, RUN_FILTER
from multiverse.store import load
from multiverse.variance import variance
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import published, read
from ocgp.study.judging.claims import paper_claims, with_tolerances
from ocgp.study.replication.readings import DEFAULT

Tables = dict[str, pd.DataFrame]


def single_runs(tables: Tables) -> pd.DataFrame:
    """Each replica's runs under one way to post-process."""
    way = pd.Series(DEFAULT | {"max_fpr": RUN_FILTER})[CROSSED]
    readings = tables["readings"]
    runs = tables["runs"]
    chosen = readings.loc[(readings[CROSSED] == way).all(axis=1), "split"]
    return runs.loc[runs["split"].isin(chosen), RUN_COLUMNS]


def summary_tables(
    first: Tables, again: Tables, paper: pd.DataFrame, deviations: pd.Series
) -> Tables:
    readings, reruns = (t["readings"].set_index("split") for t in (first, again))
    replicas, rerun_replicas = (replica_table(t, paper) for t in (first, again))
    readings["votes"] = replicas.groupby("split")["votes"].first()
    claims = paper_claims(paper, first["counts"], first["points"], first["runs"], first.get("few"))
    tables = {
        "tolerances": deviations.reset_index(),
        "robustness": robustness(with_tolerances(claims, deviations), readings),
        "conclusions": conclusions(replicas, readings),
        "variance": variance(first, again),
        "shortlist": shortlist(replicas, rerun_replicas, reruns),
    }
    return {name: table.round(5) for name, table in tables.items()} | {"runs": single_runs(first)}


if __name__ == "__main__":
    with logged(snakemake):
        files = snakemake.input
        paper = published(files.paper)
        deviations = read(files.claims).set_index("id")["deviation"]
        tables = summary_tables(
            load(files.replicas), load(files.reruns), paper, deviations.dropna()
        )
        write_tables(tables, snakemake.output)
