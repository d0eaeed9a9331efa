# Each page is a notebook, executed on its tables.


wildcard_constraints:
    folder="|".join([*READINGS, *(f"{name}/" for name in [*OWN, *contents.FURTHER_PAGES])]),
    page="report|supplement|replication",


rule save_record:
    """Write down the config, the software and the commit of a run."""
    input:
        **code("save_record"),
        tables=recorded_tables,
    output:
        config="<results>/{folder}config.yaml",
        versions="<results>/{folder}versions.txt",
        commit="<results>/{folder}commit.txt",
    log:
        "<results>/logs/pages/{folder}save_record.log",
    conda:
        ENVIRONMENT
    params:
        record=setting(config=page_config, commit=commit(ROOT)),
        software=versions(),
    script:
        "../scripts/save_record.py"


rule add_up_times:
    """Add up the jobs' times, rule by rule."""
    input:
        **code("add_up_times"),
        tables=study_tables(),
    output:
        **tables("timings"),
    log:
        "<results>/logs/pages/add_up_times.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=setting(folders=[*PROBLEMS, "planted", SECOND]),
    script:
        "../scripts/add_up_times.py"


rule list_checksums:
    """List the checksums of a whole run's tables, and of its config."""
    input:
        **code("list_checksums"),
        files=listed_files,
    output:
        "<results>/{folder}checksums.txt",
    log:
        "<results>/logs/pages/{folder}list_checksums.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/list_checksums.py"


rule render:
    """Execute a page's notebook, and write the page as HTML and as Markdown."""
    input:
        unpack(page_inputs),
        **code("render"),
        frame=ROOT / "notebooks/templates/page.html.j2",
        style=ROOT / "notebooks/templates/page.css",
    output:
        html="<results>/{folder}{page}.html",
        markdown="<results>/{folder}{page}.md",
        notebook="<results>/{folder}{page}.ipynb",
        figures=report(
            directory("<results>/{folder}figures/{page}"),
            patterns=["{name,[^/]+}.png"],
            category="Figures",
        ),
    log:
        "<results>/logs/pages/{folder}render-{page}.log",
    conda:
        ENVIRONMENT
    params:
        # These are no inputs, or Snakemake would run both studies again to renew them.
        published=digest(ROOT / "docs/multiverse/tables", ROOT / "docs/adbench/tables"),
        software=page_software(),
    script:
        "../scripts/render.py"


rule publish:
    """Copy a page to docs/, with its figures and tables."""
    input:
        **code("publish"),
        markdown=markdown_of,
        tables=lambda w: tables_of(w.name),
    output:
        directory("docs/{name}"),
    log:
        "<results>/logs/pages/publish-{name}.log",
    wildcard_constraints:
        name="|".join(["report", "supplement", *contents.FURTHER_PAGES]),
    conda:
        ENVIRONMENT
    script:
        "../scripts/publish.py"
