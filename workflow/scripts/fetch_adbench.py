from pathlib import Path

from ocgp.study.download import download
from ocgp.study.job import logged

with logged(snakemake.log[0]):
    path = Path(snakemake.output[0])
    download(
        f"{snakemake.params.url.rstrip('/')}/{path.name}", snakemake.params.sha256, path.parent
    )
