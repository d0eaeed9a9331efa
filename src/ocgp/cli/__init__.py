"""The `ocgp` command. Each command has a module of its name, imported only when it runs."""

import os
import sys
from importlib import import_module

from ocgp.cli.arguments import as_typed, in_flags, parse
from ocgp.errors import SPELLING, InputError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: list[str] | None = None) -> None:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    spelling = SPELLING.set(as_typed)
    try:
        status = import_module(f"ocgp.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `ocgp rules model.json | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = PIPE_CLOSED
    except (InputError, OSError) as error:
        place = getattr(error, "filename", None)
        message = f"{place}: {error.strerror}." if place else in_flags(str(error))  # type: ignore[union-attr]
        print(f"ocgp {arguments.command}: {message}", file=sys.stderr)
        status = BAD_INPUT
    except KeyboardInterrupt:
        status = INTERRUPTED
    finally:
        SPELLING.reset(spelling)
    sys.exit(status)
