import json
from pathlib import Path

from multiverse.closest import candidates
from multiverse.figures import replica_table
from multiverse.store import load
from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import published

with logged(snakemake):
    table = replica_table(load(snakemake.input.replicas), published(snakemake.input.paper))
    table.to_csv(snakemake.output.replicas, index=False, float_format="%.5g")
    chosen = candidates(table, **snakemake.params.settings)
    Path(snakemake.output.candidates).write_text(json.dumps(chosen, indent=1))
