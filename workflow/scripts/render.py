"""Execute a notebook among its results. The HTML folds its code away; the Markdown has none."""

from pathlib import Path

import nbformat

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.pages import execute, to_html, to_markdown

with logged(snakemake):
    html = Path(snakemake.output.html)
    frame = Path(snakemake.input.frame)
    Path(snakemake.output.figures).mkdir(parents=True, exist_ok=True)
    notebook = execute(
        snakemake.input.notebook,
        html.absolute().parent,
        NOTEBOOKS=str(frame.absolute().parents[1]),
        RESULTS=".",
        PAGE=html.stem,
    )
    nbformat.write(notebook, snakemake.output.notebook)  # This copy runs again in its folder.
    Path(snakemake.output.markdown).write_text(to_markdown(notebook), "utf-8")
    html.write_text(to_html(to_markdown(notebook, with_code=True), frame, html.parent), "utf-8")
