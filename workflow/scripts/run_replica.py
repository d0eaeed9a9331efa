import json
from pathlib import Path

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import problem_tables
from ocgp.study.multiverse.design import REPLICA_SPLITS, SHORTLIST_SPLITS, TOLERANCE_SPLITS, crossed
from ocgp.study.multiverse.replica import run_replica
from ocgp.study.multiverse.store import save
from ocgp.study.replication.readings import DEFAULT, Reading

with logged(snakemake):
    files, params, split = snakemake.input, snakemake.params, snakemake.wildcards.get("split")
    if files.get("design"):
        number = int(snakemake.wildcards.number)
        name, choices = list(json.loads(Path(files.design).read_text()).items())[number]
        ways = crossed(choices)
        split = REPLICA_SPLITS + number if split is None else SHORTLIST_SPLITS + int(split)
    else:
        name, ways, split = "default", [Reading(DEFAULT)], TOLERANCE_SPLITS + int(split)
    tables = problem_tables(files.tables)
    found = run_replica(ways, split, tables, params.settings, params.svm, params.degenerate_seeds)
    save(Path(snakemake.output[0]), name, ways, found)
