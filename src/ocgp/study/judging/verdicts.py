"""The rules that turn results into verdicts. docs/claims.md states them in words."""

import numpy as np

REPLICATED = "replicated"
PARTLY = "partly"
FAILED = "not replicated"
UNTESTABLE = "not testable"
VERDICTS = (REPLICATED, PARTLY, FAILED, UNTESTABLE)
NEAR = 2  # standard deviations
FAR = 3
MOST = 0.75  # of the cases
FREQUENT = 0.2  # of the runs
# Why a claim that holds is not counted as replicated.
BY_CHANCE = "holds with shuffled labels"
WEAK_RIVAL = "rival misses the paper's figure"


def number(off: float) -> str:
    """Could the paper's number be one more of our test sets? `off` is in their deviations."""
    if np.isnan(off):
        return UNTESTABLE
    if abs(off) <= NEAR:
        return REPLICATED
    if abs(off) <= FAR:
        return PARTLY
    return FAILED


def statement(share: float) -> str:
    """Replicated if it holds in at least three quarters of the cases; failed in at most one."""
    if np.isnan(share):
        return UNTESTABLE
    if share >= MOST:
        return REPLICATED
    if share <= 1 - MOST:
        return FAILED
    return PARTLY


def exact(share: float) -> str:
    if np.isnan(share):
        return UNTESTABLE
    if share == 1:
        return REPLICATED
    if share > 0:
        return PARTLY
    return FAILED


def frequent(with_few: float, with_many: float) -> str:
    """For shares of degenerate runs: "frequent" is one run in five, and more than with many."""
    if with_few <= with_many:
        return FAILED
    if with_few >= FREQUENT:
        return REPLICATED
    return PARTLY
