from ocgp.study.job import log, logged
from ocgp.study.reader import read_table

with logged(snakemake.log[0]):
    table = read_table(snakemake.params.spec)
    for note in table.attrs["notes"]:
        log.warning("%s: %s", snakemake.input.file, note)
    table.to_parquet(snakemake.output[0])
