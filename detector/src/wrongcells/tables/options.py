"""What a user can say about a file: the options of `read_table`, and of a table in the config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from ocgp.cells.text import key, listing, quoted
from ocgp.errors import InputError, option


@dataclass
class Options:
    sep: str | None = None
    decimal: str = ""  # a point, unless that is the mark for thousands
    thousands: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    names: Sequence[object] = ()
    sheet: str | None = None
    na_values: Sequence[object] = ()
    drop: Sequence[object] = ()
    categorical: Sequence[object] = ()

    def __post_init__(self) -> None:
        for name in ("names", "na_values", "drop", "categorical"):
            given = getattr(self, name)
            given = [given] if isinstance(given, str | int | float) else given
            setattr(self, name, [] if given is None else list(given))
        self.decimal = self.decimal or ("," if self.thousands == "." else ".")
        if self.decimal not in (".", ","):
            raise InputError(
                f"{option('decimal')} must be a point or a comma, not {quoted(self.decimal)}."
            )
        for name in ("sep", "thousands"):
            mark = getattr(self, name)
            if mark is not None and (len(str(mark)) != 1 or str(mark) in '"\r\n0123456789'):
                raise InputError(f"{option(name)} must be one mark, not {quoted(mark)}.")
        if self.thousands == self.decimal:
            raise InputError(f"{option('decimal')} and {option('thousands')} must differ.")
        line = self.header_line
        if line is not None and (not isinstance(line, int) or not 0 < line < 2**31):
            raise InputError(
                f"{option('header_line')} counts from 1 to 2 billion, and cannot be {quoted(line)}."
            )

    @classmethod
    def within(cls, settings: Mapping[str, Any]) -> Self:
        """The options among other settings."""
        return cls(**{name: settings[name] for name in NAMES if name in settings})

    def columns(self, option: str, names: Sequence[str]) -> list[str]:
        """The columns that `drop` or `categorical` lists, as the file spells them."""
        return resolve(getattr(self, option), names, option)


NAMES = [field.name for field in fields(Options)]


def resolve(wanted: Sequence[object], names: Sequence[str], role: str) -> list[str]:
    by_key = {key(name): name for name in names}
    for name in wanted:
        if key(name) not in by_key:
            raise InputError(
                f"no column {quoted(name)} for {option(role)}. Valid choices: {listing(names)}."
            )
    return [by_key[key(name)] for name in wanted]
