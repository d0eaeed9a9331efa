"""Fit the binary ν-SVM on the outliers that matter, and check the others against its margin.

In a tight ball of 100,000 outliers LIBSVM takes minutes for one ν, though few become support
vectors. A row beyond the margin has a multiplier of 0, so leaving it out changes no solution.
"""

import numpy as np
from sklearn.base import clone
from sklearn.svm import NuSVC

STEP = 2000  # outliers that join at a time
CHUNK = 128  # rows whose kernel values stay in the processor's cache


def kernel_sums(X: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row, the weighted sum of Equation 8 over the centres. It only picks rows."""
    gamma = 1 / X.shape[1]
    # One product gives -γ‖x - c‖², from the rows (x, ‖x‖², 1) and the centres (2c, -1, -‖c‖²).
    X = np.column_stack([X, np.square(X).sum(axis=1), np.ones(len(X))])
    across = np.vstack([2 * centres.T, -np.ones(len(centres)), -np.square(centres).sum(axis=1)])
    across = gamma * across
    sums = np.empty(len(X))
    for start in range(0, len(X), CHUNK):
        exponents = X[start : start + CHUNK] @ across
        sums[start : start + CHUNK] = np.exp(exponents, out=exponents) @ weights
    return sums


def largest(values: np.ndarray, among: np.ndarray, n: int) -> np.ndarray:
    """In the rows' order: the order of nearly equal values would depend on the processor."""
    return np.sort(among[np.argsort(-values[among], kind="stable")[:n]])


def fit_on_working_set(svm: NuSVC, targets: np.ndarray, outliers: np.ndarray) -> NuSVC:
    """As `svm` fitted on all rows, up to the solver's tolerance. Its γ must be "auto"."""
    total = svm.nu * (len(targets) + len(outliers))  # of the multipliers, which must stay the same
    nearness = kernel_sums(outliers, targets, np.ones(len(targets)))
    chosen = largest(nearness, np.arange(len(outliers)), max(STEP, 2 * len(targets)))
    while True:
        labels = np.repeat([1, -1], [len(targets), len(chosen)])
        fitted = clone(svm).set_params(nu=total / len(labels))
        fitted.fit(np.vstack([targets, outliers[chosen]]), labels)
        sums = kernel_sums(outliers, fitted.support_vectors_, fitted.dual_coef_[0])
        # The solver leaves some rows a little inside the margin, so others may be as far in.
        idle = np.delete(chosen, fitted.support_[labels[fitted.support_] < 0] - len(targets))
        allowed = sums[idle].max(initial=-1 - fitted.intercept_[0]) + 1e-9
        sums[chosen] = -np.inf
        inside = np.flatnonzero(sums > allowed)
        if not len(inside):
            return fitted
        chosen = np.append(chosen, largest(sums, inside, STEP))
