"""Notes and progress on standard error."""

import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from wrongcells.cli.streams import say

TICK = 0.5  # seconds
ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def printable(text: object) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+", " ", str(text))


class Console:
    """A line that says what is going on, if standard error is a terminal."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.stage, self.compiling = "Reading", 0
        self.line = tqdm(desc=self.stage, bar_format="{elapsed} {desc}", leave=False, disable=None)

    def note(self, *notes: str) -> None:
        for note in notes:
            if note not in self.notes:
                self.notes.append(note)
                with self.line.external_write_mode(sys.stderr):
                    say(f"Note: {printable(note)}", sys.stderr)

    @contextmanager
    def hearing_of_compiling(self) -> Iterator[None]:
        from numba.core import event  # Strict rules do without it, and start sooner.

        console = self

        class Listener(event.Listener):
            def on_start(self, _: event.Event) -> None:
                console.compiling += 1

            def on_end(self, _: event.Event) -> None:
                console.compiling -= 1

        with event.install_listener("numba:compile", Listener()):
            yield

    def show(self) -> None:
        first = " (compiling first, which only the first run does)" * (self.compiling > 0)
        self.line.set_description_str(self.stage + first)


@contextmanager
def working() -> Iterator[Console]:
    """Show progress, and turn warnings into notes. Being terminated cleans up as Ctrl-C does."""
    console, done = Console(), threading.Event()

    def tick() -> None:
        while not done.wait(TICK):
            console.show()

    def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
        console.note(str(message))

    def end(number: int, _: object) -> None:
        for ending in heeded:  # A closing terminal sends a second, which would stop the cleaning.
            signal.signal(ending, signal.SIG_IGN)
        sys.exit(128 + number)

    if hasattr(sys.stdout, "reconfigure"):  # A Windows pipe cannot take every character.
        sys.stdout.reconfigure(errors="backslashreplace")
    heeded = [n for n in ENDINGS if signal.getsignal(n) != signal.SIG_IGN]  # not under nohup
    before = {number: signal.signal(number, end) for number in heeded}
    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = show_warning
            yield console
    finally:
        done.set()
        ticker.join()
        console.line.close()
        for number, handler in before.items():
            signal.signal(number, handler)
