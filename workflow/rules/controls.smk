# Further runs of the same experiment. `ocgp.study.evidence.plan` says which each table needs.

MEASURES = ["auroc", "balanced_accuracy", "dr", "fpr", "participants"]


use rule train_gp as train_further_gp with:
    input:
        COMPILED,
        tables=lambda w: table_files(PLAN.batches[w.runs]),
    output:
        "<results>/_archives/{runs}.pickle",
    log:
        "<results>/logs/train_further_gp/{runs}.log",
    resources:
        mem_mb=lambda w: table_memory(PLAN.batches[w.runs][0].dataset),
    params:
        runs=lambda w: PLAN.describe(PLAN.batches[w.runs], training=True),
        code=code("train_gp"),


rule run_controls:
    input:
        inputs_for("controls"),
    output:
        **tables("controls"),
    log:
        "<results>/logs/run_controls.log",
    conda:
        ENVIRONMENT
    params:
        **runs_for("controls"),
        shuffles=config["controls"]["shuffles"],
        code=code("run_controls"),
    script:
        "../scripts/run_controls.py"


rule trace_learning:
    input:
        inputs_for("learning"),
    output:
        **tables("learning"),
    log:
        "<results>/logs/trace_learning.log",
    conda:
        ENVIRONMENT
    params:
        **runs_for("learning"),
        columns=MEASURES,
        code=code("tabulate_runs"),
    script:
        "../scripts/tabulate_runs.py"


use rule trace_learning as trace_learning_on_splits with:
    input:
        inputs_for("learning_splits"),
    output:
        **tables("learning_splits"),
    log:
        "<results>/logs/trace_learning_on_splits.log",
    params:
        **runs_for("learning_splits"),
        columns=MEASURES,
        code=code("tabulate_runs"),


use rule trace_learning as run_variant with:
    input:
        inputs_for("variants"),
    output:
        **tables("variants"),
    log:
        "<results>/logs/run_variant.log",
    params:
        **runs_for("variants"),
        columns=MEASURES,
        code=code("tabulate_runs"),


use rule trace_learning as explain_breast with:
    input:
        inputs_for("breast"),
    output:
        **tables("breast"),
    log:
        "<results>/logs/breast/explain_breast.log",
    params:
        **runs_for("breast"),
        columns=None,
        code=code("tabulate_runs"),


use rule trace_learning as try_few_outliers with:
    input:
        inputs_for(f"few_outliers-{READING}"),
    output:
        **tables("few_outliers"),
    log:
        "<results>/logs/heart/try_few_outliers.log",
    params:
        **runs_for(f"few_outliers-{READING}"),
        columns=["degenerate", "no_better"],
        code=code("tabulate_runs"),


use rule trace_learning as try_few_outliers_under with:
    input:
        inputs_for("few_outliers-{reading}"),
    output:
        **tables("few_outliers", under="readings/{reading}/"),
    log:
        "<results>/logs/readings/{reading}/try_few_outliers.log",
    params:
        **runs_for("few_outliers-{reading}"),
        columns=["degenerate", "no_better"],
        code=code("tabulate_runs"),
