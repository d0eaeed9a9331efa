from pathlib import Path

import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.replication.archives import Runs
from ocgp.study.replication.models import program_axis, save_models, scaling
from ocgp.study.replication.runs import tabulate

with logged(snakemake):
    runs = Runs.of(snakemake)
    tables = tabulate({name.seed: run for name, run in runs.sweep_votes().items()})
    experiment = runs.experiment(runs.names[0])
    models = {name.seed: runs.trained[name].model for name in runs.names}
    save_models(experiment, models, Path(snakemake.output.models))
    tables["counts"] = pd.DataFrame([experiment.problem.counts()])
    tables |= {"axis": program_axis(models[0], experiment.scaled), "scaling": scaling(experiment)}
    write_tables(tables, snakemake.output)
