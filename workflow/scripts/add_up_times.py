from pathlib import Path

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.record import timings

with logged(snakemake):
    table = timings(Path(snakemake.output[0]).parents[1] / "logs")
    table.to_csv(snakemake.output[0], index=False)
