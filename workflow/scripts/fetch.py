from ocgp.study.data.uci import fetch
from ocgp.study.jobs.job import logged

with logged(snakemake):
    settings = snakemake.params.settings
    table = fetch(settings["source"], snakemake.input.bundled, settings["url"])
    table.to_parquet(snakemake.output[0])
