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
include: "workflow/rules/evidence.smk"
include: "workflow/rules/judging.smk"
include: "workflow/rules/multiverse.smk"
include: "workflow/rules/pages.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/verify.smk"
include: "workflow/rules/adbench.smk"
include: "workflow/rules/wrong_cells.smk"


rule all:
    default_target: True
    input:
        "<results>/report.html",
        "<results>/supplement.html",


rule docs:
    input:
        "docs/report",
        "docs/supplement",


rule replication:
    input:
        "<results>/replication.html",


rule multiverse:
    input:
        "<results>/multiverse/report.html",


rule adbench:
    input:
        "<results>/adbench/report.html",


rule wrong_cells:
    input:
        "<results>/wrong_cells/report.html",
