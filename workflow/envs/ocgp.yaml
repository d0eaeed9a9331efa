# For `--sdm conda`. ocgp.smk adds the locked packages, and the clone.
channels: [conda-forge]
dependencies: [python=3.11, pip]
