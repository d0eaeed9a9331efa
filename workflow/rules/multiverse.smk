# The costly parts: many readings, the search for the closest, and the tolerances.

MULTIVERSE, SHORTLIST = config["multiverse"], config["multiverse"]["shortlist"]
REPLICAS = expand("<results>/multiverse/replicas/{n}", n=range(MULTIVERSE["replicas"]))
N_NEAREST = min(SHORTLIST["replicas"], MULTIVERSE["replicas"])
N_CANDIDATES = N_NEAREST + 1 + len(SHORTLIST["further"])  # The one is the composite.
PAPERS_FIGURES = digest(ROOT / "data/paper.csv")


wildcard_constraints:
    number=r"\d+",


rule check_svm_scaling:
    input:
        paper=ROOT / "data/paper.csv",
        tables=PAPER_TABLES,
    output:
        **tables("svm_scaling", under="multiverse/"),
    log:
        "<results>/logs/multiverse/check_svm_scaling.log",
    conda:
        ENVIRONMENT
    params:
        split_seed=config["split_seed"],
        nus=config["svm"]["nus"],
        splits=MULTIVERSE["svm_splits"],
        content=PAPERS_FIGURES,
        code=code("check_svm_scaling"),
    script:
        "../scripts/check_svm_scaling.py"


rule design_multiverse:
    input:
        STAMP,
    output:
        "<results>/multiverse/design.json",
    log:
        "<results>/logs/multiverse/design.log",
    priority: 1
    conda:
        ENVIRONMENT
    params:
        replicas=MULTIVERSE["replicas"],
        datasets=PAPER,
        code=code("design_multiverse"),
    script:
        "../scripts/design_multiverse.py"


rule run_replica:
    input:
        COMPILED,
        design="<results>/multiverse/design.json",
        tables=PAPER_TABLES,
    output:
        directory("<results>/multiverse/replicas/{number}"),
    log:
        "<results>/logs/multiverse/run_replica-{number}.log",
    priority: 1  # The shortlist waits for them.
    conda:
        ENVIRONMENT
    params:
        settings=replica_settings(MULTIVERSE["seeds"]),
        svm=config["svm"],
        degenerate_seeds=MULTIVERSE["degenerate_seeds"],
        code=code("run_replica"),
    script:
        "../scripts/run_replica.py"


rule draw_shortlist:
    input:
        paper=ROOT / "data/paper.csv",
        replicas=REPLICAS,
    output:
        replicas="<results>/multiverse/tables/replicas.csv",
        candidates="<results>/multiverse/candidates.json",
    log:
        "<results>/logs/multiverse/draw_shortlist.log",
    priority: 1
    conda:
        ENVIRONMENT
    params:
        size=N_NEAREST,
        further=SHORTLIST["further"],
        content=PAPERS_FIGURES,
        code=code("draw_shortlist"),
    script:
        "../scripts/draw_shortlist.py"


use rule run_replica as rerun_candidate with:
    input:
        COMPILED,
        design="<results>/multiverse/candidates.json",
        tables=PAPER_TABLES,
    output:
        directory("<results>/multiverse/candidates/{number}-{split}"),
    log:
        "<results>/logs/multiverse/rerun_candidate-{number}-{split}.log",
    params:
        settings=replica_settings(SHORTLIST["seeds"]),
        svm=config["svm"],
        degenerate_seeds=0,
        code=code("run_replica"),


use rule run_replica as repeat_default with:
    input:
        COMPILED,
        tables=PAPER_TABLES,
    output:
        directory("<results>/multiverse/default/{split}"),
    log:
        "<results>/logs/multiverse/repeat_default-{split}.log",
    priority: 0
    params:
        settings=replica_settings(SHORTLIST["seeds"]),
        svm=config["svm"],
        degenerate_seeds=0,
        code=code("run_replica"),


rule measure_tolerances:
    input:
        paper=ROOT / "data/paper.csv",
        splits=expand("<results>/multiverse/default/{n}", n=range(MULTIVERSE["tolerance_splits"])),
    output:
        **tables("tolerances", under="multiverse/"),
    log:
        "<results>/logs/multiverse/measure_tolerances.log",
    conda:
        ENVIRONMENT
    params:
        content=PAPERS_FIGURES,
        code=code("measure_tolerances"),
    script:
        "../scripts/measure_tolerances.py"


rule try_changes:
    input:
        COMPILED,
        tables=PAPER_TABLES,
    output:
        **tables("mending", under="multiverse/"),
    log:
        "<results>/logs/multiverse/try_changes.log",
    conda:
        ENVIRONMENT
    params:
        settings={
            name: only(RELABELLED.get(name, name), "n_outliers", "split_seed", "max_targets")
            | {"gp": without(SETTINGS[RELABELLED.get(name, name)]["gp"], "max_fpr")}
            for name in PROBLEMS
            if name not in OWN
        },
        splits=MULTIVERSE["mending_splits"],
        code=code("try_changes"),
    script:
        "../scripts/try_changes.py"


rule judge_multiverse:
    input:
        **tables("tolerances", under="multiverse/"),
        paper=ROOT / "data/paper.csv",
        replicas=REPLICAS,
        reruns=expand(
            "<results>/multiverse/candidates/{n}-{split}",
            n=range(N_CANDIDATES),
            split=range(SHORTLIST["splits"]),
        ),
    output:
        **tables("robustness", "conclusions", "variance", "shortlist", "runs", under="multiverse/"),
    log:
        "<results>/logs/multiverse/judge.log",
    conda:
        ENVIRONMENT
    params:
        content=PAPERS_FIGURES,
        code=code("judge_multiverse"),
    script:
        "../scripts/judge_multiverse.py"
