"""The error that users can mend themselves, and how messages name the option that mends it."""

from collections.abc import Callable
from contextvars import ContextVar


class InputError(ValueError):
    """A fault in a user's config or data. Its message is all that the user needs to see."""


def as_in_a_config(name: str, value: str) -> str:
    return f"`{name}: {value}`" if value else f"`{name}`"


# The commands set this to their flags.
SPELLING: ContextVar[Callable[[str, str], str]] = ContextVar("spelling", default=as_in_a_config)


def option(name: str, value: object = "") -> str:
    """An option or a method, for a message, as this user would type it."""
    return SPELLING.get()(name, str(value))
