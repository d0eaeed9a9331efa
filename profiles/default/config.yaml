# Snakemake applies these to every run of the workflow.
rerun-incomplete: true # Redo what a killed job left half written.
scheduler: greedy # Every job takes one core; a solver would only add delay.
