"""Config values that arrive as text: all that `--config` nests, and YAML's `1e-3`."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

WORDS = {"true": ("boolean", True), "false": ("boolean", False), "null": ("null", None)}
# To JSON Schema 100.0 is an integer, but not to `range`.
Strict = validators.extend(
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, x: type(x) is int),
)


def as_type(value: Any, types: list[str]) -> Any:
    """The value as one of these JSON types if it spells one, and otherwise as it is."""
    kind, meaning = WORDS.get(str(value).lower(), ("", None))
    if kind:
        return meaning if kind in types else value
    with suppress(ValueError):
        if "integer" in types or "number" in types:
            return int(str(value))
    with suppress(ValueError):
        number = float(str(value))
        if "number" in types and math.isfinite(number):
            return number
        if "integer" in types and number.is_integer():
            return int(number)
    return value


def with_causes(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    for error in errors:
        yield error
        yield from with_causes(error.context)


def read_numbers(config: dict[str, Any], schema: dict[str, Any]) -> None:
    """Convert, in place, each value that the schema would refuse for its type alone."""
    for error in list(with_causes(Strict(schema).iter_errors(config))):
        if error.validator == "type" and error.absolute_path:
            *keys, last = error.absolute_path
            holder = reduce(getitem, keys, config)
            types = error.validator_value
            holder[last] = as_type(holder[last], [types] if isinstance(types, str) else types)


def read_values(values: Any) -> None:
    """The same where the schema names no types: text becomes whatever it spells."""
    if isinstance(values, dict):
        items = list(values.items())
    else:
        items = list(enumerate(values))
    for key, value in items:
        if isinstance(value, dict | list):
            read_values(value)
        elif isinstance(value, str):
            values[key] = as_type(value, ["number", "boolean", "null"])
