# The GP beside other methods, and the weighted SVM's own study.


rule compile_detector:
    input:
        STAMP,
    output:
        touch(COMPILED_DETECTOR),
    log:
        "<results>/logs/compile_detector.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        code=code("compile_detector"),
    script:
        "../scripts/compile_detector.py"


rule fit_detector:
    input:
        COMPILED_DETECTOR,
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
        mem_mb=lambda w: table_memory(w.dataset),
    params:
        split_seed=config["split_seed"],
        spec=lambda w: config["tables"].get(w.dataset, {}),
        code=code("fit_detector"),
    script:
        "../scripts/fit_detector.py"


rule compare_fairly:
    input:
        COMPILED_DETECTOR,
        inputs_for("fair-{problem}-{batch}"),
    output:
        "<results>/{problem}/fair/splits-{batch}.csv",
    log:
        "<results>/logs/{problem}/compare_fairly-{batch}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda w: table_memory(w.problem),
    params:
        **runs_for("fair-{problem}-{batch}"),
        nu_step=lambda w: SETTINGS[RELABELLED.get(w.problem, w.problem)]["nu_step"],
        k=config["svm"]["n_neighbors"],
        baselines={name: without(spec, "label") for name, spec in BASELINES.items()},
        baselines_code=baselines_code,
        code=code("compare_fairly"),
    script:
        "../scripts/compare_fairly.py"


rule concatenate:
    input:
        parts=expand(
            "<results>/{problem}/fair/splits-{batch}.csv",
            problem=PROBLEMS,
            batch=batches(config["fair"]["splits"], config["fair"]["splits_per_job"]),
        ),
    output:
        **tables("fair"),
    log:
        "<results>/logs/concatenate-fair.log",
    conda:
        ENVIRONMENT
    params:
        code=code("concatenate"),
    script:
        "../scripts/concatenate.py"


rule compare_weightings:
    input:
        tables=PAPER_TABLES,
    output:
        **tables("noise", "shapes"),
    log:
        "<results>/logs/compare_weightings.log",
    conda:
        ENVIRONMENT
    params:
        settings={"split_seed": config["split_seed"], "max_targets": None},
        noise=config["noise"],
        k=config["svm"]["n_neighbors"],
        code=code("compare_weightings"),
    script:
        "../scripts/compare_weightings.py"
