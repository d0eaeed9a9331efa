# The whole study: `snakemake --cores N`. Its settings are explained in config/README.md.

from copy import deepcopy
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
GIVEN = deepcopy(config)  # The user's settings, before the defaults join them.


configfile: ROOT / "config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/replication.smk"
include: "workflow/rules/controls.smk"
include: "workflow/rules/multiverse.smk"
include: "workflow/rules/page_inputs.smk"
include: "workflow/rules/pages.smk"
include: "workflow/rules/verify.smk"
include: "workflow/rules/adbench.smk"
include: "workflow/rules/wrong_cells.smk"


rule all:
    """Run the whole study: results/report.html and results/supplement.html."""
    default_target: True
    input:
        "<results>/report.html",
        "<results>/supplement.html",


rule docs:
    """Publish the report, its supplement and their tables to docs/."""
    input:
        "docs/report",
        "docs/supplement",


rule replication:
    """Make the paper's tables and figures alone: results/replication.html."""
    input:
        "<results>/replication.html",


rule multiverse:
    """Run the paper's experiment under many readings: results/multiverse/report.html."""
    input:
        "<results>/multiverse/report.html",


rule adbench:
    """Benchmark the detector on rows of another class: results/adbench/report.html."""
    input:
        "<results>/adbench/report.html",


rule wrong_cells:
    """Benchmark the detector on wrong cells: results/wrong_cells/report.html."""
    input:
        "<results>/wrong_cells/report.html",
