from ocgp.study.jobs.job import logged
from ocgp.study.jobs.pages import keep

with logged(snakemake):
    files = snakemake.input
    keep(files.notebook, snakemake.output.notebook, snakemake.params.page, files.results)
