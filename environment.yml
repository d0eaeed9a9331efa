# micromamba create --file environment.yml
name: ocgp
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip: # Snakemake is not on conda-forge.
      - --requirement requirements.lock
      - --editable .
