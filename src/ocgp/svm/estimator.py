"""The weighted one-class SVM of Zhu et al. (2016), on scikit-learn's LIBSVM."""

from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.svm import OneClassSVM

from ocgp.base import Detector, check_number, check_rate
from ocgp.svm.weights import instance_weights

MAX_ITER = 2**31 - 1  # LIBSVM counts in 32 bits.


class WeightedOneClassSVM(Detector):
    """A one-class ν-SVM with an RBF kernel, in which rows near the boundary count for less.

    It never scales its input. A constant added to a column changes nothing.

    Parameters
    ----------
    nu : about this share of the training rows is rejected; strictly between 0 and 1.
    gamma : the kernel's coefficient. "scale" is 1 / the sum of the columns' variances, and
        "auto" is 1 / features, which suits only standardised rows.
    weighting : "neighbors" (Zhu et al.), "density", "fuzzy", "possibilistic" or "none".
    n_neighbors : k for the first two weightings. With fewer rows, all the others are neighbours.
    max_iter : the solver's iteration cap.

    Attributes
    ----------
    weights_ : a weight in (0, 1] for each training row.
    converged_ : False if the solver stopped at `max_iter`.
    centre_ : each column's lower median.
    svm_ : the `sklearn.svm.OneClassSVM` fitted to the rows minus `centre_`, with its own offset.
    offset_ : LIBSVM's, if the share of training rows under it is within a standard error of ν.
        Otherwise the training score that comes nearest to that share.
    """

    centre_: np.ndarray | float = 0.0  # for a pickle that has none
    weights_: np.ndarray
    svm_: OneClassSVM

    def __init__(
        self,
        nu: float = 0.5,
        gamma: float | str = "scale",
        weighting: str = "neighbors",
        n_neighbors: int = 20,
        max_iter: int = 1_000_000,
    ) -> None:
        self.nu = nu
        self.gamma = gamma
        self.weighting = weighting
        self.n_neighbors = n_neighbors
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from the targets X. `y` is ignored."""
        check_rate("nu", self.nu)
        is_number = isinstance(self.gamma, Real) and 0 < self.gamma < np.inf
        if not is_number and self.gamma not in ("scale", "auto"):
            raise ValueError(
                f"gamma must be 'scale', 'auto' or a positive number, not {self.gamma!r}."
            )
        check_number("n_neighbors", self.n_neighbors, Integral, 1)
        check_number("max_iter", self.max_iter, Integral, 1, MAX_ITER)
        X = self._training_rows(X)
        rounding = self._rounding(X)
        self.centre_ = self._centre(X)
        X = X - self.centre_
        gamma = self._gamma(X)
        self.weights_ = instance_weights(X, self.weighting, self.n_neighbors, gamma, rounding)
        # LIBSVM's multipliers sum to ν times the weights, and its tolerance is absolute. Tiny
        # weights or a tiny ν would end it before its first step.
        tolerance = 1e-3 * min(1, self.nu * len(X))
        self.svm_ = OneClassSVM(nu=self.nu, gamma=gamma, tol=tolerance, max_iter=self.max_iter)
        self.svm_.random_state = 0  # Unused by the solver, but None would draw from NumPy's global.
        self.svm_.fit(X, sample_weight=self.weights_ / self.weights_.mean())
        self.n_iter_ = self.svm_.n_iter_
        self.converged_ = self.svm_.fit_status_ == 0
        self.offset_ = self._offset(X)
        return self

    def _rounding(self, X: np.ndarray) -> float:
        """How far the rounding of the values can put two equal distances apart."""
        varying = X[:, np.ptp(X, axis=0) > 0]
        return 4 * float(np.spacing(np.abs(varying).max(axis=0)).sum())

    def _centre(self, X: np.ndarray) -> np.ndarray:
        # LIBSVM takes distances from dot products, which lose their digits far from the origin.
        # A value of the column is subtracted exactly, where its mean is not.
        return np.quantile(X, 0.5, axis=0, method="lower")

    def _gamma(self, X: np.ndarray) -> float:
        if self.gamma == "scale":
            variance = X.var(axis=0).sum()
            if variance < np.finfo(float).tiny:
                raise ValueError("The rows' spread is too small to measure. Rescale them.")
            return 1 / variance
        if self.gamma == "auto":
            return 1 / X.shape[1]
        return float(self.gamma)

    def _offset(self, X: np.ndarray) -> float:
        # LIBSVM can reject far more than ν: rows of little weight hardly count, and with repeated
        # rows or a narrow kernel most lie on the boundary, where rounding picks their side.
        scores = self.svm_.score_samples(X)
        own = float(self.svm_.offset_[0])
        if abs(np.mean(scores < own) - self.nu) <= np.sqrt(self.nu * (1 - self.nu) / len(X)):
            return own
        cuts, n_below = np.unique(np.sort(scores), return_index=True)
        return float(cuts[np.abs(n_below / len(X) - self.nu).argmin()])

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """The kernel sum over the support vectors."""
        rows = self._rows(X)
        return self.svm_.score_samples(rows - self.centre_)


class PlainOffsetSVM(WeightedOneClassSVM):
    """The SVM as the papers ran it, for the study, whose rows lie near the origin.

    It takes the rows and their distances as they are, and keeps LIBSVM's offset, whatever share
    of the rows that rejects.
    """

    def _rounding(self, X: np.ndarray) -> float:
        return 0.0

    def _centre(self, X: np.ndarray) -> np.ndarray:
        return np.zeros(X.shape[1])

    def _offset(self, X: np.ndarray) -> float:
        return float(self.svm_.offset_[0])
