from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import gather

with logged(snakemake):
    write_tables(
        {"raw_points": gather(snakemake.input.raw).drop(columns="split")}, snakemake.output
    )
