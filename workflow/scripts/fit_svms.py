from ocgp.study.jobs.job import logged
from ocgp.study.replication.baselines import sweep_svms
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Reading

with logged(snakemake):
    files, params, reading = snakemake.input, snakemake.params, Reading(snakemake.params.choices)
    reading = reading.but(svm_scaling="none") if snakemake.wildcards.features == "raw" else reading
    points = sweep_svms(
        reading, Problem.load(files.split, files.outliers), params.svm, params.nu_step
    )
    points.to_csv(snakemake.output[0], index=False)
