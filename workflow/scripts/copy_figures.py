import shutil

from ocgp.study.jobs.job import logged

with logged(snakemake):
    shutil.copyfile(snakemake.input.paper, snakemake.output[0])
