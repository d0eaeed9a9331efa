import pandas as pd

from ocgp.study.jobs.job import logged
from ocgp.study.replication.problem import split_under
from ocgp.study.replication.readings import Assumptions

with logged(snakemake):
    table = pd.read_parquet(snakemake.input.table)
    settings = snakemake.params.settings
    reading = Assumptions(settings["choices"])
    number = int(snakemake.wildcards.split)
    split, encoding = split_under(reading, table, settings, number)
    split.save(snakemake.output.split)
    encoding.save(snakemake.output.encoding)
