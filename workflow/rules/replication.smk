# The paper's experiment: a grid of data sets, splits and seeds, under any reading.


rule compile_engine:
    """Compile the GP once, so that other jobs only load it."""
    input:
        STAMP,
    output:
        touch(COMPILED),
    log:
        "<results>/logs/compile_engine.log",
    priority: 3
    conda:
        ENVIRONMENT
    params:
        code=code("compile_engine", GP_CODE),
    script:
        "../scripts/compile_engine.py"


rule train_gp:
    """Evolve the programs of a batch of seeds on one split."""
    input:
        COMPILED,
        split=f"{SPLIT}/split.npz",
        outliers=f"{SPLIT}/outliers.npy",
    output:
        f"{SPLIT}/archives/seeds-{{batch}}.pickle",
    log:
        f"{SPLIT_LOG}/train_gp-{{batch}}.log",
    priority: 2  # They are long, and most other jobs wait for them.
    conda:
        ENVIRONMENT
    params:
        # The FPR filter comes later, so that a new one refits nothing.
        settings=lambda w: {
            key: without(own, "max_fpr")
            for key, own in setting("gp", stages=[DATA, EVOLUTION, POST])(w).items()
        },
        code=code("train_gp", GP_CODE),
    script:
        "../scripts/train_gp.py"


rule sweep_votes:
    """Filter each run's programs, and store their votes on the held-out rows."""
    input:
        split=f"{SPLIT}/split.npz",
        outliers=f"{SPLIT}/outliers.npy",
        archives=lambda w: expand(
            f"{SPLIT}/archives/seeds-{{batch}}.pickle",
            batch=batches(SETTINGS[w.dataset]["seeds"], config["seeds_per_job"]),
            **w,
        ),
    output:
        models=directory(f"{SPLIT}/models"),
        votes=f"{SPLIT}/votes.npz",
        points=f"{SPLIT}/gp_points.csv",
        runs=f"{SPLIT}/gp_runs.csv",
        counts=f"{SPLIT}/counts.csv",
        programs=f"{SPLIT}/programs.csv",
        evolution=f"{SPLIT}/evolution.csv",
        axis=f"{SPLIT}/program_axis.csv",
        scaling=f"{SPLIT}/scaling.csv",
    log:
        f"{SPLIT_LOG}/sweep_votes.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("gp", "seeds", stages=[DATA, EVOLUTION, POST]),
        code=code("sweep_votes", GP_CODE),
    script:
        "../scripts/sweep_votes.py"


rule fit_svms:
    """Fit the three SVMs at each nu, and store their scores on the held-out rows."""
    input:
        split=f"{SPLIT}/split.npz",
        outliers=f"{SPLIT}/outliers.npy",
    output:
        points=f"{SPLIT}/{{features}}_svm_points.csv",
        scores=f"{SPLIT}/{{features}}_svm_scores.npy",
    log:
        f"{SPLIT_LOG}/fit_svms-{{features}}.log",
    wildcard_constraints:
        features="scaled|raw",
    conda:
        ENVIRONMENT
    params:
        settings=setting("svm", "nu_step", stages=[DATA, SVM]),
        code=code("fit_svms", SVM_CODE),
    script:
        "../scripts/fit_svms.py"


rule collect_dataset:
    """Put the operating points of one data set's main split into one table."""
    input:
        gp="<results>/{under}{dataset}/split-0/gp_points.csv",
        svms="<results>/{under}{dataset}/split-0/scaled_svm_points.csv",
    output:
        "<results>/{under}{dataset}/operating_points.csv",
    log:
        "<results>/logs/{under}{dataset}/collect_dataset.log",
    conda:
        ENVIRONMENT
    params:
        code=code("collect_dataset"),
    script:
        "../scripts/collect_dataset.py"


GRID_TABLES = ["splits", "operating_points", "gp_runs", "all_points", "all_runs", "equal_looks"]
GRID_TABLES += ["programs", "evolution", "program_axis", "raw_points"]


rule make_tables:
    """Gather all data sets and splits into the tables of the paper's experiment."""
    input:
        main_points=expand("<results>/{{under}}{name}/operating_points.csv", name=DATASETS),
        raw=expand("<results>/{{under}}{name}/split-0/raw_svm_points.csv", name=PAPER),
        gp=on_splits("gp_points.csv"),
        svms=on_splits("scaled_svm_points.csv"),
        runs=on_splits("gp_runs.csv"),
        counts=on_splits("counts.csv"),
        programs=on_splits("programs.csv"),
        evolution=on_splits("evolution.csv"),
        axis=on_splits("program_axis.csv"),
    output:
        **reported(*GRID_TABLES, under="{under}"),
    log:
        "<results>/logs/{under}make_tables.log",
    conda:
        ENVIRONMENT
    params:
        code=code("make_tables", ["ocgp/study/judging"]),
    script:
        "../scripts/make_tables.py"


rule judge_claims:
    """Give each claim a verdict, on many test sets of the paper's size."""
    input:
        stored(PAPER),
        votes=on_splits("votes.npz", PAPER),
        counts=on_splits("counts.csv", PAPER),
        few_outliers=["<results>/{under}heart/experiments/few_outliers.parquet"]
        * ("heart" in PAPER),
        paper=ROOT / "data/paper.csv",
    output:
        **reported("claims", "test_sets", "few_outliers", under="{under}"),
    log:
        "<results>/logs/{under}judge_claims.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", "test_sets", shuffles=config["controls"]["shuffles"]),
        content=digest(ROOT / "data/paper.csv"),
        code=code("judge_claims", STUDY_CODE),
    script:
        "../scripts/judge_claims.py"
