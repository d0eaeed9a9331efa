from ocgp.study.job import logged
from ocgp.study.uci import fetch

with logged(snakemake.log[0]):
    table = fetch(snakemake.params.source, snakemake.input.bundled, snakemake.params.url)
    table.to_parquet(snakemake.output[0])
