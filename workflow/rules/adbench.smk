# The study's test of breadth.

ADBENCH = yaml.safe_load((ROOT / "data/adbench.yaml").read_text())
CHECKSUMS = ADBENCH["design"] | ADBENCH["confirmation"]
ADBENCH_SETS = list(CHECKSUMS) if config["adbench"]["sets"] == "all" else config["adbench"]["sets"]
ADBENCH_DIR = config["adbench_dir"] or "<results>/adbench/data"


rule fetch_adbench:
    """Download one of ADBench's sets, and check its SHA-256."""
    input:
        **code("fetch_adbench"),
    output:
        "<results>/adbench/data/{name}.npz",
    log:
        "<results>/logs/adbench/fetch-{name}.log",
    wildcard_constraints:
        name="|".join(CHECKSUMS),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        url=config["adbench"]["url"],
        sha256=lambda w: CHECKSUMS[w.name],
    script:
        "../scripts/fetch_adbench.py"


rule score_adbench:
    """Train and test each method on one of ADBench's sets."""
    input:
        **code("score_adbench"),
        engine="<results>/engine.compiled",
        data=f"{ADBENCH_DIR}/{{name}}.npz",
    output:
        runs="<results>/adbench/sets/{name}.csv",
    log:
        "<results>/logs/adbench/score-{name}.log",
    conda:
        ENVIRONMENT
    params:
        content=lambda w: digest(f"{ADBENCH_DIR}/{w.name}.npz") if config["adbench_dir"] else None,
        settings={"seeds": config["adbench"]["seeds"], "gp": config["gp"]},
        software=software_of_the_detector(),
    script:
        "../scripts/score_adbench.py"


rule summarise_adbench:
    """Compare the methods over the sets, with those kept for confirmation apart."""
    input:
        **code("summarise_adbench"),
        parts=expand("<results>/adbench/sets/{name}.csv", name=ADBENCH_SETS),
    output:
        **tables("adbench", "adbench_summary", under="adbench/"),
    log:
        "<results>/logs/adbench/summarise.log",
    conda:
        ENVIRONMENT
    params:
        settings={
            "groups": {
                name: group for group in ("design", "confirmation") for name in ADBENCH[group]
            },
            "related": ADBENCH["related"],
        },
        software=software(),
    script:
        "../scripts/summarise_adbench.py"
