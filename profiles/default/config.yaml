# Snakemake applies these to every run of the workflow.
rerun-incomplete: true # Redo what a killed job left half written.
rerun-triggers: [mtime, params, input, software-env] # The code is among the inputs.
max-checksum-file-size: 1GB # A touched file with the same content reruns nothing.
scheduler: greedy # Every job takes one core; a solver would only add delay.
max-jobs-per-timespan: 1000/10s # The scheduler wakes once a timespan for each job that has run.
