for name in config["paper"]:

    rule:
        name:
            f"fetch_{name}"
        input:
            STAMP,
            bundled=ROOT / f"data/{name}.csv",
        output:
            f"<results>/{name}/table.parquet",
        log:
            f"<results>/logs/{name}/fetch.log",
        localrule: True  # A cluster's nodes may have no network.
        conda:
            ENVIRONMENT
        params:
            source=SOURCES[name],
            url=config["uci_url"] if config["source"] == "uci" else None,
            content=digest(ROOT / f"data/{name}.csv"),
            code=code("fetch"),
        script:
            "../scripts/fetch.py"


rule read_table:
    input:
        STAMP,
        file=own_file,
    output:
        table="<results>/{own}/table.parquet",
        notes="<results>/{own}/notes.json",
    log:
        "<results>/logs/{own}/read_table.log",
    wildcard_constraints:
        own="|".join(OWN) or "(?!)",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda w: table_memory(w.own),
    params:
        spec=lambda w: config["tables"][w.own],
        content=own_content,
        code=code("read_table"),
    script:
        "../scripts/read_table.py"


rule split:
    input:
        table="<results>/{dataset}/table.parquet",
    output:
        split=f"{SPLIT}/split.npz",
        encoding=f"{SPLIT}/encoding.json",
    log:
        f"{SPLIT_LOG}/split.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda w: table_memory(w.dataset),
    params:
        settings=lambda w: only(w.dataset, "split_seed", "max_targets"),
        choices=lambda w: without(choices(w, DATA), "scaling"),
        code=code("split"),
    script:
        "../scripts/split.py"


rule sample_outliers:
    input:
        split=f"{SPLIT}/split.npz",
    output:
        f"{SPLIT}/outliers.npy",
    log:
        f"{SPLIT_LOG}/sample_outliers.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda w: only(w.dataset, "split_seed", "n_outliers"),
        choices=lambda w: choices(w, DATA, OUTLIERS),
        code=code("sample_outliers"),
    script:
        "../scripts/sample_outliers.py"
