"""Split conformal calibration: how many rows to hold out, and the threshold that they give."""

import math
import warnings

import numpy as np

HELD_OUT_SHARE, MAX_HELD_OUT = 1 / 8, 2000
BLATANT = 1.0  # With too few held-out rows, an outlier must score this much below them all.


def fewest_held_out(rate: float) -> int:
    """With fewer, no p-value can be as small as the rate."""
    return math.ceil(1 / rate - 1e-9) - 1


def held_out_size(n_rows: int, rate: float) -> int:
    size, needed = max(1, min(int(HELD_OUT_SHARE * n_rows), MAX_HELD_OUT)), fewest_held_out(rate)
    if 5 * (2 * needed + 1) <= n_rows:  # Then the threshold need not rest on the one oddest row.
        return max(size, 2 * needed + 1)
    return max(size, needed) if 2 * needed <= n_rows else size


def threshold(sorted_scores: np.ndarray, rate: float, n_rows: int) -> float:
    """A row under this score has a p-value of at most the rate."""
    n_below = math.floor(rate * (len(sorted_scores) + 1) + 1e-9)
    if n_below:
        return float(sorted_scores[n_below - 1])
    warnings.warn(
        f"{n_rows} rows are too few for false_alarm_rate={rate}, which needs "
        f"{2 * fewest_held_out(rate)}. No p-value can be under {1 / (len(sorted_scores) + 1):.2g}, "
        "and predict will reject only blatant outliers, with no guarantee.",
        stacklevel=3,
    )
    return float(sorted_scores[0] - BLATANT)
