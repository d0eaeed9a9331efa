"""Checksummed downloads."""

import time
from pathlib import Path

from ocgp.errors import InputError

PAUSES = (1, 4, 15)  # seconds before each further attempt


def may_pass(error: Exception) -> bool:
    """Whether the fault is the connection's or a busy server's, and not the request's."""
    status = getattr(getattr(error, "response", None), "status_code", 500)
    return status >= 500 or status in (408, 429)


def download(url: str, sha256: str | None, folder: Path) -> Path:
    """Fetch a file into `folder`. It appears only if it is whole and has the checksum given."""
    import pooch  # Slow to import, and most runs download nothing.

    name, pauses = url.rpartition("/")[2], list(PAUSES)
    while True:
        try:
            return Path(pooch.retrieve(url, sha256 and f"sha256:{sha256}", name, folder))
        except (OSError, ValueError) as error:
            # A ValueError is a whole file with another checksum, or a malformed address.
            if not pauses or isinstance(error, ValueError) or not may_pass(error):
                raise InputError(f"Could not download {name} from {url}: {error}") from None
        time.sleep(pauses.pop(0))
