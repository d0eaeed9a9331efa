from pathlib import Path

from ocgp.errors import InputError
from ocgp.study.data.download import download
from ocgp.study.jobs.job import logged

WAY_OUT = "If you have ADBench's files, name their folder: --config adbench_dir=DIR"

with logged(snakemake):
    path = Path(snakemake.output[0])
    url = f"{snakemake.params.url.rstrip('/')}/{path.name}"
    try:
        download(url, snakemake.params.sha256, path.parent)
    except InputError as error:
        raise InputError(f"{error}\n{WAY_OUT}") from None
