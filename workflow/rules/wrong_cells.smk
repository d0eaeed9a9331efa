CELL_TABLES = list(
    dict.fromkeys(config["wrong_cells"]["tables"] + config["wrong_cells"]["further_tables"])
)


rule find_wrong_cells:
    input:
        COMPILED_DETECTOR,
    output:
        runs="<results>/wrong_cells/sets/{package}/{name}/runs.csv",
        reasons="<results>/wrong_cells/sets/{package}/{name}/reasons.csv",
    log:
        "<results>/logs/wrong_cells/find-{package}-{name}.log",
    conda:
        ENVIRONMENT
    params:
        code=code("find_wrong_cells"),
        table="{package}/{name}",
        seeds=config["wrong_cells"]["seeds"],
    script:
        "../scripts/find_wrong_cells.py"


use rule concatenate as collect_wrong_cells with:
    input:
        parts=expand("<results>/wrong_cells/sets/{table}/{{kind}}.csv", table=CELL_TABLES),
    output:
        "<results>/wrong_cells/tables/{kind}.csv",
    log:
        "<results>/logs/wrong_cells/collect-{kind}.log",
    wildcard_constraints:
        kind="runs|reasons",
