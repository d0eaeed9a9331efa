from ocgp.study.job import logged
from ocgp.study.sweeps import compile_engine

with logged(snakemake.log[0]):
    compile_engine()
