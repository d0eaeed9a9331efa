from ocgp.study.evidence.fair import Comparison
from ocgp.study.jobs.job import logged
from ocgp.study.replication.archives import Runs

with logged(snakemake):
    params = snakemake.params
    comparison = Comparison(Runs.of(snakemake), params.nu_step, params.k, params.baselines)
    comparison.compare().to_csv(snakemake.output[0], index=False)
