import shutil

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.record import save_record

with logged(snakemake):
    params = snakemake.params
    save_record(params.config, params.versions, params.commit, snakemake.output)
    shutil.copyfile(snakemake.input.paper, snakemake.output.paper)
