"""Whether the day or the month comes first in dates such as 03/11/2024."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from ocgp.cells.text import listing
from wrongcells.strict.rulebook import Rulebook
from wrongcells.tables import dates
from wrongcells.tables.schema import DATE, Schema


def with_order(schema: Schema, orders: dict[str, bool]) -> Schema:
    """`orders` says of some columns whether the day comes first."""
    columns = dict(schema.columns)
    for name, is_day_first in orders.items():
        format = dates.in_order(columns[name].format, is_day_first)
        columns[name] = columns[name]._replace(format=format, day_first=is_day_first)
    return replace(schema, columns=columns)


def in_one_order(book: Rulebook, chunks: Iterable[pd.DataFrame]) -> Rulebook:
    """For all chunks of a table. An order that is open and matters leaves the table unchecked."""
    schema = book.schema
    first = next(iter(chunks))
    dated = [name for name in schema.present(first) if schema.columns[name].kind == DATE]
    undecided = [name for name in dated if dates.OR in schema.columns[name].format]
    if not undecided:
        return book
    lead = sum(schema.day_first_lead(schema.select(chunk, dated)) for chunk in chunks)
    # No country writes the month first with points.
    if not lead and all("." in schema.columns[name].format[:3] for name in undecided):
        lead = 1
    usual = dates.settled(schema.columns[undecided[0]].format, lead).startswith("%d")
    books = [
        replace(book, schema=with_order(schema, dict.fromkeys(undecided, is_day_first)))
        for is_day_first in (usual, not usual)
    ]
    if lead:
        return books[0]
    one, other = (each.check(chunks).broken() for each in books)
    if one == other:
        return books[0]
    note = (
        f"No date of {listing(undecided, 5)} shows whether the day or the month comes first, and "
        "the result depends on that. The order that breaks fewer rules was taken. In a rules "
        "file, give each a rule `date:` with `day_first: true` or `false`."
    )
    likelier = books[0] if sum(one.values()) <= sum(other.values()) else books[1]
    return replace(likelier, unchecked=[*book.unchecked, note])
