# The GP against other methods, and one reading against another.


rule compare_looks:
    """Compare the best cases with equal looks at the test set, and with honest selection."""
    input:
        **code("compare_looks"),
        splits=on_splits("split.npz"),
        votes=on_splits("votes.npz"),
        runs=on_splits("gp_runs.csv"),
        svm_points=on_splits("scaled_svm_points.csv"),
        svm_scores=on_splits("scaled_svm_scores.npy"),
        unevolved=experiments(["unevolved"], readings=["{under}"]),
    output:
        **reported(*contents.LOOKS, under="{under}"),
    log:
        "<results>/logs/{under}compare_looks.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", "test_sets", stages=[DATA, SVM]),
        software=software(),
    script:
        "../scripts/compare_looks.py"


rule find_leads:
    """Find the GP's lead over each rival on the test sets, and its outcome."""
    input:
        **code("find_leads"),
        main="<results>/tables/best_cases.csv",
        second=f"<results>/{SECOND}tables/best_cases.csv",
    output:
        **reported("leads"),
    log:
        "<results>/logs/find_leads.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting(main=READINGS[MAIN], second=READINGS[SECOND]),
        software=software(),
    script:
        "../scripts/find_leads.py"


rule compare_fairly:
    """Compare the GP and its pool with other detectors on one problem, without test labels."""
    input:
        **code("compare_fairly"),
        engine="<results>/engine.compiled",
        table=lambda w: f"<results>/{RELABELLED.get(w.problem, w.problem)}/table.parquet",
        splits=already_run("split.npz"),
        votes=already_run("votes.npz"),
        runs=already_run("gp_runs.csv"),
        baselines=baseline_files,
    output:
        fair="<results>/{problem}/fair.csv",
        fair_intervals="<results>/{problem}/fair_intervals.csv",
        fair_draws="<results>/{problem}/fair_draws.csv",
    log:
        "<results>/logs/{problem}/compare_fairly.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=setting(
            *("gp", "n_outliers", "nu_step", "split_seed", "max_targets"),
            names={"gp": READINGS[MAIN], "gp_companion": READINGS[SECOND]},
            readings={
                "gp": config["readings"][READINGS[MAIN]],
                "gp_companion": config["readings"][READINGS[SECOND]],
            },
            splits=config["fair"]["splits"],
            seeds=config["fair"]["seeds"],
            k=config["svm"]["n_neighbors"],
            baselines=configs.baselines(config),
        ),
        software=software() + versions_of_modules(baseline_names()),
    script:
        "../scripts/compare_fairly.py"


rule concatenate:
    """Put the results of several data sets or seeds into one table."""
    input:
        **code("concatenate"),
        parts=expand("<results>/{problem}/{{name}}.csv", problem=PROBLEMS),
    output:
        report("<results>/tables/{name}.csv", category="Tables"),
    log:
        "<results>/logs/concatenate-{name}.log",
    wildcard_constraints:
        name="fair|fair_intervals",
    conda:
        ENVIRONMENT
    params:
        software=software(),
    script:
        "../scripts/concatenate.py"


rule compare_readings:
    """Set a reading beside `default`, on the same rows."""
    input:
        **code("compare_readings"),
        splits=on_splits("split.npz", readings=["{under}", folder_of("default")]),
        votes=on_splits("votes.npz", readings=["{under}", folder_of("default")]),
        runs=on_splits("gp_runs.csv", readings=["{under}", folder_of("default")]),
        test_sets="<results>/{under}tables/test_sets.csv",
        default_sets=f"<results>/{folder_of('default')}tables/test_sets.csv",
    output:
        **tables("against_default", "accuracy_changes", under="{under}"),
    log:
        "<results>/logs/pages/{under}compare_readings.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting(name=reading_name),
        software=software(),
    script:
        "../scripts/compare_readings.py"


rule compare_weightings:
    """Try the weighted SVM's five weightings on noisy training data."""
    input:
        **code("compare_weightings"),
        tables=expand("<results>/{dataset}/table.parquet", dataset=PAPER),
    output:
        **tables("noise", "shapes"),
    log:
        "<results>/logs/compare_weightings.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", "noise", max_targets=None, k=config["svm"]["n_neighbors"]),
        software=software(),
    script:
        "../scripts/compare_weightings.py"
