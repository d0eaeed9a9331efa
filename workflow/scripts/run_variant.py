from ocgp.study.job import logged
from ocgp.study.tables import by_dataset
from ocgp.study.trials import problems, run_variant

with logged(snakemake.log[0]):
    params, tables = snakemake.params, by_dataset(snakemake.input.tables)
    cases = problems(tables, params.settings, params.size["seeds"], params.size["planted_problems"])
    runs = run_variant(snakemake.wildcards.variant, params.variant, cases, params.settings)
    runs.to_csv(snakemake.output[0], index=False)
