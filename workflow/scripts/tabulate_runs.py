from ocgp.study.evidence.trials import trials
from ocgp.study.jobs.job import logged
from ocgp.study.replication.archives import Runs

with logged(snakemake):
    table = trials(Runs.of(snakemake), snakemake.params.rows, snakemake.params.columns)
    table.to_csv(snakemake.output[0], index=False)
