# Each page is a notebook, executed on its tables.


wildcard_constraints:
    folder="|".join([*(f"{name}/" for name in PAGES), *READINGS]),
    page="report|supplement|replication",


rule save_record:
    """Write down the config, the software and the commit of a run."""
    input:
        STAMP,
        # It waits for a page's tables, so that a stopped run's record vouches for no older ones.
        lambda w: [p for p in PUBLISHED[w.folder[:-1]] if "paper" not in p] if w.folder else [],
        paper=ROOT / "data/paper.csv",
    output:
        config="<results>/{folder}config.yaml",
        versions="<results>/{folder}versions.txt",
        commit="<results>/{folder}commit.txt",
        paper="<results>/{folder}tables/paper.csv",
    log:
        "<results>/logs/pages/{folder}save_record.log",
    conda:
        ENVIRONMENT
    params:
        record={"config": config, "versions": versions(), "commit": commit(ROOT)},
        content=digest(ROOT / "data/paper.csv"),
        code=code("save_record"),
    script:
        "../scripts/save_record.py"


rule add_up_times:
    """Add up the jobs' times, rule by rule."""
    input:
        STUDY_TABLES[1:],
    output:
        **tables("timings"),
    log:
        "<results>/logs/pages/add_up_times.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code("add_up_times"),
    script:
        "../scripts/add_up_times.py"


rule render:
    """Execute a page's notebook, and write the page as HTML and as Markdown."""
    input:
        results=results_of,
        notebook=notebook_of,
        frame=NOTEBOOKS / "templates/page.html.j2",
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
        # The published multiverse is no input, or Snakemake would run it again to renew it.
        content=lambda w: digest(notebook_of(w), ROOT / "docs/multiverse/tables"),
        code=code("render", PAGE_CODE, DRAWING),
    script:
        "../scripts/render.py"


rule publish:
    """Copy a page to docs/, with its figures and tables."""
    input:
        markdown=lambda w: (
            f"<results>/{w.name}/report.md" if w.name in PAGES else f"<results>/{w.name}.md"
        ),
        tables=lambda w: PUBLISHED[w.name],
    output:
        directory("docs/{name}"),
    log:
        "<results>/logs/pages/publish-{name}.log",
    wildcard_constraints:
        name="|".join(["report", "supplement", *PAGES]),
    conda:
        ENVIRONMENT
    params:
        code=code("publish"),
    script:
        "../scripts/publish.py"
