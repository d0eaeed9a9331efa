from pathlib import Path

from adbench import benchmark
from ocgp.study.jobs.job import logged

with logged(snakemake):
    runs = benchmark(Path(snakemake.input.data), snakemake.params.seeds, snakemake.params.gp)
    runs.to_csv(snakemake.output[0], index=False)
