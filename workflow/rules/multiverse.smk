# The costly parts: many readings, the search for the closest, and small changes to the method.

MULTIVERSE, SHORTLIST = config["multiverse"], config["multiverse"]["shortlist"]
REPLICA_CODE = [*GP_CODE, "ocgp/svm", ROOT / "workflow/scripts/multiverse"]
MULTIVERSE_CODE = [*REPLICA_CODE, "ocgp/study/judging"]
REPLICAS = expand("<results>/multiverse/replicas/{n}", n=range(MULTIVERSE["replicas"]))
N_NEAREST = min(SHORTLIST["replicas"], MULTIVERSE["replicas"])
CANDIDATES = range(N_NEAREST + 1 + len(SHORTLIST["further"]))  # The one is the composite.
UNDER_DEFAULT = "" if config["reading"] == "default" else "readings/default/"
PAPERS_FIGURES = digest(ROOT / "data/paper.csv")
# The paper's settings alone: a replica's own reading says the rest.
TABLE_2 = {
    name: without(SETTINGS[name], "splits", "seeds")
    | {"gp": without(SETTINGS[name]["gp"], "max_fpr")}
    for name in PROBLEMS
    if name not in OWN
}


wildcard_constraints:
    number=r"\d+",


rule check_svm_scaling:
    """Test each scaling of the SVMs' features against the paper's Table 5."""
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
        settings=setting("split_seed", nus=config["svm"]["nus"], splits=MULTIVERSE["svm_splits"]),
        content=PAPERS_FIGURES,
        code=code("check_svm_scaling", MULTIVERSE_CODE),
    script:
        "../scripts/check_svm_scaling.py"


rule design_multiverse:
    """Deal out the levels of each choice evenly among the replicas."""
    input:
        STAMP,
    output:
        "<results>/multiverse/design.json",
    log:
        "<results>/logs/multiverse/design.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        settings=setting(replicas=MULTIVERSE["replicas"], datasets=PAPER),
        code=code("design_multiverse", REPLICA_CODE),
    script:
        "../scripts/design_multiverse.py"


rule run_replica:
    """Run the paper's experiment under one reading of the multiverse, on a further split."""
    input:
        COMPILED,
        design="<results>/multiverse/design.json",
        tables=PAPER_TABLES,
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
            datasets={name: TABLE_2[name] | {"seeds": MULTIVERSE["seeds"]} for name in PAPER},
            degenerate_seeds=MULTIVERSE["degenerate_seeds"],
        ),
        code=code("run_replica", REPLICA_CODE),
    script:
        "../scripts/run_replica.py"


rule draw_shortlist:
    """Measure each reading's distance from the paper, and list the candidates for `closest`."""
    input:
        paper=ROOT / "data/paper.csv",
        replicas=REPLICAS,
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
        content=PAPERS_FIGURES,
        code=code("draw_shortlist", MULTIVERSE_CODE),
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
        settings=setting(
            "svm",
            datasets={name: TABLE_2[name] | {"seeds": SHORTLIST["seeds"]} for name in PAPER},
            degenerate_seeds=0,
        ),
        code=code("run_replica", REPLICA_CODE),


rule try_changes:
    """Try graded scores and other artificial outliers."""
    input:
        COMPILED,
        tables=PAPER_TABLES,
    output:
        **tables("mending", "mending_intervals", under="multiverse/"),
    log:
        "<results>/logs/multiverse/try_changes.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting(problems=TABLE_2, splits=MULTIVERSE["mending_splits"]),
        code=code("try_changes", MULTIVERSE_CODE),
    script:
        "../scripts/try_changes.py"


rule judge_multiverse:
    """Find the share of readings in which each claim holds, and the choice that decides it."""
    input:
        claims=f"<results>/{UNDER_DEFAULT}tables/claims.csv",
        paper=ROOT / "data/paper.csv",
        replicas=REPLICAS,
        reruns=expand(
            "<results>/multiverse/candidates/{n}-{split}",
            n=CANDIDATES,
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
        content=PAPERS_FIGURES,
        code=code("judge_multiverse", MULTIVERSE_CODE),
    script:
        "../scripts/judge_multiverse.py"
