"""What a model remembers of its file, so that the next file is read in the same way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from ocgp.cells.text import key
from wrongcells.tables.options import Options


@dataclass
class Layout:
    options: dict[str, Any] = field(default_factory=dict)
    units: list[str] = field(default_factory=list)  # the words of the lines under the header
    drop: list[str] = field(default_factory=list)  # A later file need not have these columns.

    @classmethod
    def learn(cls, options: Options, units: Sequence[str] = ()) -> Self:
        defaults = asdict(Options()) | {"drop": options.drop, "categorical": options.categorical}
        given = {name: value for name, value in asdict(options).items() if value != defaults[name]}
        return cls(given, list(units), list(map(str, options.drop)))

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> Self:
        """Older formats have further fields."""
        return cls(**{name: state[name] for name in asdict(cls()) if name in state})

    def takes_for_units(self, cells: list[str]) -> bool:
        """A plain word that the first file did not have there may be a reading that failed."""
        return not any(re.fullmatch("[a-z ]{4,}", w) for w in {*map(key, cells)} - {*self.units})

    def with_options(self, given: Mapping[str, Any]) -> Options:
        """What is given now goes before what is remembered. The two marks go together."""
        remembered = dict(self.options)
        if "decimal" in given:
            remembered.pop("thousands", None)
        if "thousands" in given and given["thousands"] == remembered.get("decimal"):
            del remembered["decimal"]
        return Options(**{**remembered, **given})
