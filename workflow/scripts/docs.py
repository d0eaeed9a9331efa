from pathlib import Path

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.pages import publish
from ocgp.study.jobs.publishing import publish_tables

with logged(snakemake):
    folder = Path(snakemake.output[0])
    publish(Path(snakemake.input.markdown), folder)
    publish_tables(snakemake.input.tables, folder / "tables")
