"""Checksummed downloads. The rules that call this say how often to try."""

from pathlib import Path

from ocgp.errors import InputError


def download(url: str, sha256: str | None, folder: Path) -> Path:
    """Fetch a file into `folder`. It appears only if it is whole and has the checksum given."""
    import pooch  # Slow to import, and most runs download nothing.

    name = url.rpartition("/")[2]
    try:
        return Path(pooch.retrieve(url, sha256 and f"sha256:{sha256}", name, folder))
    except (OSError, ValueError) as error:
        raise InputError(f"Could not download {name} from {url}: {error}") from None
