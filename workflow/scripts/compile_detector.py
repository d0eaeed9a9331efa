from ocgp.study.detector import compile_detector
from ocgp.study.job import logged

with logged(snakemake.log[0]):
    compile_detector()
