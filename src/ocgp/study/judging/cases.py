"""A claim with its cases: what our results show on each split, before any verdict."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ocgp.study.judging import verdicts
from ocgp.study.judging.verdicts import Finding
from ocgp.study.names import LIVER_NOTE

HEADLINE, RESULT, BOOKKEEPING, ZHU = "headline", "result", "bookkeeping", "zhu"
UNCOUNTED = "uncounted"  # in our wording, or the same result as another claim


@dataclass(kw_only=True)
class Claim:
    family: str
    dataset: str = ""
    group: str = RESULT
    text: str
    paper: str
    kind = "other"

    @property
    def id(self) -> str:
        return f"{self.family}_{self.dataset}" if self.dataset else self.family

    def finding(self) -> Finding:
        raise NotImplementedError

    def measures(self) -> dict[str, Any]:
        return {}

    def row(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "claim": self.text,
            "paper": self.paper,
            **self.finding()._asdict(),
            "note": LIVER_NOTE if self.dataset == "liver" else "",
            "family": self.family,
            "dataset": self.dataset,
            "group": self.group,
            "kind": self.kind,
            "published": np.nan,
            "value": np.nan,
            "margin": np.nan,
            "margin_is": "",
            "deviation": np.nan,
            "off": np.nan,
        } | self.measures()


@dataclass(kw_only=True)
class Settled(Claim):
    """A claim with a rule of its own. `holds` says on which splits it is replicated."""

    found: Finding
    holds: pd.Series | None = None
    margin: pd.Series | None = None

    def finding(self) -> Finding:
        return self.found


def favouring(findings: dict[str, Finding]) -> Finding:
    return findings[""] if "" in findings else verdicts.most_favourable(findings)


@dataclass(kw_only=True)
class Number(Claim):
    ours: dict[str, pd.Series]  # our figure by split, for each way to measure it
    published: float
    step: float  # one test row, or one program
    style: str = ".1%"
    tolerance: float | None = None  # the deviation between many splits, the same for all readings
    kind = "number"

    @property
    def deviation(self) -> float:
        """A claim that the published tolerances do not know goes by its own splits."""
        return self.tolerance or float(np.maximum(self.nearest().std(), self.step))

    def finding(self) -> Finding:
        rule = verdicts.number
        return favouring(
            {n: rule(self.published, v, self.deviation, self.style) for n, v in self.ours.items()}
        )

    def nearest(self) -> pd.Series:
        return min(self.ours.values(), key=lambda values: abs(values.mean() - self.published))

    def off(self) -> pd.Series:
        return (self.nearest() - self.published) / self.deviation

    def measures(self) -> dict[str, Any]:
        found = {"published": self.published, "value": self.nearest().mean()}
        return found | {"deviation": self.deviation, "off": self.off().mean()}


@dataclass(kw_only=True)
class Statement(Claim):
    # For each case, indexed by its split: whether it `holds`, and by what `margin`, if any.
    cases: dict[str, pd.DataFrame]
    margin_is: str = ""
    unit: str = "splits"
    kind = "statement"

    def finding(self) -> Finding:
        return favouring(
            {n: verdicts.statement(c["holds"], self.unit) for n, c in self.cases.items()}
        )

    def strongest(self) -> pd.DataFrame:
        return max(self.cases.values(), key=lambda c: (c["holds"].mean(), c["margin"].mean()))

    def measures(self) -> dict[str, Any]:
        cases = self.strongest()
        return {
            "value": cases["holds"].mean(),
            "margin": cases["margin"].mean(),
            "margin_is": self.margin_is,
        }


def cases(holds: pd.Series, margin: pd.Series | float = np.nan) -> pd.DataFrame:
    return pd.DataFrame({"holds": holds.astype(bool), "margin": margin})


def exceeds(ours: pd.Series, theirs: pd.Series) -> pd.DataFrame:
    """A tie is no win."""
    return cases(ours > theirs, ours - theirs)
