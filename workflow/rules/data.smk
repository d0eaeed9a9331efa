# From the paper's data to its splits and their artificial outliers.

SOURCES = yaml.safe_load((ROOT / "data/sources.yaml").read_text())


rule fetch:
    """Take one of the paper's data sets from the bundled file, or from UCI."""
    input:
        **code("fetch"),
        bundled=ROOT / "data/{dataset}.csv",
    output:
        "<results>/{dataset}/table.parquet",
    log:
        "<results>/logs/{dataset}/fetch.log",
    wildcard_constraints:
        dataset="|".join(SOURCES),
    localrule: True  # A cluster's nodes may have no network.
    conda:
        ENVIRONMENT
    params:
        settings=setting(
            source=lambda w: SOURCES[w.dataset],
            url=config["uci_url"] if config["source"] == "uci" else None,
            content=lambda w: digest(ROOT / f"data/{w.dataset}.csv"),
        ),
        software=software(),
    script:
        "../scripts/fetch.py"


rule copy_figures:
    """Put the figures that the paper printed beside ours."""
    input:
        **code("copy_figures"),
        paper=ROOT / "data/paper.csv",
    output:
        "<results>/{folder}tables/paper.csv",
    log:
        "<results>/logs/pages/{folder}copy_figures.log",
    wildcard_constraints:
        folder="|".join([*READINGS, "multiverse/"]),
    conda:
        ENVIRONMENT
    params:
        content=digest(ROOT / "data/paper.csv"),
    script:
        "../scripts/copy_figures.py"


rule split:
    """Hold out a quarter of the targets, and all rows of the other class."""
    input:
        **code("split"),
        table="<results>/{dataset}/table.parquet",
    output:
        split="<results>/{under}{dataset}/split-{split}/split.npz",
        encoding="<results>/{under}{dataset}/split-{split}/encoding.json",
    log:
        "<results>/logs/{under}{dataset}/split-{split}/split.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=table_memory,
    params:
        settings=setting("split_seed", "max_targets", stages=[DATA]),
        software=software(),
    script:
        "../scripts/split.py"


rule sample_outliers:
    """Draw the artificial outliers around a split's training targets."""
    input:
        **code("sample_outliers"),
        split="<results>/{under}{dataset}/split-{split}/split.npz",
    output:
        "<results>/{under}{dataset}/split-{split}/outliers.npy",
    log:
        "<results>/logs/{under}{dataset}/split-{split}/sample_outliers.log",
    conda:
        ENVIRONMENT
    params:
        settings=setting("split_seed", "n_outliers", stages=[DATA, OUTLIERS]),
        software=software(),
    script:
        "../scripts/sample_outliers.py"
