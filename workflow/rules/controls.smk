# What the study adds to the paper's experiment: controls, variants and other methods.

CONTROLS, ABLATIONS, FAIR = config["controls"], config["ablations"], config["fair"]
BASELINES = {name: without(spec, "label") for name, spec in FAIR["baselines"].items() if spec}
BLOCKS = [n for n in curve_blocks(config) if n != config["gp"]["n_blocks"]]
BREAST = {
    "rounded": {"choices": {"whole_numbers": "rounded"}},
    "flat_rejected": {"choices": {"flat": "nothing"}},
    "rounded_flat_rejected": {"choices": {"whole_numbers": "rounded", "flat": "nothing"}},
}


# Each experiment has its conditions, which change the reading, and its seeds on each split.
FEW_SEEDS = -(-CONTROLS["degenerate_seeds"] // len(SPLITS))
EXPERIMENTS = {
    "unevolved": (unevolved({"default": {}}), config["seeds"]),
    "few_outliers": ({"few": {"few_outliers": True}}, FEW_SEEDS),
    "learning": ({f"{n} blocks": {"gp": {"n_blocks": n}} for n in BLOCKS}, CONTROLS["curve_seeds"]),
    "default": ({"default": {}} | unevolved({"default": {}}), 1),  # for planted problems
}
for name, change in BREAST.items():
    own = {f"breast: {name}": change}  # A user's variant may have the bare name.
    EXPERIMENTS[name] = own | unevolved(own), CONTROLS["breast_seeds"]
for name, variant in variants(config).items():
    own = {name: without(variant, "label", "group", "seeds")}
    EXPERIMENTS[f"variant-{name}"] = own | unevolved(own), variant.get("seeds", ABLATIONS["seeds"])
PLANTED = dict.fromkeys(EXPERIMENTS, ABLATIONS["planted_problems"])
PLANTED["learning"] = CONTROLS["planted_problems"]
PLANTED["default"] = max(PLANTED.values())
EXPERIMENT = "<results>/{under}{problem}/experiments/{experiment}.parquet"


rule run_experiment:
    """Train and test the runs of one control or variant on one data set."""
    input:
        COMPILED,
        table=lambda w: [] if w.problem == "planted" else f"<results>/{w.problem}/table.parquet",
    output:
        EXPERIMENT,
    log:
        "<results>/logs/{under}{problem}/run_experiment-{experiment}.log",
    priority: 1
    conda:
        ENVIRONMENT
    params:
        settings=setting(
            *("gp", "n_outliers", "split_seed", "max_targets"),
            stages=[DATA, OUTLIERS, EVOLUTION, POST],
            reading=lambda w: READINGS[w.under],
            conditions=lambda w: EXPERIMENTS[w.experiment][0],
            seeds=lambda w: EXPERIMENTS[w.experiment][1],
            splits=lambda w: PLANTED[w.experiment] if w.problem == "planted" else len(SPLITS),
        ),
        code=code("run_experiment", GP_CODE),
    script:
        "../scripts/run_experiment.py"


rule collect_experiments:
    """Set the controls and variants beside the paper's experiment, with intervals."""
    input:
        stored(PAPER, "") + stored(PAPER, SECOND),
        main=on_splits("votes.npz", PAPER, ""),
        second=on_splits("votes.npz", PAPER, SECOND),
        experiments=[
            *expand(EXPERIMENT, under=["", SECOND], problem=PAPER, experiment="unevolved"),
            *expand(EXPERIMENT, under=["", SECOND], problem="planted", experiment="default"),
            *expand(
                EXPERIMENT, under=["", SECOND], problem=[*PAPER, "planted"], experiment="learning"
            ),
            *expand(EXPERIMENT, under="", problem={"breast"} & {*PAPER}, experiment=BREAST),
            *expand(
                EXPERIMENT,
                under="",
                problem=[*PAPER, "planted"],
                experiment=[f"variant-{name}" for name in variants(config)],
            ),
        ],
    output:
        **reported("intervals", "variants", "learning", "learning_splits", "breast"),
    log:
        "<results>/logs/collect_experiments.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting(
            readings=[READINGS[""], READINGS[SECOND]],
            variants=list(variants(config)),
            blocks=BLOCKS,
            n_blocks=config["gp"]["n_blocks"],
        ),
        code=code("collect_experiments", STUDY_CODE),
    script:
        "../scripts/collect_experiments.py"


rule compare_looks:
    """Compare the best cases with equal looks at the test set, and with honest selection."""
    input:
        stored(PAPER),
        votes=on_splits("votes.npz", PAPER),
        unevolved=expand(EXPERIMENT, problem=PAPER, experiment="unevolved", allow_missing=True),
    output:
        **reported("best_cases", "validated", "controls", under="{under}"),
    log:
        "<results>/logs/{under}compare_looks.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", "test_sets", stages=[DATA, SVM]),
        code=code("compare_looks", STUDY_CODE),
    script:
        "../scripts/compare_looks.py"


rule compare_fairly:
    """Compare the GP with other detectors on one problem, without test labels."""
    input:
        COMPILED,
        lambda w: stored({w.problem} & {*DATASETS}, "") + stored({w.problem} & {*PAPER}, SECOND),
        table=lambda w: f"<results>/{RELABELLED.get(w.problem, w.problem)}/table.parquet",
        gp=lambda w: on_splits("votes.npz", {w.problem} & {*DATASETS}, ""),
        gp_companion=lambda w: on_splits("votes.npz", {w.problem} & {*PAPER}, SECOND),
    output:
        fair="<results>/{problem}/fair.csv",
        fair_intervals="<results>/{problem}/fair_intervals.csv",
    log:
        "<results>/logs/{problem}/compare_fairly.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=setting(
            *("gp", "n_outliers", "nu_step", "split_seed", "max_targets"),
            readings={
                "gp": config["readings"][READINGS[""]],
                "gp_companion": config["readings"][READINGS[SECOND]],
            },
            splits=FAIR["splits"],
            seeds=FAIR["seeds"],
            k=config["svm"]["n_neighbors"],
            baselines=BASELINES,
            modules=lambda w: module_state(spec["estimator"] for spec in BASELINES.values()),
        ),
        code=code("compare_fairly", STUDY_CODE + DETECTOR_CODE * bool(BASELINES)),
    script:
        "../scripts/compare_fairly.py"


rule concatenate:
    """Put the results of several data sets or seeds into one table."""
    input:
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
        code=code("concatenate"),
    script:
        "../scripts/concatenate.py"


rule compare_weightings:
    """Try the weighted SVM's five weightings on noisy training data."""
    input:
        tables=PAPER_TABLES,
    output:
        **tables("noise", "shapes"),
    log:
        "<results>/logs/compare_weightings.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", "noise", max_targets=None, k=config["svm"]["n_neighbors"]),
        code=code("compare_weightings", SVM_CODE),
    script:
        "../scripts/compare_weightings.py"


rule fit_detector:
    """Fit a FormulaDetector to take home, and explain the most unusual test rows."""
    input:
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
        code=code("fit_detector", DETECTOR_CODE, READERS),
    script:
        "../scripts/fit_detector.py"
