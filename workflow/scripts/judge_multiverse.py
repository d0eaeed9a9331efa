from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import published, read
from ocgp.study.multiverse.store import load
from ocgp.study.multiverse.summary import summary_tables

with logged(snakemake):
    files = snakemake.input
    paper, tolerances = published(files.paper), read(files.tolerances)
    tables = summary_tables(load(files.replicas), load(files.reruns), paper, tolerances)
    write_tables(tables, snakemake.output)
