#!/usr/bin/env bash
# Snakemake runs this in the working folder, which has to be the clone.
python -m pip install --requirement requirements.lock --editable .
