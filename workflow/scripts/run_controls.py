from ocgp.study.evidence.controls import best_case_controls
from ocgp.study.jobs.job import logged
from ocgp.study.replication.archives import Runs

with logged(snakemake):
    curves = best_case_controls(
        Runs.of(snakemake), snakemake.params.rows, snakemake.params.shuffles
    )
    curves.to_csv(snakemake.output[0], index=False)
