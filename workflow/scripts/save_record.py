"""The config, the software and the commit that a page's tables were made with."""

from pathlib import Path

import yaml

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.provenance import versions

with logged(snakemake):
    record = snakemake.params.record
    texts = {
        "config": yaml.safe_dump(record["config"], sort_keys=False),
        "versions": "\n".join(versions()) + "\n",  # The jobs' own, which conda may have installed.
        "commit": record["commit"] + "\n",
    }
    for name, text in texts.items():
        Path(snakemake.output[name]).write_text(text, encoding="utf-8")
