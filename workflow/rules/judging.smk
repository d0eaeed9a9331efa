# Verdicts under the main reading, and under any other.


# The published tolerances are no input, or Snakemake would run the multiverse to renew them.
rule judge_claims:
    input:
        **judged_files(READING),
        paper=ROOT / "data/paper.csv",
    output:
        **tables("claims", "all_points", "all_runs", "equal_looks"),
    log:
        "<results>/logs/judge_claims.log",
    conda:
        ENVIRONMENT
    params:
        splits=split_keys(PAPER),
        tolerances=str(PUBLISHED_MULTIVERSE / "tolerances.csv"),
        content=digest(ROOT / "data/paper.csv", PUBLISHED_MULTIVERSE / "tolerances.csv"),
        code=code("judge_claims"),
    script:
        "../scripts/judge_claims.py"


use rule judge_claims as judge_reading with:
    input:
        unpack(lambda w: judged_files(w.reading)),
        paper=ROOT / "data/paper.csv",
    output:
        **tables("claims", "all_points", "all_runs", "equal_looks", under="readings/{reading}/"),
    log:
        "<results>/logs/readings/{reading}/judge.log",
