"""Steps 2 to 4 of Figure 1, for a batch of seeds. Only `sweep_votes` reads the file."""

import pickle
from pathlib import Path

from ocgp.study.jobs.job import log, logged, members
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import Assumptions
from ocgp.study.replication.runs import Experiment, compile_engine

with logged(snakemake):
    settings = snakemake.params.settings
    problem = Problem.load(snakemake.input.split, snakemake.input.outliers)
    experiment = Experiment(Assumptions(settings["choices"]), problem, settings["gp"])
    compile_engine()  # So that the first run's time holds no loading.
    trained = {}
    for seed in members(snakemake.wildcards.batch):
        trained[seed] = experiment.train(seed)
        log.info("Seed %d took %.2f s", seed, trained[seed].seconds)
    Path(snakemake.output[0]).write_bytes(pickle.dumps(trained))
