from ocgp.study.detector import fit_and_explain
from ocgp.study.job import logged
from ocgp.study.splits import Split

with logged(snakemake.log[0]):
    model, explained = fit_and_explain(Split.load(snakemake.input.split))
    model.save(snakemake.output.model)
    explained.to_csv(snakemake.output.explained, index=False)
