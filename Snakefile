# The whole study: `snakemake --cores N`. Its settings are explained in config/README.md.

from copy import deepcopy
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
GIVEN = deepcopy(config)  # The user's settings, before the defaults join them.


configfile: ROOT / "config/config.yaml"


include: "workflow/envs/ocgp.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/page_inputs.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/replication.smk"
include: "workflow/rules/controls.smk"
include: "workflow/rules/comparisons.smk"
include: "workflow/rules/own_table.smk"
include: "workflow/rules/multiverse.smk"
include: "workflow/rules/adbench.smk"
include: "workflow/rules/pages.smk"
include: "workflow/rules/verify.smk"
include: "detector/benchmarks/wrong_cells.smk"


rule all:
    """Run the whole study: results/report.html, its supplement, and a page for each own table."""
    default_target: True
    input:
        expand("<results>/{page}.html", page=["report", "supplement"]) if PAPER else [],
        expand("<results>/{name}/report.html", name=OWN),


rule docs:
    """Publish the report, its supplement and their tables to docs/."""
    input:
        "docs/report",
        "docs/supplement",


rule replication:
    """Make the paper's tables and figures alone: results/replication.html."""
    input:
        "<results>/replication.html" if PAPER else rules.all.input,
        table_files(contents.REPLICATION) if PAPER else [],


rule multiverse:
    """Run the paper's experiment under many readings: results/multiverse/report.html."""
    input:
        "<results>/multiverse/report.html",


rule adbench:
    """Compare the GP, its pool and their rivals on many sets: results/adbench/report.html."""
    input:
        "<results>/adbench/report.html",
