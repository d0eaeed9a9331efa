from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import published
from ocgp.study.multiverse.store import load
from ocgp.study.multiverse.summary import tolerances

with logged(snakemake):
    found = tolerances(load(snakemake.input.splits), published(snakemake.input.paper))
    found.to_csv(snakemake.output[0], index=False)
