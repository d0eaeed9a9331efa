"""The limits of `OneClassGP`'s parameters. Within them, Ctrl-C is answered in about a second."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from ocgp.base import check_number
from ocgp.engine.program import MAX_REGISTERS
from ocgp.engine.settings import RIVAL_SWITCHES, Reading, Settings

MAX_VOTES = 2**31 - 1
COUNTS = {
    "n_blocks": (1, 10**12),
    "n_archives": (1, 10**6),
    "n_outliers": (1, 10**8),
    "population_size": (4, 20_000),
    "max_pages": (1, 10**5),
    "page_size": (1, 10**5),
    "n_registers": (1, MAX_REGISTERS),
    "outlier_partition_size": (1, 10**9),
    "max_subsets": (1, 10**4),
    "n_tournaments": (0, 10**5),
    "subset_size": (2, 10**6),
    "archive_size": (1, 10**4),
}
PRODUCTS = {
    ("max_subsets", "n_tournaments"): 10**5,  # tournaments in one block
    ("population_size", "max_pages", "page_size"): 10**8,  # instructions in memory
    ("n_archives", "archive_size", "max_pages", "page_size"): 10**8,
}
SHARES = ("max_fpr", "p_crossover", "p_mutation", "p_swap")


def switches(names: Sequence[str]) -> Reading:
    if isinstance(names, str) and names not in Reading._fields:
        raise ValueError(
            f"reading must list switches, not {names!r}. For a reading of the study, such as "
            "'closest', docs/api.md gives the call."
        )
    if not isinstance(names, list | tuple) or set(names) - set(Reading._fields):
        raise ValueError(f"reading must list names from {Reading._fields}, not {names!r}.")
    for one, other in RIVAL_SWITCHES:
        if one in names and other in names:
            raise ValueError(f"reading can have {one} or {other}, but not both.")
    return Reading(**dict.fromkeys(names, True))


def checked_settings(params: dict[str, Any]) -> Settings:
    """Check the parameters, and give the engine its share in fixed types."""
    values: dict[str, Any] = {"reading": switches(params["reading"])}
    for name, limits in COUNTS.items():
        check_number(name, params[name], Integral, *limits)
        values[name] = int(params[name])
    for name in SHARES:
        check_number(name, params[name], Real, 0, 1)
        values[name] = float(params[name])
    if params["min_votes"] is not None:
        check_number("min_votes", params["min_votes"], Integral, 1, MAX_VOTES)
    for names, limit in PRODUCTS.items():
        if math.prod(values[name] for name in names) > limit:
            raise ValueError(f"{' times '.join(names)} must be at most {limit:,}.")
    return Settings(**{name: values[name] for name in Settings._fields})
