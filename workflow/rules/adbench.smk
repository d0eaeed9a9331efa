CHECKSUMS = yaml.safe_load((ROOT / "data/adbench.yaml").read_text())
ADBENCH_SETS = list(CHECKSUMS) if config["adbench"]["sets"] == "all" else config["adbench"]["sets"]
ADBENCH_DIR = config["adbench_dir"] or "<results>/adbench/data"


rule fetch_adbench:
    input:
        code("fetch_adbench"),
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
    input:
        code("score_adbench"),
        COMPILED,
        COMPILED_DETECTOR,
        data=f"{ADBENCH_DIR}/{{name}}.npz",
    output:
        "<results>/adbench/sets/{name}.csv",
    log:
        "<results>/logs/adbench/score-{name}.log",
    conda:
        ENVIRONMENT
    params:
        seeds=config["adbench"]["seeds"],
        gp=config["gp"],
    script:
        "../scripts/score_adbench.py"


use rule concatenate as collect_adbench with:
    input:
        code("concatenate"),
        parts=expand("<results>/adbench/sets/{name}.csv", name=ADBENCH_SETS),
    output:
        "<results>/adbench/tables/adbench.csv",
    log:
        "<results>/logs/adbench/collect.log",


use rule save_record as save_adbench_record with:
    output:
        config="<results>/adbench/config.yaml",
        versions="<results>/adbench/versions.txt",
        paper="<results>/adbench/tables/paper.csv",
    log:
        "<results>/logs/adbench/save_record.log",


use rule render_report as render_adbench with:
    input:
        REPORT_CODE,
        "<results>/adbench/tables/adbench.csv",
        config="<results>/adbench/config.yaml",
        notebook=ROOT / "notebooks/adbench.ipynb",
        template=ROOT / "notebooks/page.html.j2",
    output:
        html="<results>/adbench/report.html",
        markdown="<results>/adbench/report.md",
        figures=directory("<results>/adbench/figures/report"),
    log:
        "<results>/logs/adbench/render.log",


use rule docs as adbench_docs with:
    input:
        code("docs"),
        markdown="<results>/adbench/report.md",
    output:
        directory("docs/adbench"),
    log:
        "<results>/logs/adbench/docs.log",
