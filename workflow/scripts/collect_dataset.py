from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import gather, operating_points

with logged(snakemake):
    keys = [{"dataset": snakemake.wildcards.dataset, "split": 0}]
    gp, svms = (gather([path], keys) for path in (snakemake.input.gp, snakemake.input.svms))
    operating_points(gp, svms).drop(columns="split").to_csv(snakemake.output[0], index=False)
