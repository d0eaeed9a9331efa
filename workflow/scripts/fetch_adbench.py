from pathlib import Path

from ocgp.study.data.download import download
from ocgp.study.jobs.job import logged

with logged(snakemake):
    path = Path(snakemake.output[0])
    download(
        f"{snakemake.params.url.rstrip('/')}/{path.name}", snakemake.params.sha256, path.parent
    )
