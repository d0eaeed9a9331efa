import pandas as pd

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import problem_tables
from ocgp.study.multiverse.mending import try_changes

with logged(snakemake):
    settings, n = snakemake.params.settings, snakemake.params.splits
    tables = problem_tables(snakemake.input.tables, settings)
    found = pd.concat(try_changes(name, tables[name], own, n) for name, own in settings.items())
    found.to_csv(snakemake.output[0], index=False)
