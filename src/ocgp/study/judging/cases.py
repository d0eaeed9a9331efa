"""A claim with its cases: what our results show on each test set, and its verdict."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ocgp.study.judging import verdicts
from ocgp.study.names import LIVER_NOTE

HEADLINE = "headline"
RESULT = "result"
BOOKKEEPING = "bookkeeping"
ZHU = "zhu"
UNCOUNTED = "uncounted"  # in our wording, or the same result as another claim
COLUMNS = [
    *("id", "claim", "paper", "ours", "verdict", "caveat", "share", "null_share", "note"),
    *("family", "dataset", "group", "kind", "published", "value", "low", "high", "percentile"),
    *("margin", "margin_is", "deviation", "off"),
]
nothing = partial(pd.Series, dtype=float)


@dataclass(kw_only=True)
class Claim:
    family: str
    dataset: str = ""
    group: str = RESULT
    text: str
    paper: str
    uses_labels: bool = False  # the GP's, so that shuffling them is a test
    beaten: tuple[str, ...] = ()  # the SVMs that the GP is said to beat
    kind = "other"

    @property
    def id(self) -> str:
        return f"{self.family}_{self.dataset}" if self.dataset else self.family

    def outcome(self) -> tuple[pd.Series, pd.Series]:
        """By test set: whether the claim holds, and the figure or margin behind that."""
        raise NotImplementedError

    def finding(self) -> dict[str, Any]:
        raise NotImplementedError

    def row(self) -> dict[str, Any]:
        about = {
            name: getattr(self, name) for name in ("id", "paper", "family", "dataset", "group")
        }
        about |= {"claim": self.text, "kind": self.kind, "share": self.outcome()[0].mean()}
        about["note"] = LIVER_NOTE if self.dataset == "liver" else ""
        return about | self.finding()


@dataclass(kw_only=True)
class Settled(Claim):
    """A claim with a rule of its own."""

    ours: str
    verdict: str
    holds: pd.Series = field(default_factory=nothing)
    margin: pd.Series = field(default_factory=nothing)

    def outcome(self) -> tuple[pd.Series, pd.Series]:
        return self.holds, self.margin

    def finding(self) -> dict[str, Any]:
        return {"ours": self.ours, "verdict": self.verdict}


@dataclass(kw_only=True)
class Number(Claim):
    ours: pd.Series  # by test set
    published: float
    step: float  # one test row, or one program
    style: str = ".1%"
    tolerance: float | None = None  # a deviation to use in place of that between these test sets
    kind = "number"

    @property
    def deviation(self) -> float:
        return self.tolerance or float(np.maximum(self.ours.std(), self.step))

    def outcome(self) -> tuple[pd.Series, pd.Series]:
        return (self.ours - self.published).abs() <= verdicts.NEAR * self.deviation, self.ours

    def finding(self) -> dict[str, Any]:
        mean = self.ours.mean()
        (low, high) = self.ours.quantile([0.05, 0.95])
        off = (mean - self.published) / self.deviation
        # The paper rounds its figures, so ours is the same if it is within half a step.
        steps = ((self.published - self.ours) / self.step).round()
        return {
            "ours": f"{mean:{self.style}} ({low:{self.style}} to {high:{self.style}})",
            "verdict": verdicts.number(off),
            "percentile": (np.sign(steps).mean() + 1) / 2,
            "published": self.published,
            "deviation": self.deviation,
        } | {"value": mean, "low": low, "high": high, "off": off}


@dataclass(kw_only=True)
class Statement(Claim):
    # For each way to measure it, the cases by test set: whether it `holds`, and by what `margin`.
    cases: dict[str, pd.DataFrame]
    margin_is: str = ""
    unit: str = "test sets"
    kind = "statement"

    def outcome(self) -> tuple[pd.Series, pd.Series]:
        """The paper gets the way that is kindest to it."""
        kindest = max(self.cases.values(), key=lambda cases: cases["holds"].mean())
        return kindest["holds"], kindest["margin"]

    def finding(self) -> dict[str, Any]:
        holds, margin = self.outcome()
        found = {"ours": f"holds in {holds.sum():,} of {len(holds):,} {self.unit}"}
        found |= dict(zip(("low", "high"), margin.quantile([0.05, 0.95]), strict=True))
        return found | {
            "verdict": verdicts.statement(holds.mean()),
            "value": holds.mean(),
            "margin": margin.mean(),
            "margin_is": self.margin_is,
        }


def cases(holds: pd.Series, margin: pd.Series | float = np.nan) -> pd.DataFrame:
    return pd.DataFrame({"holds": holds.astype(bool), "margin": margin})


def exceeds(ours: pd.Series, theirs: pd.Series) -> pd.DataFrame:
    """A tie is no win."""
    return cases(ours > theirs, ours - theirs)
