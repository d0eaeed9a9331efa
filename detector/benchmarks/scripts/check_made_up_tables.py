from ocgp.study.jobs.job import logged
from strict_rules import on_made_up_tables

with logged(snakemake):
    on_made_up_tables(snakemake.params.sizes).to_csv(snakemake.output[0], index=False)
