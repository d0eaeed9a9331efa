# A user's table. It takes the rules of the paper's experiment, and keeps to its own folder.


rule read_table:
    """Read a labelled table of your own."""
    input:
        **code("read_table"),
        file=users_file,
    output:
        table="<results>/{own}/table.parquet",
        notes="<results>/{own}/notes.json",
    log:
        "<results>/logs/{own}/read_table.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=lambda w: config["tables"][w.own],
        content=lambda w: digest(config["tables"][w.own]["path"]),
        software=software_of_the_detector(),
    script:
        "../scripts/read_table.py"


use rule make_tables as make_own_tables with:
    input:
        **code("make_tables"),
        main_points=["<results>/{own}/operating_points.csv"],
        gp=["<results>/{own}/split-0/gp_points.csv"],
        svms=["<results>/{own}/split-0/scaled_svm_points.csv"],
        runs=["<results>/{own}/split-0/gp_runs.csv"],
        counts=["<results>/{own}/split-0/counts.csv"],
        programs=["<results>/{own}/split-0/programs.csv"],
        evolution=["<results>/{own}/split-0/evolution.csv"],
        axis=["<results>/{own}/split-0/program_axis.csv"],
    output:
        **tables(*contents.GRID, under="{own}/"),
    log:
        "<results>/logs/{own}/make_tables.log",


rule fit_detector:
    """Fit a FormulaDetector to take home, and explain the most unusual test rows."""
    input:
        **code("fit_detector"),
        table="<results>/{dataset}/table.parquet",
        split="<results>/{dataset}/split-0/split.npz",
    output:
        model="<results>/{dataset}/model.json",
        on_features="<results>/{dataset}/detector.json",
        explained="<results>/{dataset}/explained.csv",
    log:
        "<results>/logs/{dataset}/fit_detector.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=setting("split_seed", table=lambda w: config["tables"].get(w.dataset, {})),
        software=software_of_the_detector(),
    script:
        "../scripts/fit_detector.py"


rule judge_table:
    """Find the best methods on a table of your own, and how each GP stands against its rivals."""
    input:
        **code("judge_table"),
        table="<results>/{dataset}/table.parquet",
        draws="<results>/{dataset}/fair_draws.csv",
        points="<results>/{dataset}/operating_points.csv",
        counts="<results>/{dataset}/split-0/counts.csv",
    output:
        **tables(*contents.ANSWER, under="{dataset}/"),
    log:
        "<results>/logs/{dataset}/judge_table.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=setting("split_seed", "max_targets", splits=config["fair"]["splits"]),
        software=software(),
    script:
        "../scripts/judge_table.py"


rule pick_programs:
    """Simplify a few of the GP's programs for reading, and find the constant features."""
    input:
        **code("pick_programs"),
        split="<results>/{dataset}/split-0/split.npz",
        outliers="<results>/{dataset}/split-0/outliers.npy",
        votes="<results>/{dataset}/split-0/votes.npz",
        runs="<results>/{dataset}/split-0/gp_runs.csv",
        programs="<results>/{dataset}/split-0/programs.csv",
    output:
        **tables(*contents.READABLE, under="{dataset}/"),
    log:
        "<results>/logs/{dataset}/pick_programs.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=setting("gp", choices=config["readings"][READINGS[MAIN]]),
        software=software(),
    script:
        "../scripts/pick_programs.py"


rule write_fit:
    """Write the lines of Python that fit the top method on a table of your own."""
    input:
        **code("write_fit"),
        table="<results>/{dataset}/table.parquet",
        answer="<results>/{dataset}/tables/answer.csv",
    output:
        script="<results>/{dataset}/fit.py",
        encoding="<results>/{dataset}/encoding.json",
    log:
        "<results>/logs/{dataset}/write_fit.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=setting(
            *("gp", "n_outliers", "nu_step", "max_targets"),
            table=lambda w: config["tables"][w.dataset],
            readings={
                "gp": config["readings"][READINGS[MAIN]],
                "gp_companion": config["readings"][READINGS[SECOND]],
            },
            k=config["svm"]["n_neighbors"],
            baselines=configs.baselines(config),
        ),
        software=software_of_the_detector(),
    script:
        "../scripts/write_fit.py"
