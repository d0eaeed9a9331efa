from ocgp.study.data.uci import fetch
from ocgp.study.jobs.job import logged

with logged(snakemake):
    table = fetch(snakemake.params.source, snakemake.input.bundled, snakemake.params.url)
    table.to_parquet(snakemake.output[0])
