# For `--sdm conda`. Snakemake builds it away from the clone, so the script beside it adds the rest.
channels: [conda-forge, nodefaults]
dependencies: [python=3.11, pip]
