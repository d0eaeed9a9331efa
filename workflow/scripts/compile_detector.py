from ocgp.study.evidence.compiling import compile_detector
from ocgp.study.jobs.job import logged

with logged(snakemake):
    compile_detector()
