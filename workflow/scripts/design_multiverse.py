import json
from pathlib import Path

from multiverse.design import design
from ocgp.errors import InputError
from ocgp.study.jobs.job import logged

with logged(snakemake):
    if not snakemake.params.settings["datasets"]:
        raise InputError("The multiverse needs one of the paper's data sets in `datasets`.")
    rows = design(snakemake.params.settings["replicas"])
    replicas = {f"replica {n}": row for n, row in enumerate(rows)}
    Path(snakemake.output[0]).write_text(json.dumps(replicas, indent=1))
