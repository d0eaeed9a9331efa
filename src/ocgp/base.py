"""What the estimators share: scikit-learn's outlier conventions, and checks of their input."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

MAX_MAGNITUDE = 1e30  # of training values; it leaves float32 room for the outliers around them


def check_number(name: str, value: Any, kind: type, low: float, high: float = np.inf) -> None:
    """Unlike scikit-learn's `check_scalar`, it refuses True, and NaN, with a ValueError."""
    if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high:  # type: ignore[operator]
        what = "a number" if kind is Real else "an integer"
        limits = f"from {low} to {high}" if high < np.inf else f"of at least {low}"
        raise ValueError(f"{name} must be {what} {limits}, not {value!r}.")


def check_rate(name: str, value: float) -> None:
    if not (isinstance(value, Real) and 0 < value < 1):
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value!r}.")


def symbol(name: str) -> str:
    """A name for use in formulas: one such as `in-flow` must not read as arithmetic."""
    return name if name.isidentifier() else f"`{name}`"


class Detector(OutlierMixin, BaseEstimator):
    """A one-class estimator: +1 is the target, and a higher score is more normal."""

    offset_: float

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        raise NotImplementedError

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The score minus `offset_`: negative for an outlier."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> np.ndarray:
        """+1 for a target and -1 for an outlier. A score tied with `offset_` is a target."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def _training_rows(self, X: ArrayLike, min_rows: int = 2) -> np.ndarray:
        # A fit that fails must not leave the old model beside the new features.
        self.__dict__.pop("offset_", None)
        rows = self._validated(X, dtype=np.float64, order="C", ensure_min_samples=min_rows)
        low = rows.min(axis=0)
        high = rows.max(axis=0)
        if (low == high).all():
            raise ValueError("All training rows are identical, so there is no spread to learn.")
        too_large = np.flatnonzero(np.maximum(-low, high) > MAX_MAGNITUDE)
        if too_large.size:
            name = self._names()[too_large[0]]
            raise ValueError(f"Feature {name!r} has values beyond {MAX_MAGNITUDE:g}. Rescale it.")
        return rows

    def _rows(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "offset_")
        return self._validated(X, dtype=[np.float64, np.float32], reset=False)

    def _validated(self, X: ArrayLike, **options: Any) -> np.ndarray:
        try:
            return validate_data(self, X, **options)
        except TypeError as error:
            if "NAType" in str(error):
                raise ValueError("X has missing values (pd.NA). Fill them first.") from None
            raise

    def _format_version(self) -> int:
        return 1

    def _saved_params(self) -> dict[str, Any]:
        return self.get_params()

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "offset_")

    def _symbols(self) -> list[str]:
        return [symbol(name) for name in self._names()]

    def _names(self) -> list[str]:
        if hasattr(self, "feature_names_in_"):
            return [str(name) for name in self.feature_names_in_]
        return [f"x{i}" for i in range(self.n_features_in_)]
