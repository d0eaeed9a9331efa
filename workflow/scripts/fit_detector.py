import pandas as pd

from ocgp.study.data.splits import Split
from ocgp.study.evidence.detector import fit_and_explain, fit_on_features
from ocgp.study.jobs.job import logged

with logged(snakemake):
    table, params = pd.read_parquet(snakemake.input.table), snakemake.params
    model, explained = fit_and_explain(table, params.split_seed, params.spec)
    model.save(snakemake.output.model)
    explained.to_csv(snakemake.output.explained, index=False)
    fit_on_features(Split.load(snakemake.input.split)).save(snakemake.output.on_features)
