from ocgp.study.evidence.wrong_cells import benchmark, load
from ocgp.study.jobs.job import logged

with logged(snakemake):
    name = snakemake.params.table
    runs, reasons = benchmark(name, load(name), snakemake.params.seeds)
    runs.to_csv(snakemake.output.runs, index=False)
    reasons.to_csv(snakemake.output.reasons, index=False)
