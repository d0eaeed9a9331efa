from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import operating_points

with logged(snakemake):
    points = operating_points([snakemake.input.gp], [snakemake.input.svms])
    points.drop(columns="split").to_csv(snakemake.output[0], index=False)
