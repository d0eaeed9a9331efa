import shutil
from pathlib import Path

import yaml

from ocgp.study.jobs.job import logged

with logged(snakemake):
    record = snakemake.params.record
    texts = {
        "config": yaml.safe_dump(record["config"], sort_keys=False),
        "versions": "\n".join(record["versions"]) + "\n",
        "commit": record["commit"] + "\n",
    }
    for name, text in texts.items():
        Path(snakemake.output[name]).write_text(text, encoding="utf-8")
    shutil.copyfile(snakemake.input.paper, snakemake.output.paper)
