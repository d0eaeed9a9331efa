import json
from pathlib import Path

from ocgp.errors import InputError
from ocgp.study.jobs.job import logged
from ocgp.study.multiverse.design import design

with logged(snakemake):
    if not snakemake.params.datasets:
        raise InputError("The multiverse needs one of the paper's data sets in `datasets`.")
    replicas = {f"replica {n}": row for n, row in enumerate(design(snakemake.params.replicas))}
    Path(snakemake.output[0]).write_text(json.dumps(replicas, indent=1))
