from ocgp.study.evidence.noise import compare_weightings, shape_pictures
from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import problem_tables

with logged(snakemake):
    params, tables = snakemake.params, problem_tables(snakemake.input.tables)
    noise = compare_weightings(tables, params.settings, params.noise, params.k)
    write_tables({"noise": noise, "shapes": shape_pictures(params.k)}, snakemake.output)
