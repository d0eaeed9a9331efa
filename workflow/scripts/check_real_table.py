from ocgp.study.evidence.strict_rules import on_real_table
from ocgp.study.evidence.wrong_cells import load
from ocgp.study.jobs.job import logged

with logged(snakemake):
    name = snakemake.params.table
    on_real_table(name, load(name)).to_csv(snakemake.output[0], index=False)
