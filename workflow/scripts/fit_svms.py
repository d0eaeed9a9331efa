"""Section 4.2: the three SVMs at each ν, on the reading's features or on raw ones."""

import numpy as np

from ocgp.study.jobs.job import logged
from ocgp.study.replication.baselines import sweep_svms
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions

with logged(snakemake):
    settings = snakemake.params.settings
    reading = Assumptions(settings["choices"])
    if snakemake.wildcards.features == "raw":
        reading = reading.but(svm_scaling="none")
    problem = Problem.load(snakemake.input.split, snakemake.input.outliers)
    points, scores = sweep_svms(reading, problem, settings["svm"], settings["nu_step"])
    points.to_csv(snakemake.output.points, index=False)
    np.save(snakemake.output.scores, scores)
