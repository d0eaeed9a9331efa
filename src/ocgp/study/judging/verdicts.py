"""The rules that turn results into verdicts. docs/claims.md states them in words."""

import numpy as np

VERDICTS = REPLICATED, PARTLY, FAILED, UNTESTABLE = (
    "replicated",
    "partly",
    "not replicated",
    "not testable",
)
NEAR, FAR = 2, 3  # standard deviations
MOST = 0.75  # of the cases
FREQUENT = 0.2  # of the runs
# Why a claim that holds is not counted as replicated.
BY_CHANCE, WEAK_RIVAL = "holds with shuffled labels", "rival misses the paper's figure"


def number(off: float) -> str:
    """Could the paper's number be one more of our test sets? `off` is in their deviations."""
    if np.isnan(off):
        return UNTESTABLE
    return REPLICATED if abs(off) <= NEAR else PARTLY if abs(off) <= FAR else FAILED


def statement(share: float) -> str:
    """Replicated if it holds in at least three quarters of the cases; failed in at most one."""
    if np.isnan(share):
        return UNTESTABLE
    return REPLICATED if share >= MOST else FAILED if share <= 1 - MOST else PARTLY


def exact(share: float) -> str:
    if np.isnan(share):
        return UNTESTABLE
    return REPLICATED if share == 1 else PARTLY if share else FAILED


def frequent(with_few: float, with_many: float) -> str:
    """For shares of degenerate runs: "frequent" is one run in five, and more than with many."""
    return FAILED if with_few <= with_many else REPLICATED if with_few >= FREQUENT else PARTLY
