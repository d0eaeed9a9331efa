# The costly parts: many readings, the search for the closest, and small changes to the method.

MULTIVERSE = config["multiverse"]
SHORTLIST = MULTIVERSE["shortlist"]
N_NEAREST = min(SHORTLIST["replicas"], MULTIVERSE["replicas"])


wildcard_constraints:
    number=r"\d+",


rule check_svm_scaling:
    """Test each scaling of the SVMs' features against the paper's Table 5."""
    input:
        **code("check_svm_scaling"),
        paper="<results>/multiverse/tables/paper.csv",
        tables=expand("<results>/{dataset}/table.parquet", dataset=PAPER),
    output:
        **tables("svm_scaling", under="multiverse/"),
    log:
        "<results>/logs/multiverse/check_svm_scaling.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", nus=config["svm"]["nus"], splits=MULTIVERSE["svm_splits"]),
        software=software(),
    script:
        "../scripts/check_svm_scaling.py"


rule design_multiverse:
    """Deal out the levels of each choice evenly among the replicas."""
    input:
        **code("design_multiverse"),
    output:
        "<results>/multiverse/design.json",
    log:
        "<results>/logs/multiverse/design.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        settings=setting(replicas=MULTIVERSE["replicas"], datasets=PAPER),
        software=software(),
    script:
        "../scripts/design_multiverse.py"


rule run_replica:
    """Run the paper's experiment under one reading of the multiverse, on a further split."""
    input:
        **code("run_replica"),
        engine="<results>/engine.compiled",
        design="<results>/multiverse/design.json",
        tables=expand("<results>/{dataset}/table.parquet", dataset=PAPER),
    output:
        directory("<results>/multiverse/replicas/{number}"),
    log:
        "<results>/logs/multiverse/run_replica-{number}.log",
    priority: 2  # The shortlist waits for them.
    conda:
        ENVIRONMENT
    params:
        settings=setting(
            "svm",
            datasets={name: table_2(name) | {"seeds": MULTIVERSE["seeds"]} for name in PAPER},
            degenerate_seeds=MULTIVERSE["degenerate_seeds"],
        ),
        software=software(),
    script:
        "../scripts/run_replica.py"


rule draw_shortlist:
    """Measure each reading's distance from the paper, and list the candidates for `closest`."""
    input:
        **code("draw_shortlist"),
        paper="<results>/multiverse/tables/paper.csv",
        replicas=expand("<results>/multiverse/replicas/{n}", n=range(MULTIVERSE["replicas"])),
    output:
        replicas="<results>/multiverse/tables/replicas.csv",
        candidates="<results>/multiverse/candidates.json",
    log:
        "<results>/logs/multiverse/draw_shortlist.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        settings=setting(size=N_NEAREST, further=SHORTLIST["further"]),
        software=software(),
    script:
        "../scripts/draw_shortlist.py"


use rule run_replica as rerun_candidate with:
    input:
        **code("run_replica"),
        engine="<results>/engine.compiled",
        design="<results>/multiverse/candidates.json",
        tables=expand("<results>/{dataset}/table.parquet", dataset=PAPER),
    output:
        directory("<results>/multiverse/candidates/{number}-{split}"),
    log:
        "<results>/logs/multiverse/rerun_candidate-{number}-{split}.log",
    params:
        settings=setting(
            "svm",
            datasets={name: table_2(name) | {"seeds": SHORTLIST["seeds"]} for name in PAPER},
            degenerate_seeds=0,
        ),
        software=software(),


rule try_changes:
    """Try graded scores and other artificial outliers."""
    input:
        **code("try_changes"),
        engine="<results>/engine.compiled",
        tables=expand("<results>/{dataset}/table.parquet", dataset=PAPER),
    output:
        **tables("mending", "mending_intervals", under="multiverse/"),
    log:
        "<results>/logs/multiverse/try_changes.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting(
            problems={name: table_2(name) for name in PROBLEMS},
            splits=MULTIVERSE["mending_splits"],
        ),
        software=software(),
    script:
        "../scripts/try_changes.py"


rule judge_multiverse:
    """Find the share of readings in which each claim holds, and the choice that decides it."""
    input:
        **code("judge_multiverse"),
        claims=f"<results>/{folder_of('default')}tables/claims.csv",
        paper="<results>/multiverse/tables/paper.csv",
        replicas=expand("<results>/multiverse/replicas/{n}", n=range(MULTIVERSE["replicas"])),
        reruns=expand(
            "<results>/multiverse/candidates/{n}-{split}",
            n=range(N_NEAREST + 1 + len(SHORTLIST["further"])),  # The one is the composite.
            split=range(SHORTLIST["splits"]),
        ),
    output:
        **tables("robustness", "conclusions", "variance", "shortlist", under="multiverse/"),
        **tables("runs", "tolerances", under="multiverse/"),
    log:
        "<results>/logs/multiverse/judge.log",
    conda:
        ENVIRONMENT
    params:
        software=software(),
    script:
        "../scripts/judge_multiverse.py"
