from pathlib import Path

from ocgp.study.report.render import execute, to_html, to_markdown

from ocgp.study.job import logged

with logged(snakemake.log[0]):
    folder = Path(snakemake.input.config).parent
    notebook = execute(snakemake.input.notebook, folder, snakemake.wildcards.page)
    Path(snakemake.output.html).write_text(
        to_html(notebook, snakemake.input.template, folder), "utf-8"
    )
    Path(snakemake.output.markdown).write_text(to_markdown(notebook), "utf-8")
