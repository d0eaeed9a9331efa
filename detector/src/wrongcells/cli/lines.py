"""The lines of an output: our verdict on a row or a cell, and then the user's own cells."""

import pandas as pd
import pyarrow as pa

from ocgp.cells.text import key

ROWS = ["row", "flagged", "p_value", "score", "column", "value", "expected", "reason"]
CELLS = ["row", "column", "value", "expected", "kind", "reason"]  # with --wrong-only
KIND, RULE = "\0kind", "\0rule"  # No column of the user's has these names.


def output_names(names: list[str], more: list[str]) -> list[str]:
    """A column of the user's that shares a name with one of ours gets another."""
    ours = {*ROWS, *more}
    taken, found = {*ours, *map(key, names)}, []
    for name in names:
        if key(name) in ours:
            while key(name) in taken:
                name = f"file_{name}"
        found.append(name)
    return found


def one_for_each_row(wrong: pd.DataFrame) -> pd.DataFrame:
    """Of wrong cells: the first of each row, with the reasons of all."""
    first = wrong.drop_duplicates("place").set_index("place")
    several = wrong[wrong.duplicated("place", keep=False)].drop_duplicates(["place", "reason"])
    first.update(several.groupby("place")["reason"].agg(". Also ".join).astype("str"))
    return first.reset_index()


def of_wrong(wrong: pd.DataFrame, flags: pd.DataFrame) -> pd.DataFrame:
    scores = flags[["p_value", "score"]].iloc[wrong["place"]]
    return wrong.set_axis(scores.index).assign(
        flagged=True, **{n: c.array for n, c in scores.items()}
    )


def of_others(flags: pd.DataFrame) -> pd.DataFrame:
    kinds = flags["flagged"].map({True: "unusual"})
    return flags.reindex(columns=[*ROWS, "rule"]).assign(kind=kinds)


def joined(verdicts: pd.DataFrame, cells: pa.Table) -> pa.Table:
    def text(value: object) -> str | None:
        if pd.isna(value) or value == "":
            return None
        return f"{value:.15g}" if isinstance(value, float) else str(value)

    def texts(name: str) -> pa.Array:
        values = verdicts[name].to_numpy(object, copy=True)
        is_given = verdicts[name].notna().to_numpy()
        values[is_given], values[~is_given] = [text(value) for value in values[is_given]], None
        return pa.array(values, pa.string())

    ours = {
        "row": pa.array(verdicts.index + 1, pa.int64()),
        "flagged": pa.array(verdicts["flagged"], pa.bool_()),
    }
    ours |= {name: pa.array(verdicts[name], pa.float64()) for name in ("p_value", "score")}
    ours |= {name: texts(name) for name in ROWS[4:]}
    own = dict(zip(cells.column_names, cells.columns, strict=True))
    return pa.table(ours | own | {KIND: texts("kind"), RULE: texts("rule")})


def own_columns(table: pa.Table) -> list[str]:
    return table.column_names[len(ROWS) : -2]


def published(table: pa.Table, wrong_only: bool) -> pa.Table:
    """With the columns of a file. Among rows `kind` comes last, and yields to the user's name."""
    own, kind = own_columns(table), "kind"
    while kind in map(key, own):
        kind = f"ocgp_{kind}"
    return table.rename_columns({KIND: kind}).select(
        [*CELLS, *own] if wrong_only else [*ROWS, *own, kind]
    )
