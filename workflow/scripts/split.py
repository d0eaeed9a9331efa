import pandas as pd

from ocgp.study.jobs.job import logged
from ocgp.study.replication.problem import split_under
from ocgp.study.replication.readings import Reading

with logged(snakemake):
    table, number = pd.read_parquet(snakemake.input.table), int(snakemake.wildcards.split)
    split, encoding = split_under(
        Reading(snakemake.params.choices), table, snakemake.params.settings, number
    )
    split.save(snakemake.output.split)
    encoding.save(snakemake.output.encoding)
