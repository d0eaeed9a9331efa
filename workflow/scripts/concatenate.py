from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import concatenate

with logged(snakemake):
    concatenate(snakemake.input.parts).to_csv(snakemake.output[0], index=False)
