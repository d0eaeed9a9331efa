# The paper's experiment on one split of one data set, under the main reading or any other.


rule compile_engine:
    input:
        STAMP,
    output:
        touch(COMPILED),
    log:
        "<results>/logs/compile_engine.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        code=code("compile_engine"),
    script:
        "../scripts/compile_engine.py"


rule train_gp:
    input:
        COMPILED,
        split=f"{SPLIT}/split.npz",
        outliers=f"{SPLIT}/outliers.npy",
    output:
        f"{SPLIT}/archives/seeds-{{batch}}.pickle",
    log:
        f"{SPLIT_LOG}/train_gp-{{batch}}.log",
    priority: 1  # They are long.
    conda:
        ENVIRONMENT
    params:
        runs=lambda w: PLAN.describe(runs_on_split(w, members(w.batch)), training=True),
        code=code("train_gp"),
    script:
        "../scripts/train_gp.py"


rule sweep_votes:
    input:
        split=f"{SPLIT}/split.npz",
        outliers=f"{SPLIT}/outliers.npy",
        archives=lambda w: archive_files(runs_on_split(w)),
    output:
        models=directory(f"{SPLIT}/models"),
        points=f"{SPLIT}/gp_points.csv",
        runs=f"{SPLIT}/gp_runs.csv",
        counts=f"{SPLIT}/counts.csv",
        axis=f"{SPLIT}/program_axis.csv",
        scaling=f"{SPLIT}/scaling.csv",
    log:
        f"{SPLIT_LOG}/sweep_votes.log",
    conda:
        ENVIRONMENT
    params:
        runs=lambda w: PLAN.describe(runs_on_split(w)),
        code=code("sweep_votes"),
    script:
        "../scripts/sweep_votes.py"


rule fit_svms:
    input:
        split=f"{SPLIT}/split.npz",
        outliers=f"{SPLIT}/outliers.npy",
    output:
        f"{SPLIT}/{{features}}_svm_points.csv",
    log:
        f"{SPLIT_LOG}/fit_svms-{{features}}.log",
    wildcard_constraints:
        features="scaled|raw",
    conda:
        ENVIRONMENT
    params:
        svm=config["svm"],
        choices=lambda w: choices(w, DATA, SVM),
        nu_step=lambda w: SETTINGS[w.dataset]["nu_step"],
        code=code("fit_svms"),
    script:
        "../scripts/fit_svms.py"


rule collect_dataset:
    input:
        gp="<results>/{dataset}/split-0/gp_points.csv",
        svms="<results>/{dataset}/split-0/scaled_svm_points.csv",
    output:
        "<results>/{dataset}/operating_points.csv",
    log:
        "<results>/logs/{dataset}/collect_dataset.log",
    conda:
        ENVIRONMENT
    params:
        code=code("collect_dataset"),
    script:
        "../scripts/collect_dataset.py"


rule make_tables:
    input:
        points=expand("<results>/{dataset}/operating_points.csv", dataset=DATASETS),
        counts=split_files(DATASETS, "counts.csv", main_only=True),
        runs=split_files(DATASETS, "gp_runs.csv", main_only=True),
        axis=split_files(DATASETS, "program_axis.csv", main_only=True),
        raw=split_files(PAPER, "raw_svm_points.csv", main_only=True),
    output:
        **tables("splits", "operating_points", "gp_runs", "program_axis"),
        **tables("raw_points") if PAPER else {},
    log:
        "<results>/logs/make_tables.log",
    conda:
        ENVIRONMENT
    params:
        datasets=DATASETS,
        paper=PAPER,
        code=code("make_tables"),
    script:
        "../scripts/make_tables.py"
