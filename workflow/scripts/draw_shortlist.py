import json
from pathlib import Path

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import published
from ocgp.study.multiverse.closest import candidates
from ocgp.study.multiverse.figures import replica_table
from ocgp.study.multiverse.store import load

with logged(snakemake):
    table = replica_table(load(snakemake.input.replicas), published(snakemake.input.paper))
    table.to_csv(snakemake.output.replicas, index=False, float_format="%.5g")
    chosen = candidates(table, snakemake.params.size, snakemake.params.further)
    Path(snakemake.output.candidates).write_text(json.dumps(chosen, indent=1))
