"""Split conformal calibration: how many rows to hold out, and the threshold that they give."""

import math
import warnings

import numpy as np

from ocgp.errors import option

HELD_OUT_SHARE, MAX_HELD_OUT = 1 / 8, 2000
ROUNDING = 1e-9  # Taken off held-out scores, so that rounding cannot turn a tie into an alarm.
BLATANT = 1.0  # With too few held-out rows, an outlier must score this much below them all.


def p_values(sorted_scores: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return (1 + np.searchsorted(sorted_scores, scores, "right")) / (len(sorted_scores) + 1)


def fewest_held_out(rate: float) -> int:
    """With fewer, no p-value can be as small as the rate."""
    return math.ceil(1 / rate - 1e-9) - 1


def thinned(scores: np.ndarray, rate: float) -> np.ndarray:
    """Evenly spaced scores, as many as the rate needs and a model file has room for."""
    most = max(2 * MAX_HELD_OUT, 10 * fewest_held_out(rate))
    return scores[:: math.ceil(len(scores) / most)]


def held_out_size(n_rows: int, rate: float) -> int:
    size, needed = max(1, min(int(HELD_OUT_SHARE * n_rows), MAX_HELD_OUT)), fewest_held_out(rate)
    if 5 * (2 * needed + 1) <= n_rows:  # Then the threshold need not rest on the one oddest row.
        return max(size, 2 * needed + 1)
    return max(size, needed) if 2 * needed <= n_rows else size


def threshold(sorted_scores: np.ndarray, rate: float, n_rows: int, n_needed: int) -> float:
    """A row under this score has a p-value of at most the rate."""
    n_below = math.floor(rate * (len(sorted_scores) + 1) + 1e-9)
    if n_below:
        return float(sorted_scores[n_below - 1])
    warnings.warn(
        f"{n_rows} rows are too few for {option('false_alarm_rate', rate)}, which needs "
        f"{n_needed}. No p-value can be under {1 / (len(sorted_scores) + 1):.2g}, "
        "and only blatant outliers will be flagged, with no guarantee.",
        stacklevel=4,
    )
    return float(sorted_scores[0] - BLATANT)
