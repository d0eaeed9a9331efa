"""Checksummed downloads, which outlast a server's passing faults."""

from pathlib import Path
from time import sleep

from ocgp.errors import InputError

WAITS = (2, 6, 18)  # seconds before each further try
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


def download(url: str, sha256: str | None, folder: Path) -> Path:
    """Fetch a file into `folder`. It appears only if it is whole and has the checksum given."""
    import pooch  # Slow to import, and most runs download nothing.

    name = url.rpartition("/")[2]
    waits = list(WAITS)
    while True:
        try:
            return Path(pooch.retrieve(url, sha256 and f"sha256:{sha256}", name, folder))
        except (OSError, ValueError) as error:
            if not waits or not may_pass(error):
                raise InputError(f"Could not download {name} from {url}: {error}") from None
            pooch.get_logger().warning("%s. Trying again in %d seconds.", error, waits[0])
        sleep(waits.pop(0))


def may_pass(error: Exception) -> bool:
    """A busy server or a broken connection may. A missing file or a wrong checksum will not."""
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError):
        return error.response is not None and error.response.status_code in PASSING_STATUSES
    if isinstance(error, exceptions.SSLError):  # a kind of ConnectionError
        return False
    return isinstance(
        error, (exceptions.ConnectionError, exceptions.Timeout, exceptions.ChunkedEncodingError)
    )
