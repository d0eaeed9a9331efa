"""What to tell a user whose file has a doubtful column. The schema has decided what it is."""

import numpy as np
import pandas as pd
import pyarrow as pa

from ocgp.cells.numbers import PLAIN, Marks
from ocgp.cells.spelling import SYMBOLS, number_and_unit
from ocgp.cells.text import clean_text, key, listing, quoted
from ocgp.errors import InputError, option
from wrongcells.tables import kinds
from wrongcells.tables.cells import written
from wrongcells.tables.numbers import LARGEST, first_code, read_numbers
from wrongcells.tables.options import Options
from wrongcells.tables.schema import CATEGORY, DATE, Schema

SHOWN_FAULTS = 5
STRAY_SHARE = 0.1  # Words in more of a column's cells may be numbers with other marks.
DAY_COUNT = r"[1-7]\d{4}(?:[.,]\d+)?"  # as a spreadsheet stores a date
MARKED = (
    rf"[-+−( {SYMBOLS}]*(?:[\d.]*,[\d,]*\d(?:\.\d+)?|\d*\.\d+(?:\.\d\d\d)*)(?:e[-+]?\d+)?"
    rf"(?:[-) %{SYMBOLS}]*| [a-z]+)"
)


def example(words: pd.Series) -> str:
    return f"{quoted(str(words.iloc[0]).strip())} in data row {words.index[0] + 1}"


def cure() -> str:
    return (
        f"Correct it, or add the word to {option('na_values')} or the column to "
        f"{option('categorical')} or {option('drop')}."
    )


def stray(words: pd.Series) -> InputError:
    units = " If that row holds units, remove it." * (words.index.tolist() == [0])
    return InputError(f"holds numbers, but also {example(words)}. {cure()}{units}")


def other_marks(words: pd.Series, marks: Marks) -> str:
    """What to say, if most of these words are numbers with other marks than those given."""

    def setting(name: str, mark: str) -> str:
        return option(name, f'"{mark}"')

    marked = words[words.astype("str").str.strip().str.lower().str.fullmatch(MARKED)]
    marked = marked[[not number_and_unit(str(word), *marks[:2]) for word in marked.tolist()]]
    if len(marked) <= len(words) / 2:
        return ""
    if marks.thousands and marks.thousands in marked.iloc[0]:
        return (
            f"holds {example(marked)}, but {setting('thousands', marks.thousands)} parts groups of "
            f"three digits. Correct it, or check {option('decimal')} and {option('thousands')}."
        )
    if marks.decimal == ",":
        return (
            f"has numbers with a point, such as {example(marked)}, though {option('decimal')} is "
            f'",". Set {setting("thousands", ".")} or {setting("decimal", ".")}.'
        )
    return (
        f"has numbers with a comma, such as {example(marked)}. Set {setting('decimal', ',')} or "
        f"{setting('thousands', ',')}."
    )


def of_numbers(cells: pd.Series, values: pd.Series, marks: Marks, lenient: bool) -> str:
    words = cells[np.isinf(values)]
    if fault := other_marks(words, marks):
        if len(words) > lenient * STRAY_SHARE * values.count():
            raise InputError(fault)
        return fault
    if len(words) and not lenient:
        raise stray(words)
    if len(huge := values[values.abs() > LARGEST]) and not lenient:
        raise InputError(
            f"holds {huge.iloc[0]} in data row {huge.index[0] + 1}; the limit is 1e30."
        )
    if cells.dtype.kind in "fm" or (values[:100] % 1 > 0).any():
        return ""
    if (row := first_code(pa.array(cells))) < 0:
        return ""
    return (
        f"holds {example(cells.iloc[row:])}, read as a number. If it is a code, list the column in "
        f"{option('categorical')} or {option('drop')}."
    )


def of_text(cells: pd.Series, schema: Schema, marks: Marks) -> str:
    text, is_category = kinds.sample(cells), schema.columns[cells.name].kind == CATEGORY
    values = read_numbers(text, marks)
    words, distinct = text[np.isinf(values)], text.drop_duplicates().tolist()
    if fault := other_marks(words, marks):
        raise InputError(fault)
    if np.isfinite(values).sum() > len(words) > 0 and words.nunique() <= kinds.FEW:
        raise stray(words)
    notes = []
    n_like_numbers = sum(bool(number_and_unit(word, *marks[:2])) for word in distinct)
    if len(words) and n_like_numbers > len(distinct) / 2:
        what = "is read as categories" if is_category else "stays text"
        notes += [f"looks like numbers, but {what} because of {example(words)}. {cure()}"]
    gaps = text[schema.gaps(text) & ~clean_text(text).isin(["?", *marks.gaps])]
    if is_category and len(gaps):
        notes += [
            f"holds {listing(gaps.unique(), 3)}, read as a gap. "
            f"If it is a category, list the column in {option('categorical')}."
        ]
    return " It ".join(notes)


def review(
    table: pd.DataFrame, schema: Schema, options: Options, lenient: bool = False
) -> dict[str, str]:
    """A note for each doubtful column. With `lenient`, a few words among numbers are no fault."""
    notes, faults, marks = {}, {}, schema.marks or PLAIN
    categorical = set(map(key, options.categorical))
    for name, column in schema.columns.items():
        try:
            if column.is_numeric:
                notes[name] = of_numbers(table[name], schema.numbers(table[name]), marks, lenient)
            elif column.kind != DATE and key(name) not in categorical:
                notes[name] = of_text(table[name], schema, marks)
        except InputError as fault:
            faults[name] = str(fault)
    refuse(faults)
    return {name: f"Column {quoted(name)} {note}" for name, note in notes.items() if note}


def check_new_rows(table: pd.DataFrame, schema: Schema) -> None:
    """A few words are wrong cells. Where most cells are, the file has other marks or units."""
    table, marks = table[: kinds.SAMPLE], schema.marks or PLAIN
    for name, values in schema.apply(table, schema.names(kinds.NUMBER)).items():
        if len(words := table[name][np.isinf(values)]) > max(2, values.count() / 2):
            if fault := other_marks(words, marks):
                refuse({name: fault})
            if unit := kinds.usual_unit(kinds.sample(words), marks):
                learnt = quoted(schema.columns[name].unit) if schema.columns[name].unit else "none"
                cause = (
                    f"has the unit {unit!r}, as in {example(words)}, but the model's had {learnt}."
                )
                refuse({name: f"{cause} Write it as in the model's file, or fit again."})
    dated = [name for name in schema.names(DATE) if name in table]
    for name, days in schema.apply(table, dated).items():
        unread = written(table[name])[days.isna()].dropna()
        if unread.str.fullmatch(DAY_COUNT).sum() > max(2, days.count()):
            cause = f"holds numbers such as {example(unread)}, where the model's file had dates."
            refuse({name: f"{cause} Give the column a date format, and save it again."})


def refuse(faults: dict[str, str]) -> None:
    """Name the columns at fault, if there are any, in a few lines."""
    lines = [f"Column {quoted(name)} {fault}" for name, fault in faults.items()][:SHOWN_FAULTS]
    if rest := list(faults)[SHOWN_FAULTS:]:
        lines.append(f"Also at fault: {listing(rest, SHOWN_FAULTS)}.")
    if lines:
        raise InputError("\n".join(lines))
