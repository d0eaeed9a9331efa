import atexit

CONCLUSION = RESULTS / "logs/pages/verify.txt"


# It has no output, so it compares on every call. The published files are no input, or Snakemake
# would publish this run's first.
rule verify:
    """Compare this run's tables, verdicts and pages with the published ones."""
    input:
        report=STUDY_TABLES,
        multiverse=multiverse_to_verify,
        pages=["<results>/report.md", "<results>/supplement.md"],
    log:
        "<results>/logs/pages/verify.log",
        conclusion=CONCLUSION,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        docs=published_folder,
    script:
        "../scripts/verify.py"


onstart:
    mark_run(RESULTS)
    CONCLUSION.unlink(missing_ok=True)


# A difference is a finding and no failure of the job, so it comes last, and without a traceback.
onsuccess:
    if CONCLUSION.exists():
        atexit.register(print, conclusion := CONCLUSION.read_text("utf-8"))
        if not conclusion.splitlines()[-1].startswith("VERIFIED"):
            sys.exit(1)
