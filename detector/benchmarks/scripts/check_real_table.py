from ocgp.study.jobs.job import logged
from strict_rules import on_real_table
from swapped_cells import load

with logged(snakemake):
    name = snakemake.wildcards.table
    on_real_table(name, load(name)).to_csv(snakemake.output[0], index=False)
