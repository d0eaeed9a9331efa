"""Table 5's best case at a given number of looks at the test set."""

import numpy as np


def expected_best(accuracies: np.ndarray, n_looks: int) -> float:
    """The mean of the best accuracy over all ways to pick `n_looks` of the looks, or all."""
    taken = np.sort(accuracies[~np.isnan(accuracies)])[::-1]
    n = len(taken)
    # The chance that none of the k best is picked, for k = 0 to n.
    missed = np.cumprod(np.append(1, np.maximum(1 - n_looks / (n - np.arange(n)), 0)))
    return float((taken * -np.diff(missed)).sum())


def look_counts(n: int, *further: int) -> list[int]:
    """1, 2, 4 and so on, up to all `n`."""
    return sorted({min(count, n) for count in (*(2**power for power in range(20)), *further)})
