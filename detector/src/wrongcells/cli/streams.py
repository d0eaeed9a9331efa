"""Messages that may find nobody listening."""

import os
from typing import TextIO


def say(text: str, stream: TextIO, end: str = "\n") -> None:
    """Print a note or a summary. A closed pipe or terminal must not cost the work its output."""
    try:
        print(text, end=end, file=stream, flush=True)
    except OSError:
        silence(stream)


def silence(stream: TextIO) -> None:
    """Otherwise Python would fail again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
