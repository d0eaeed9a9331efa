from ocgp.study.jobs.job import logged
from ocgp.study.jobs.tables import problem_tables, published
from ocgp.study.multiverse.svm_scaling import scalings_against_table_5

with logged(snakemake):
    tables, paper = problem_tables(snakemake.input.tables), published(snakemake.input.paper)
    params = snakemake.params
    found = scalings_against_table_5(tables, paper, params.split_seed, params.nus, params.splits)
    found.to_csv(snakemake.output[0], index=False)
