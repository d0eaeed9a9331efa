from ocgp.study.jobs.job import logged
from ocgp.study.replication.runs import compile_engine

with logged(snakemake):
    compile_engine()
