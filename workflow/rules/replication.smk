# The paper's experiment: a grid of data sets, splits and seeds, under any reading.


rule compile_engine:
    """Compile the GP once, so that other jobs only load it."""
    input:
        **code("compile_engine"),
    output:
        touch("<results>/engine.compiled"),
    log:
        "<results>/logs/compile_engine.log",
    priority: 3
    conda:
        ENVIRONMENT
    params:
        software=software(),
    script:
        "../scripts/compile_engine.py"


rule train_gp:
    """Evolve the programs of a batch of seeds on one split."""
    input:
        **code("train_gp"),
        engine="<results>/engine.compiled",
        split="<results>/{under}{dataset}/split-{split}/split.npz",
        outliers="<results>/{under}{dataset}/split-{split}/outliers.npy",
    output:
        "<results>/{under}{dataset}/split-{split}/archives/seeds-{batch}.pickle",
    log:
        "<results>/logs/{under}{dataset}/split-{split}/train_gp-{batch}.log",
    priority: 2  # They are long, and most other jobs wait for them.
    conda:
        ENVIRONMENT
    params:
        settings=training_settings,
        software=software(),
    script:
        "../scripts/train_gp.py"


rule sweep_votes:
    """Filter each run's programs, and store their votes on the held-out rows."""
    input:
        **code("sweep_votes"),
        split="<results>/{under}{dataset}/split-{split}/split.npz",
        outliers="<results>/{under}{dataset}/split-{split}/outliers.npy",
        archives=lambda w: expand(
            "<results>/{under}{dataset}/split-{split}/archives/seeds-{batch}.pickle",
            batch=batches(SETTINGS[w.dataset]["seeds"], config["seeds_per_job"]),
            **w,
        ),
    output:
        models=directory("<results>/{under}{dataset}/split-{split}/models"),
        votes="<results>/{under}{dataset}/split-{split}/votes.npz",
        points="<results>/{under}{dataset}/split-{split}/gp_points.csv",
        runs="<results>/{under}{dataset}/split-{split}/gp_runs.csv",
        counts="<results>/{under}{dataset}/split-{split}/counts.csv",
        programs="<results>/{under}{dataset}/split-{split}/programs.csv",
        evolution="<results>/{under}{dataset}/split-{split}/evolution.csv",
        axis="<results>/{under}{dataset}/split-{split}/program_axis.csv",
        scaling="<results>/{under}{dataset}/split-{split}/scaling.csv",
    log:
        "<results>/logs/{under}{dataset}/split-{split}/sweep_votes.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("gp", "seeds", stages=[DATA, EVOLUTION, POST], name=reading_name),
        software=software(),
    script:
        "../scripts/sweep_votes.py"


rule fit_svms:
    """Fit the three SVMs at each nu, and store their scores on the held-out rows."""
    input:
        **code("fit_svms"),
        split="<results>/{under}{dataset}/split-{split}/split.npz",
        outliers="<results>/{under}{dataset}/split-{split}/outliers.npy",
    output:
        points="<results>/{under}{dataset}/split-{split}/{features}_svm_points.csv",
        scores="<results>/{under}{dataset}/split-{split}/{features}_svm_scores.npy",
    log:
        "<results>/logs/{under}{dataset}/split-{split}/fit_svms-{features}.log",
    wildcard_constraints:
        features="scaled|raw",
    conda:
        ENVIRONMENT
    params:
        settings=setting("svm", "nu_step", stages=[DATA, SVM]),
        software=software(),
    script:
        "../scripts/fit_svms.py"


rule collect_dataset:
    """Put the operating points of one data set's main split into one table."""
    input:
        **code("collect_dataset"),
        gp="<results>/{under}{dataset}/split-0/gp_points.csv",
        svms="<results>/{under}{dataset}/split-0/scaled_svm_points.csv",
    output:
        "<results>/{under}{dataset}/operating_points.csv",
    log:
        "<results>/logs/{under}{dataset}/collect_dataset.log",
    conda:
        ENVIRONMENT
    params:
        software=software(),
    script:
        "../scripts/collect_dataset.py"


rule collect_raw_points:
    """Put the SVMs' operating points on raw features into one table."""
    input:
        **code("collect_raw_points"),
        raw=expand("<results>/{{under}}{name}/split-0/raw_svm_points.csv", name=PAPER),
    output:
        **reported("raw_points", under="{under}"),
    log:
        "<results>/logs/{under}collect_raw_points.log",
    conda:
        ENVIRONMENT
    params:
        software=software(),
    script:
        "../scripts/collect_raw_points.py"


rule make_tables:
    """Gather all data sets and splits into the tables of the paper's experiment."""
    input:
        **code("make_tables"),
        main_points=expand("<results>/{{under}}{name}/operating_points.csv", name=PAPER),
        gp=on_splits("gp_points.csv"),
        svms=on_splits("scaled_svm_points.csv"),
        runs=on_splits("gp_runs.csv"),
        counts=on_splits("counts.csv"),
        programs=on_splits("programs.csv"),
        evolution=on_splits("evolution.csv"),
        axis=on_splits("program_axis.csv"),
    output:
        **reported(*contents.GRID, under="{under}"),
    log:
        "<results>/logs/{under}make_tables.log",
    conda:
        ENVIRONMENT
    params:
        software=software(),
    script:
        "../scripts/make_tables.py"


rule judge_claims:
    """Give each claim a verdict, on many test sets of the paper's size."""
    input:
        **code("judge_claims"),
        splits=on_splits("split.npz"),
        votes=on_splits("votes.npz"),
        runs=on_splits("gp_runs.csv"),
        svm_points=on_splits("scaled_svm_points.csv"),
        svm_scores=on_splits("scaled_svm_scores.npy"),
        counts=on_splits("counts.csv"),
        few_outliers=experiments(["few_outliers"], only("heart"), ["{under}"]),
        paper="<results>/{under}tables/paper.csv",
    output:
        **reported(*contents.JUDGED, under="{under}"),
    log:
        "<results>/logs/{under}judge_claims.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", "test_sets", shuffles=config["controls"]["shuffles"]),
        software=software(),
    script:
        "../scripts/judge_claims.py"
