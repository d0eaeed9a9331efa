import pandas as pd

from ocgp.study.job import logged
from ocgp.study.splits import make_split

with logged(snakemake.log[0]):
    table, number = pd.read_parquet(snakemake.input.table), int(snakemake.wildcards.split)
    split, encoding = make_split(table, snakemake.params.settings, number)
    split.save(snakemake.output.split)
    encoding.save(snakemake.output.encoding)
