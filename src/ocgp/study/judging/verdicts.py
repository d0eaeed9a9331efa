"""The rules that turn results into verdicts. docs/claims.md states them in words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

VERDICTS = REPLICATED, PARTLY, FAILED, UNTESTABLE = (
    "replicated",
    "partly",
    "not replicated",
    "not testable",
)
NEAR, FAR = 2, 3  # standard deviations
MOST = 0.75  # of the cases


class Finding(NamedTuple):
    ours: str
    verdict: str


def number(paper: float, ours: Iterable[float], deviation: float, style: str = ".1%") -> Finding:
    """Could the paper's number be one more of our splits? `deviation` is that between splits."""
    values = np.array([value for value in ours if not np.isnan(value)])
    if not len(values):
        return Finding("no result", UNTESTABLE)
    spread = f"({values.min():{style}} to {values.max():{style}})"
    text = f"{values.mean():{style}} {spread if len(values) > 1 else 'on one split'}"
    off = abs(paper - values.mean()) / deviation
    if np.isnan(off):
        return Finding(text, UNTESTABLE)
    return Finding(text, REPLICATED if off <= NEAR else PARTLY if off <= FAR else FAILED)


def statement(holds: Iterable[bool], unit: str = "splits") -> Finding:
    """Replicated if it holds in at least three quarters of the cases; failed in at most one."""
    cases = np.array(list(holds), bool)
    if not len(cases):
        return Finding("no case to judge", UNTESTABLE)
    verdict = REPLICATED if cases.mean() >= MOST else FAILED if cases.mean() <= 1 - MOST else PARTLY
    return Finding(f"holds in {cases.sum()} of {len(cases)} {unit}", verdict)


def exact(matches: Iterable[bool]) -> Finding:
    cases = np.array(list(matches), bool)
    if not len(cases):
        return Finding("run with other settings", UNTESTABLE)
    verdict = REPLICATED if cases.all() else PARTLY if cases.any() else FAILED
    return Finding(f"{cases.sum()} of {len(cases)} figures equal", verdict)


def most_favourable(findings: dict[str, Finding]) -> Finding:
    """Where the paper allows several readings, it gets the best verdict, and all are shown."""
    verdict = min((finding.verdict for finding in findings.values()), key=VERDICTS.index)
    return Finding("; ".join(f"{name}: {f.ours}" for name, f in findings.items()), verdict)


def frequent(with_few: float, with_many: float) -> str:
    """For shares of degenerate runs: "frequent" is one run in five, and more than with many."""
    return FAILED if with_few <= with_many else REPLICATED if with_few >= 0.2 else PARTLY
