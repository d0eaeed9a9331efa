import atexit

CONCLUSION = RESULTS / "logs/pages/verify.txt"


def published_folder(w):
    if not (ROOT / "docs/report/tables").is_dir():
        sys.exit(f"There are no published tables in {ROOT/ 'docs/report/tables'} to compare with.")
    return str(ROOT / "docs")


def multiverse_to_verify(w):
    """The multiverse's tables, if it was run here at this config's size."""
    record = RESULTS / "multiverse/config.yaml"
    then = yaml.safe_load(record.read_bytes()) if record.exists() else {}
    keys = "multiverse", "datasets", "split_seed", "gp", "paper", "svm"
    return PUBLISHED["multiverse"] * all(then.get(key) == config[key] for key in keys)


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
