"""The tables of `flag` and `explain`: for each row, the cells to blame and why."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from wrongcells.score.explaining.blame import suspects
from wrongcells.score.explaining.evidence import Evidence
from wrongcells.score.explaining.findings import Finding
from wrongcells.score.explaining.wording import names, one_line, value_text
from wrongcells.score.scoring.model import Model, chunks
from wrongcells.tables.schema import Schema
from wrongcells.tables.text import with_unit

MAX_LENGTH = 200
FAINT = 3  # With lower odds against every cell, it was distance that flagged a row.
CLEAR = 10  # the odds against a cell that earn it a line in `explain`, flagged or not
AS_LIKELY = 0.7  # Another column with this much of the first one's blame is named too.
GAP = "(missing)"
UNCLEAR = "the row is unusual, but no one cell is clearly wrong"


class Reason(NamedTuple):
    column: int
    finding: Finding
    share: float  # of the row's blame


class Explainer:
    """Finds the reasons for some rows, which are as the user gave them."""

    def __init__(self, model: Model, schema: Schema, table: pd.DataFrame, top: int = 0) -> None:
        table = schema.select(table, model.names)
        values = schema.apply(table, model.names)
        self.model, self.schema, self.cells = model, schema, (cells := model.encode(values))
        self.written = [column.to_numpy(object) for _, column in table.items()]
        self.values = [column.to_numpy(object) for _, column in values.items()]
        # `flag` gives one reason, so a lone suspect needs no ranking. `explain` gives shares too.
        least_odds = FAINT if model.density and not top else 0
        self.evidence, self.suspects = (
            Evidence(model, cells),
            suspects(model, cells, top, least_odds),
        )

    def reasons(self, row: int, least_odds: float) -> Iterator[Reason]:
        """Against each suspect cell of which something can be said, the likeliest first."""
        for j, share, odds, _ in zip(*(part[row] for part in self.suspects), strict=True):
            if odds >= least_odds:
                findings = self.evidence.findings(row, j, self.written[j][row])
                if found := next(filter(None, findings), None):
                    yield Reason(int(j), found, share)

    def first_reason(self, row: int) -> Reason:
        """A flagged row always gets one."""
        if reason := next(self.reasons(row, FAINT), None):
            return reason
        if self.model.density and (far := self.evidence.by_distance(row)):
            return Reason(far[0], far[1], 1.0)
        if reason := next(self.reasons(row, 0), None):
            return reason
        j, share, _, repair = (part[row, 0] for part in self.suspects)
        repair = self.model.columns[j].usual(1)[0] if np.isnan(repair) else repair
        found = self.evidence.cell(row, j).instead(repair)
        return Reason(int(j), found, share)

    def reason(self, row: int) -> tuple[str | None, Any, str | None, str]:
        """The column, its value, what to expect, and the sentence."""
        j, found, share = self.first_reason(row)
        if not found.clause:
            return None, None, None, UNCLEAR
        column, (shown, value) = self.model.columns[j], self.shown(row, j)
        sentence = f"{one_line(column.name)} is {shown}, {found.clause}"
        rivals = [
            k
            for k, its_share, odds, _ in zip(*(part[row] for part in self.suspects), strict=True)
            if found.others and its_share >= AS_LIKELY * share and odds >= CLEAR
            if k != j and k not in found.others
        ]
        if rivals:
            longer = f"{sentence}; or {names(self.model.columns, rivals, 'or')} is wrong"
            sentence = longer if len(longer) <= MAX_LENGTH else sentence
        if len(sentence) > MAX_LENGTH:
            sentence = f"{one_line(column.name)} is {shown}, but its row suggests {found.expected}"
        return column.name, value, found.expected, one_line(sentence, MAX_LENGTH)

    def shown(self, row: int, j: int) -> tuple[str, Any]:
        """A cell in a sentence, and in the column `value`."""
        column, cell, given = self.model.columns[j], self.cells[j, row], self.written[j][row]
        unit, value = self.schema.columns[column.name].unit, self.values[j][row]
        if pd.isna(value):
            return "missing", GAP
        if self.schema.marks and value != np.inf:  # A file's 1,5 is given as the number that it is.
            given = value
        if np.isnan(cell):
            return f"{value:.15g} (a gap)", given
        if np.isinf(cell):
            return f'"{one_line(str(given))}"', given
        return with_unit(value_text(column, cell), unit), given

    def lines(self, row: int, is_flagged: bool, top: int) -> list[Reason]:
        """Up to `top` reasons, of which no two are about the same columns."""
        first, kept = [self.first_reason(row)] if is_flagged else [], list[Reason]()
        seen: list[set[int]] = []
        for reason in (*first, *(self.reasons(row, CLEAR) if top > len(first) else ())):
            involved = {reason.column, *reason.finding.others}
            if involved not in seen and all(reason.column != other.column for other in kept):
                seen.append(involved)
                kept.append(reason._replace(share=min([reason.share, *(c.share for c in kept)])))
        return kept[:top]


def reasons(
    model: Model, schema: Schema, table: pd.DataFrame, flagged: np.ndarray, verbose: bool
) -> np.ndarray:
    """For each row, the four parts of `Explainer.reason`, or None unless it is flagged."""
    found, rows = np.full((len(table), 4), None, object), np.flatnonzero(flagged)
    # This is mostly Python, which gains nothing from threads.
    parts = chunks(len(rows), len(model.columns))
    for part in tqdm(parts, "Finding reasons", leave=False, disable=not verbose):
        explainer = Explainer(model, schema, table.iloc[rows[part]])
        for k, row in enumerate(rows[part]):
            found[row] = explainer.reason(k)
    return found


def flag_table(
    index: pd.Index, flagged: np.ndarray, p: np.ndarray, scores: np.ndarray, found: np.ndarray
) -> pd.DataFrame:
    table = pd.DataFrame({"flagged": flagged, "p_value": p, "score": scores}, index)
    for name, line in zip(("column", "value", "expected", "reason"), found.T, strict=True):
        table[name] = pd.Series(line, index, object if name == "value" else "str").array
    return table.astype({"value": object})


def explanation(
    model: Model, schema: Schema, table: pd.DataFrame, flagged: np.ndarray, top: int
) -> pd.DataFrame:
    """Lines of the row's label, a formula, its value, the range expected and the weight."""
    lines = []
    for part in chunks(*table.shape):
        odds, _ = model.judge(model.encode(schema.apply(table.iloc[part], model.names)))
        if len(rows := part.start + np.flatnonzero(flagged[part] | (odds.max(axis=0) >= CLEAR))):
            explainer = Explainer(model, schema, table.iloc[rows], top)
            for k, (row, label) in enumerate(zip(rows, table.index[rows], strict=True)):
                found = explainer.lines(k, flagged[row], top)
                lines += [(label, *finding.line, share) for _, finding, share in found]
    types = {"formula": "str"} | dict.fromkeys(["value", "low", "high", "weight"], float)
    return pd.DataFrame(lines, columns=["row", *types]).astype(types)
