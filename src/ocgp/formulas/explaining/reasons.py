"""The tables of `flag` and `explain`: for each row, the cells to blame and why."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ocgp.formulas.explaining.blame import suspects
from ocgp.formulas.explaining.evidence import Evidence
from ocgp.formulas.explaining.findings import Finding
from ocgp.formulas.explaining.wording import clipped, names, value_text
from ocgp.formulas.scoring.model import Model

MAX_LENGTH = 200
FAINT = 3  # With lower odds against every cell, it was distance that flagged a row.
CLEAR = 10  # the odds against a cell that earn it a line in `explain`, flagged or not
AS_LIKELY = 0.7  # Another column with this much of the first one's blame is named too.
GAP = "(missing)"


class Reason(NamedTuple):
    column: int
    finding: Finding
    share: float  # of the row's blame


class Explainer:
    """Into some rows, given as the user wrote them and as cells."""

    def __init__(self, model: Model, table: pd.DataFrame, cells: np.ndarray, top: int = 1) -> None:
        self.model, self.cells = model, cells
        self.written = [table[column.name].to_numpy(object) for column in model.columns]
        self.evidence, self.suspects = Evidence(model, cells), suspects(model, cells, top)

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
            return Reason(*far, 1.0)
        if reason := next(self.reasons(row, 0), None):
            return reason
        j, share, _, repair = (part[row, 0] for part in self.suspects)
        repair = self.model.columns[j].usual(1)[0] if np.isnan(repair) else repair
        found = self.evidence.cell(row, j).instead(repair, "but {} would fit its row better")
        return Reason(int(j), found, share)

    def reason(self, row: int) -> tuple[str, Any, str, str]:
        """The column, its value, what to expect, and the sentence."""
        j, found, share = self.first_reason(row)
        column, cell, value = self.model.columns[j], self.cells[j, row], self.written[j][row]
        shown = f'"{clipped(str(value))}"' if np.isinf(cell) else value_text(column, cell)
        if np.isnan(cell):
            is_code = isinstance(value, int | float) and not np.isnan(value)
            shown, value = (f"{value:.15g} (a gap)", value) if is_code else (shown, GAP)
        sentence = f"{clipped(column.name)} is {shown}, {found.clause}"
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
            sentence = f"{clipped(column.name)} is {shown}, but its row suggests {found.expected}"
        return column.name, value, found.expected, clipped(sentence, MAX_LENGTH)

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
    model: Model, table: pd.DataFrame, cells: np.ndarray, flagged: np.ndarray
) -> np.ndarray:
    """For each row, the four parts of `Explainer.reason`, or None unless it is flagged."""
    found, rows = np.full((len(table), 4), None, object), np.flatnonzero(flagged)
    if len(rows):
        explainer = Explainer(model, table.iloc[rows], cells[:, rows])
        for k, row in enumerate(rows):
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
    model: Model, table: pd.DataFrame, cells: np.ndarray, flagged: np.ndarray, top: int
) -> list[tuple[Any, ...]]:
    """Lines of the row's label, a formula, its value, the range expected and the weight."""
    rows = np.flatnonzero(flagged | (model.judge(cells)[0].max(axis=0) >= CLEAR))
    if not len(rows):
        return []
    explainer = Explainer(model, table.iloc[rows], cells[:, rows], top)
    return [
        (label, *found.line, share)
        for k, (row, label) in enumerate(zip(rows, table.index[rows], strict=True))
        for _, found, share in explainer.lines(k, flagged[row], top)
    ]
