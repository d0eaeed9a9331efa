from ocgp.study.jobs.job import logged
from wrong_cells import benchmark, load

with logged(snakemake):
    name = snakemake.params.table
    runs, reasons = benchmark(name, load(name), snakemake.params.seeds)
    runs.to_csv(snakemake.output.runs, index=False)
    reasons.to_csv(snakemake.output.reasons, index=False)
