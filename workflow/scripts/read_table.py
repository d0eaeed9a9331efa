import json
from pathlib import Path

from ocgp.study.jobs.job import log, logged
from wrongcells.tables.labelled import read_table

with logged(snakemake):
    table = read_table(snakemake.params.settings)
    notes = table.attrs.pop("notes")  # Kept apart, so that a reworded note refits nothing.
    for note in notes:
        log.warning("%s: %s", snakemake.params.settings["path"], note)
    table.to_parquet(snakemake.output.table)
    Path(snakemake.output.notes).write_text(json.dumps(notes, indent=0), encoding="utf-8")
