from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import concatenate, gather

with logged(snakemake):
    files, params = snakemake.input, snakemake.params
    parts = {
        "splits": (files.counts, params.datasets),
        "gp_runs": (files.runs, params.datasets),
        "program_axis": (files.axis, params.datasets),
        "raw_points": (files.raw, params.paper),
    }
    tables = {
        name: gather(paths, ({"dataset": dataset} for dataset in datasets))
        for name, (paths, datasets) in parts.items()
        if datasets
    }
    write_tables({**tables, "operating_points": concatenate(files.points)}, snakemake.output)
