from ocgp.study.evidence.strict_rules import on_made_up_tables
from ocgp.study.jobs.job import logged

with logged(snakemake):
    on_made_up_tables(snakemake.params.sizes).to_csv(snakemake.output[0], index=False)
