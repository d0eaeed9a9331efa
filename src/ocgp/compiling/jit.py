"""How kernels are compiled and cached."""

import contextlib
import hashlib
import signal
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from ocgp.compiling.cache import Cache

Function = TypeVar("Function", bound=Callable[..., Any])

# No general fastmath: it would compile the NaN guards away. Without numba's runtime (`_nrt`) a
# kernel counts no references, and one that allocates fails to compile.
OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
SHARED = Path(__file__).parent


@cache
def digest(folder: Path) -> str:
    """A hash of the sources that a folder's kernels can call: its own and this one's."""
    sources = sorted({*folder.rglob("*.py"), *SHARED.rglob("*.py")})
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Compile a function wherever other kernels call it. Called from Python it stays Python."""
    return register_jitable(**OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A small kernel in a hot loop, where passing tuples of arrays would cost too much."""
    return register_jitable(**OPTIONS, forceinline=True)(function)


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep it on disk with all that it calls."""
    # numba notices edits to the function's own file only, but names the cache after the function.
    function.__qualname__ += f"_{digest(Path(function.__code__.co_filename).parent)}"
    compiled: Any = numba.njit(**OPTIONS)(function)
    if not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        with contextlib.suppress(RuntimeError):  # No writable folder: compile in each process.
            compiled._cache = Cache(function)
    return compiled


def uninterrupted(compiled: Any, *arguments: Any) -> Any:
    """Call an entry, and answer Ctrl-C after it: numba crashes on one as it unpacks a generator."""
    handler = signal.getsignal(signal.SIGINT)
    is_ready = getattr(compiled, "overloads", None)  # Compiling is long, and safe to stop.
    if not (
        is_ready and callable(handler) and threading.current_thread() is threading.main_thread()
    ):
        return compiled(*arguments)
    caught = []
    signal.signal(signal.SIGINT, lambda *_: caught.append(True))
    try:
        return compiled(*arguments)
    finally:
        signal.signal(signal.SIGINT, handler)
        if caught:
            signal.raise_signal(signal.SIGINT)
