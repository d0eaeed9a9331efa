CELL_TABLES = list(
    dict.fromkeys(config["wrong_cells"]["tables"] + config["wrong_cells"]["further_tables"])
)


rule find_wrong_cells:
    input:
        STAMP,
    output:
        runs="<results>/wrong_cells/sets/{package}/{name}/runs.csv",
        reasons="<results>/wrong_cells/sets/{package}/{name}/reasons.csv",
    log:
        "<results>/logs/wrong_cells/find-{package}-{name}.log",
    conda:
        ENVIRONMENT
    params:
        code=code("detector/find_wrong_cells", BENCHMARK_CODE),
        table="{package}/{name}",
        seeds=config["wrong_cells"]["seeds"],
    script:
        "../scripts/detector/find_wrong_cells.py"


rule check_real_table:
    input:
        STAMP,
    output:
        "<results>/wrong_cells/sets/{package}/{name}/real.csv",
    log:
        "<results>/logs/wrong_cells/check-{package}-{name}.log",
    conda:
        ENVIRONMENT
    params:
        code=code("detector/check_real_table", BENCHMARK_CODE),
        table="{package}/{name}",
    script:
        "../scripts/detector/check_real_table.py"


rule check_made_up_tables:
    input:
        STAMP,
    output:
        "<results>/wrong_cells/tables/made_up.csv",
    log:
        "<results>/logs/wrong_cells/check_made_up_tables.log",
    conda:
        ENVIRONMENT
    params:
        code=code("detector/check_made_up_tables", BENCHMARK_CODE),
        sizes=config["wrong_cells"]["made_up_rows"],
    script:
        "../scripts/detector/check_made_up_tables.py"


use rule concatenate as collect_wrong_cells with:
    input:
        parts=expand("<results>/wrong_cells/sets/{table}/{{kind}}.csv", table=CELL_TABLES),
    output:
        "<results>/wrong_cells/tables/{kind}.csv",
    log:
        "<results>/logs/wrong_cells/collect-{kind}.log",
    wildcard_constraints:
        kind="runs|reasons|real",
