# These rules have no output, so they compare on every call. The published files are no input, or
# Snakemake would publish this run's first.

import atexit
from uuid import uuid4

CONCLUSION = stamp_of(RESULTS).with_name(f"verify-{uuid4().hex}.txt").absolute()
atexit.register(announce, CONCLUSION)


rule verify:
    """Compare this run's tables, verdicts and pages with the published ones."""
    input:
        **code("verify"),
        report=study_tables(),
        multiverse=multiverse_to_verify,
        pages=["<results>/report.md", "<results>/supplement.md"],
    log:
        "<results>/logs/pages/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        docs=published_folder("report/README.md"),
        conclusion=str(CONCLUSION),
    script:
        "../scripts/verify.py"


rule verify_replication:
    """Compare the tables and verdicts of `replication` with the published ones."""
    input:
        **code("verify"),
        report=table_files(contents.REPLICATION),
    log:
        "<results>/logs/pages/verify_replication.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        docs=published_folder("report/tables"),
        conclusion=str(CONCLUSION),
    script:
        "../scripts/verify.py"
