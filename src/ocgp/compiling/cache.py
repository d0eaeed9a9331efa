"""Compiled kernels on disk. A fault of the cache costs a compilation, and never a result.

numba numbers its files through an index, so two processes that compile for different processors
or types at once can swap their code. Here a file is named after all that it was compiled for.
"""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from ocgp.atomic import replacing


class Files:
    """A file for each key, which holds numba's data behind its checksum."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder = folder
        self.name = name

    def path(self, key: Any) -> Path:
        digest = hashlib.sha256(repr((key, numba.__version__)).encode()).hexdigest()
        return Path(self.folder, f"{self.name}.{digest[:16]}.nbc")

    def save(self, key: Any, data: Any) -> None:
        content = dumps(data)
        with replacing(self.path(key)) as draft:
            draft.write_bytes(hashlib.sha256(content).digest() + content)

    def load(self, key: Any) -> Any:
        stored = self.path(key).read_bytes()
        checksum = stored[:32]
        content = stored[32:]
        if hashlib.sha256(content).digest() != checksum:
            return None
        return pickle.loads(content)


class Cache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = Files(self.cache_path, self._impl.filename_base)  # type: ignore[assignment]

    def load_overload(self, *arguments: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(*arguments)

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):  # such as a full quota
            super().save_overload(*arguments)
