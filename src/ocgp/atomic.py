"""Writing a file so that a failure leaves the older one whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a draft of the same name to write to. If the block succeeds, it becomes `path`.

    A symbolic link stays, and the file behind it is replaced. That file keeps its permissions.
    """
    path = Path(path)
    real = Path(os.path.realpath(path))
    try:
        if path.exists() and not path.is_file():  # A pipe or a device has nothing to keep whole.
            yield path
            return
        # A rename would get round the protection, and the superuser round `os.access`.
        if real.exists() and not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):
            raise PermissionError(errno.EACCES, "It is write-protected")
        with TemporaryDirectory(".partial", ".", real.parent) as folder:
            draft = Path(folder, path.name)
            yield draft
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
    except OSError as error:
        is_of_another_file = error.filename and ".partial" not in str(error.filename)
        if error.errno is None or is_of_another_file:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
