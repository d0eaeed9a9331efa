import pandas as pd

from ocgp.study.fair import compare
from ocgp.study.job import logged, members
from ocgp.study.uci import relabel

with logged(snakemake.log[0]):
    name, params = snakemake.wildcards.problem, snakemake.params
    table = pd.read_parquet(snakemake.input.table)
    table = relabel(table, name) if params.relabelled else table
    rows = compare(name, table, params.settings, params.k, members(snakemake.wildcards.batch))
    rows.to_csv(snakemake.output[0], index=False)
