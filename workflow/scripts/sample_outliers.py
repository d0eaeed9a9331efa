import numpy as np

from ocgp.study.data.splits import Split
from ocgp.study.jobs.job import logged
from ocgp.study.replication.problem import make_outliers
from ocgp.study.replication.readings import Assumptions

with logged(snakemake):
    split = Split.load(snakemake.input.split)
    number = int(snakemake.wildcards.split)
    settings = snakemake.params.settings
    reading = Assumptions(settings["choices"])
    np.save(snakemake.output[0], make_outliers(reading, split, settings, number))
