"""One replica of the multiverse, or a candidate for `closest` on a further split."""

import json
from pathlib import Path

from multiverse.design import REPLICA_SPLITS, SHORTLIST_SPLITS, crossed
from multiverse.replica import run_replica
from multiverse.store import save
from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import problem_tables

with logged(snakemake):
    files = snakemake.input
    own = snakemake.params.settings
    number = int(snakemake.wildcards.number)
    further = snakemake.wildcards.get("split")
    name, choices = list(json.loads(Path(files.design).read_text()).items())[number]
    split = REPLICA_SPLITS + number if further is None else SHORTLIST_SPLITS + int(further)
    ways = crossed(choices)
    tables = problem_tables(files.tables)
    found = run_replica(ways, split, tables, own["datasets"], own["svm"], own["degenerate_seeds"])
    save(Path(snakemake.output[0]), name, ways, found)
