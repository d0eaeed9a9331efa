"""The paper's three data sets, bundled or downloaded.

A table is a DataFrame of features whose last column is True for the target class.
"""

import hashlib
import io
import re
import tempfile
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd

from ocgp.errors import InputError
from ocgp.study.data.download import download


def canonical(raw: pd.DataFrame, target: list[int]) -> pd.DataFrame:
    """Sorted rows, so that the same data give the same splits wherever they came from."""
    table = raw.drop(columns="id", errors="ignore").astype(np.float64)
    table[table.columns[-1]] = table.iloc[:, -1].isin(target)
    table = table.sort_values(list(table.columns))
    table.attrs["file_order"] = table.index.tolist()
    return table.reset_index(drop=True)


def fetch(source: dict[str, Any], bundled: str, base_url: str | None) -> pd.DataFrame:
    """The bundled table or, given an address, the same table from UCI's file."""
    if base_url is None:
        return canonical(pd.read_csv(bundled), source["target"])
    faults = []
    for get in (from_archive, from_older_address):
        try:
            with tempfile.TemporaryDirectory() as folder:
                file = io.BytesIO(get(source, base_url.rstrip("/"), Path(folder)))
        except InputError as fault:
            faults.append(str(fault))
        else:
            raw = pd.read_csv(file, names=source["columns"], na_values="?")
            return canonical(raw, source["target"])
    way_out = "The same table comes with ocgp. To use it, set `source: bundled` in the config."
    raise InputError("\n".join([*faults, way_out]))


def from_archive(source: dict[str, Any], base_url: str, folder: Path) -> bytes:
    """Today's address, on the same site. The checksum is the file's: UCI may pack it anew."""
    site = re.sub("/(ml/machine-learning-databases|static/public)$", "", base_url)
    url = f"{site}/static/public/{source['archive']}"
    name = source["path"].rpartition("/")[2]
    try:
        with ZipFile(download(url, None, folder)) as archive:
            content = archive.read(name)
    except (BadZipFile, KeyError, zlib.error) as error:
        raise InputError(f"Could not take {name} from {url}: {error}") from None
    if hashlib.sha256(content).hexdigest() != source["sha256"]:
        raise InputError(f"{name} in {url} has another SHA256 than the known file.")
    return content


def from_older_address(source: dict[str, Any], base_url: str, folder: Path) -> bytes:
    return download(f"{base_url}/{source['path']}", source["sha256"], folder).read_bytes()
