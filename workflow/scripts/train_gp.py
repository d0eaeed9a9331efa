from ocgp.study.jobs.job import logged
from ocgp.study.replication.archives import Runs

with logged(snakemake):
    Runs.of(snakemake).train(snakemake.output[0])
