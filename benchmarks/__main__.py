from benchmarks.command import run

NAMES = ["engine", "pool", "interpreter", "scoring", "scaling", "workflow", "startup"]

run("benchmarks", NAMES)
