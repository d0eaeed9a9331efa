from benchmarks.command import run

NAMES = ["detector", "commands", "rules", "width", "accusations"]

run("detector.benchmarks", NAMES)
