# Why the GP does as it does: controls and variants, other bands and pools, and other kernels.

PLANS = plans(config)


rule run_experiment:
    """Train and test the runs of one control or variant on one data set."""
    input:
        **code("run_experiment"),
        engine="<results>/engine.compiled",
        table=lambda w: [] if w.problem == "planted" else f"<results>/{w.problem}/table.parquet",
    output:
        "<results>/{under}{problem}/experiments/{experiment}.parquet",
    log:
        "<results>/logs/{under}{problem}/run_experiment-{experiment}.log",
    wildcard_constraints:
        experiment="|".join(PLANS),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        settings=setting(
            *("gp", "n_outliers", "split_seed", "splits", "max_targets"),
            stages=[DATA, OUTLIERS, EVOLUTION, POST],
            name=reading_name,
            plan=lambda w: PLANS[w.experiment]._asdict(),
        ),
        software=software(),
    script:
        "../scripts/run_experiment.py"


rule collect_experiments:
    """Set the controls and variants beside the paper's experiment, with intervals."""
    input:
        **code("collect_experiments"),
        splits=on_splits("split.npz", readings=[MAIN, SECOND]),
        votes=on_splits("votes.npz", readings=[MAIN, SECOND]),
        runs=on_splits("gp_runs.csv", readings=[MAIN, SECOND]),
        experiments=[
            *experiments(["unevolved"], PAPER, [MAIN, SECOND]),
            *experiments(["planted"], ["planted"], [MAIN, SECOND]),
            *experiments(["learning"], [*PAPER, "planted"], [MAIN, SECOND]),
            *experiments(["flat_rejected"], only("breast")),
            *experiments(
                [name for name, plan in PLANS.items() if plan.kind == "variant"],
                [*PAPER, "planted"],
            ),
        ],
    output:
        **reported(*contents.EXPERIMENTS),
    log:
        "<results>/logs/collect_experiments.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting(main=READINGS[MAIN], blocks=lengths(config)),
        software=software(),
    script:
        "../scripts/collect_experiments.py"


rule vary_bands:
    """Rescore the stored runs with narrower and wider bands, and in pools."""
    input:
        **code("vary_bands"),
        engine="<results>/engine.compiled",
        splits=on_splits("split.npz", readings=[MAIN, SECOND]),
        votes=on_splits("votes.npz", readings=[MAIN, SECOND]),
        runs=on_splits("gp_runs.csv", readings=[MAIN, SECOND]),
        unevolved=experiments(["unevolved"], readings=[MAIN, SECOND]),
    output:
        **reported("bands", "band_changes"),
    log:
        "<results>/logs/vary_bands.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting(
            readings={READINGS[at]: config["readings"][READINGS[at]] for at in (MAIN, SECOND)},
            gp={name: SETTINGS[name]["gp"] for name in PAPER},
        ),
        software=software(),
    script:
        "../scripts/vary_bands.py"


rule vary_widths:
    """Score a kernel density and the one-class SVM, from narrow kernels to wide ones."""
    input:
        **code("vary_widths"),
        splits=on_splits("split.npz", readings=[MAIN]),
    output:
        **reported("widths", "classes"),
    log:
        "<results>/logs/vary_widths.log",
    conda:
        ENVIRONMENT
    params:
        software=software(),
    script:
        "../scripts/vary_widths.py"
