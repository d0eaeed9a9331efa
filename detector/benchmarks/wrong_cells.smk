CELL_TABLES = list(
    dict.fromkeys(config["wrong_cells"]["tables"] + config["wrong_cells"]["further_tables"])
)


rule find_wrong_cells:
    """Swap cells of one real table, and let the detector and its rivals find them."""
    input:
        STAMP,
    output:
        runs="<results>/wrong_cells/sets/{table}/runs.csv",
        reasons="<results>/wrong_cells/sets/{table}/reasons.csv",
    log:
        "<results>/logs/wrong_cells/{table}/find.log",
    conda:
        ENVIRONMENT
    params:
        code=code("detector/swapped_cells", BENCHMARK_CODE, BENCHMARK_PACKAGES),
        settings=lambda w: {
            "seeds": config["wrong_cells"]["seeds"],
            "is_main": w.table in config["wrong_cells"]["tables"],
        },
    script:
        "../scripts/detector/swapped_cells.py"


rule check_real_table:
    """Count the rows of one real table that the strict rules accuse."""
    input:
        STAMP,
    output:
        "<results>/wrong_cells/sets/{table}/real.csv",
    log:
        "<results>/logs/wrong_cells/{table}/check.log",
    conda:
        ENVIRONMENT
    params:
        code=code("detector/check_real_table", BENCHMARK_CODE, BENCHMARK_PACKAGES),
    script:
        "../scripts/detector/check_real_table.py"


rule check_made_up_tables:
    """Try the strict rules on made-up tables with known mistakes."""
    input:
        STAMP,
    output:
        "<results>/wrong_cells/tables/made_up.csv",
    log:
        "<results>/logs/wrong_cells/check_made_up_tables.log",
    conda:
        ENVIRONMENT
    params:
        code=code("detector/check_made_up_tables", BENCHMARK_CODE, BENCHMARK_PACKAGES),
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
