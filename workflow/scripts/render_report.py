from pathlib import Path

from ocgp.study.jobs.job import logged
from ocgp.study.jobs.pages import keep, to_html, to_markdown

with logged(snakemake):
    files, html = snakemake.input, Path(snakemake.output.html)
    text = to_markdown(keep(files.notebook, snakemake.output.notebook, html.stem, files.results))
    Path(snakemake.output.markdown).write_text(text, "utf-8")
    html.write_text(to_html(text, Path(files.frame), html.parent), "utf-8")
