SOURCES = yaml.safe_load((ROOT / "data/sources.yaml").read_text())


rule fetch:
    """Take one of the paper's data sets from the bundled file, or from UCI."""
    input:
        STAMP,
        bundled=ROOT / "data/{dataset}.csv",
    output:
        "<results>/{dataset}/table.parquet",
    log:
        "<results>/logs/{dataset}/fetch.log",
    wildcard_constraints:
        dataset="|".join(SOURCES),
    retries: 2
    localrule: True  # A cluster's nodes may have no network.
    conda:
        ENVIRONMENT
    params:
        settings=setting(
            source=lambda w: SOURCES[w.dataset],
            url=config["uci_url"] if config["source"] == "uci" else None,
            content=lambda w: digest(ROOT / f"data/{w.dataset}.csv"),
        ),
        code=code("fetch", DATA_CODE),
    script:
        "../scripts/fetch.py"


rule read_table:
    """Read a labelled table of your own."""
    input:
        STAMP,
        # Snakemake would take a name with brackets for a pattern. `content` sees its changes.
        lambda w: [p for p in [config["tables"][w.dataset]["path"]] if not set(p) & set("{}<>")],
    output:
        table="<results>/{dataset}/table.parquet",
        notes="<results>/{dataset}/notes.json",
    log:
        "<results>/logs/{dataset}/read_table.log",
    wildcard_constraints:
        dataset="|".join(OWN) or "(?!)",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=lambda w: config["tables"][w.dataset],
        content=lambda w: digest(config["tables"][w.dataset]["path"]),
        code=code("read_table", DATA_CODE, READERS),
    script:
        "../scripts/read_table.py"


rule split:
    """Hold out a quarter of the targets, and all rows of the other class."""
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
        mem_mb=table_memory,
    params:
        settings=setting("split_seed", "max_targets", stages=[DATA]),
        code=code("split", [*DATA_CODE, "ocgp/study/replication"]),
    script:
        "../scripts/split.py"


rule sample_outliers:
    """Draw the artificial outliers around a split's training targets."""
    input:
        split=f"{SPLIT}/split.npz",
    output:
        f"{SPLIT}/outliers.npy",
    log:
        f"{SPLIT_LOG}/sample_outliers.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", "n_outliers", stages=[DATA, OUTLIERS]),
        code=code("sample_outliers", [*DATA_CODE, "ocgp/study/replication"]),
    script:
        "../scripts/sample_outliers.py"
