import atexit

CONCLUSION = Path(RESULTS, "logs/pages/verify.txt")


rule add_up_times:
    input:
        results=study_tables("report"),
    output:
        **tables("timings"),
    log:
        "<results>/logs/pages/add_up_times.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code("add_up_times"),
    script:
        "../scripts/add_up_times.py"


# It has no output, so it compares on every call. The published files are no input, or Snakemake
# would publish this run's first.
rule verify:
    input:
        report=published_tables(),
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
    CONCLUSION.unlink(missing_ok=True)


# A difference is a finding and no failure of the job, so it comes last, and without a traceback.
onsuccess:
    if CONCLUSION.exists():
        from ocgp.study.jobs.verify import passed

        atexit.register(print, conclusion := CONCLUSION.read_text("utf-8"))
        if not passed(conclusion):
            sys.exit(1)
