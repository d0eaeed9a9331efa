"""Execute a notebook among its results. The HTML folds its code away; the Markdown has none."""

from pathlib import Path

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.pages import keep, to_html, to_markdown

with logged(snakemake):
    files, html = snakemake.input, Path(snakemake.output.html)
    Path(snakemake.output.figures).mkdir(parents=True, exist_ok=True)
    notebook = keep(files.notebook, snakemake.output.notebook, html.stem, files.results)
    Path(snakemake.output.markdown).write_text(to_markdown(notebook), "utf-8")
    page = to_html(to_markdown(notebook, with_code=True), Path(files.frame), html.parent)
    html.write_text(page, "utf-8")
