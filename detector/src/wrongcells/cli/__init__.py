"""The detector's commands. Each has a module of its name, imported only when it runs."""

import ctypes
import gc
import os
import sys
import traceback
from argparse import Namespace
from importlib import import_module
from types import ModuleType
from typing import Any

from ocgp.errors import SPELLING, InputError
from wrongcells.cli.arguments import as_typed, parse
from wrongcells.cli.streams import say, silence

FAILED, INTERRUPTED, PIPE_CLOSED = 2, 130, 141  # 1 means that a row was flagged.


def main(argv: list[str] | None = None) -> None:
    sys.stdout, sys.stderr = (s or open(os.devnull, "w") for s in (sys.stdout, sys.stderr))  # noqa: SIM115
    arguments = parse(sys.argv[1:] if argv is None else argv)
    is_guarded = argv is None
    if is_guarded:
        end_with(FAILED)
    status = run(arguments)
    if is_guarded:
        end_with(status)
    sys.exit(status)


def end_with(status: int) -> None:
    """Whatever status C's `exit` is given. OpenBLAS gives it 1 when the memory runs out."""
    if os.name == "posix":
        libc = ctypes.CDLL(None)
        libc["__cxa_atexit"](libc["_exit"], ctypes.c_void_p(status), None)  # The last runs first.


def run(arguments: Namespace) -> Any:
    spelling = SPELLING.set(as_typed)
    try:
        status = command(arguments.command).run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `ocgp rules model.json | head`
        silence(sys.stdout)
        status = PIPE_CLOSED
    except KeyboardInterrupt:
        status = INTERRUPTED
    except SystemExit as ending:  # on a signal
        status = ending.code
    except BaseException as error:  # A panic in a Rust library is no Exception.
        say("", sys.stdout, end="")
        say(f"ocgp {arguments.command}: {message(error)}", sys.stderr)
        status = FAILED
    finally:
        SPELLING.reset(spelling)
    return status


def command(name: str) -> ModuleType:
    """The libraries' objects stay to the end, so the garbage collector need not look at them."""
    gc.disable()
    try:
        return import_module(f"wrongcells.cli.{name}")
    finally:
        gc.freeze()
        gc.enable()


def message(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, InputError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "the memory ran out. Take a sample of the rows, or --drop columns."
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"an unexpected failure in {place.filename}, line {place.lineno}: {error!r}"
