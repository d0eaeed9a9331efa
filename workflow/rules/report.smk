
rule save_record:
    input:
        STAMP,
        paper=ROOT / "data/paper.csv",
    output:
        config="<results>/config.yaml",
        versions="<results>/versions.txt",
        commit="<results>/commit.txt",
        paper="<results>/tables/paper.csv",
    log:
        "<results>/logs/pages/save_record.log",
    conda:
        ENVIRONMENT
    params:
        code=code("save_record"),
        config=config,
        content=digest(ROOT / "data/paper.csv"),
        versions=versions(),
        commit=commit(ROOT),
    script:
        "../scripts/save_record.py"


rule draw_figures:
    input:
        results=["<results>/config.yaml", *study_tables("report")],
        notebook=NOTEBOOKS / "figures.ipynb",
    output:
        directory("<results>/figures/report"),
        notebook="<results>/figures.ipynb",
    log:
        "<results>/logs/pages/draw_figures-report.log",
    conda:
        ENVIRONMENT
    params:
        code=page_code("draw_figures", "figures"),
        page="report",
        multiverse=multiverse_state,
    script:
        "../scripts/draw_figures.py"


rule render_report:
    input:
        "<results>/figures/report",
        results=study_results("report"),
        notebook=NOTEBOOKS / "report.ipynb",
        frame=FRAME,
    output:
        html="<results>/report.html",
        markdown="<results>/report.md",
        notebook="<results>/report.ipynb",
    log:
        "<results>/logs/pages/render_report-report.log",
    conda:
        ENVIRONMENT
    params:
        code=page_code("render_report", "report", "templates/**/*"),
        multiverse=multiverse_state,
    script:
        "../scripts/render_report.py"


use rule render_report as render_supplement with:
    input:
        "<results>/figures/report",
        results=study_results("report"),
        notebook=NOTEBOOKS / "supplement.ipynb",
        frame=FRAME,
    output:
        html="<results>/supplement.html",
        markdown="<results>/supplement.md",
        notebook="<results>/supplement.ipynb",
    log:
        "<results>/logs/pages/render_report-supplement.log",
    params:
        code=page_code("render_report", "supplement", "templates/**/*"),
        multiverse=multiverse_state,


rule publish_report:
    input:
        markdown="<results>/report.md",
        figures="<results>/figures/report",
        tables=published_tables(),
    output:
        directory("docs/report"),
    log:
        "<results>/logs/pages/docs.log",
    conda:
        ENVIRONMENT
    params:
        code=code("docs"),
    script:
        "../scripts/docs.py"


use rule publish_report as publish_supplement with:
    input:
        markdown="<results>/supplement.md",
        figures="<results>/figures/report",
        tables=[],
    output:
        directory("docs/supplement"),
    log:
        "<results>/logs/pages/docs-supplement.log",


use rule draw_figures as draw_replication with:
    input:
        results=["<results>/config.yaml", *study_tables("replication")],
        notebook=NOTEBOOKS / "figures.ipynb",
    output:
        directory("<results>/figures/replication"),
        notebook="<results>/replication-figures.ipynb",
    log:
        "<results>/logs/pages/draw_figures-replication.log",
    params:
        code=page_code("draw_figures", "figures"),
        page="replication",
        multiverse=None,


use rule render_report as render_replication with:
    input:
        "<results>/figures/replication",
        results=study_results("replication"),
        notebook=NOTEBOOKS / "report.ipynb",
        frame=FRAME,
    output:
        html="<results>/replication.html",
        markdown="<results>/replication.md",
        notebook="<results>/replication.ipynb",
    log:
        "<results>/logs/pages/render_report-replication.log",
    params:
        code=page_code("render_report", "report", "templates/**/*"),
        multiverse=None,


# It waits for the tables, so that the record of a stopped run does not vouch for older ones.
use rule save_record as save_page_record with:
    input:
        lambda w: [path for path in page_tables(w) if Path(path).stem != "paper"],
        STAMP,
        paper=ROOT / "data/paper.csv",
    output:
        config="<results>/{page}/config.yaml",
        versions="<results>/{page}/versions.txt",
        commit="<results>/{page}/commit.txt",
        paper="<results>/{page}/tables/paper.csv",
    log:
        "<results>/logs/{page}/save_record.log",


use rule render_report as render_page with:
    input:
        results=lambda w: [f"<results>/{w.page}/{name}" for name in ("config.yaml", "commit.txt")]
        + page_tables(w),
        notebook=NOTEBOOKS / "{page}.ipynb",
        frame=FRAME,
    output:
        html="<results>/{page}/report.html",
        markdown="<results>/{page}/report.md",
        notebook="<results>/{page}/report.ipynb",
        figures=directory("<results>/{page}/figures/report"),
    log:
        "<results>/logs/{page}/render.log",
    params:
        code=page_code("render_report", "{page}", "templates/**/*"),
        multiverse=None,


use rule publish_report as publish_page with:
    input:
        markdown="<results>/{page}/report.md",
        tables=page_tables,
    output:
        directory("docs/{page}"),
    log:
        "<results>/logs/{page}/docs.log",
