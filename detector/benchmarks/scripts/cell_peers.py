"""The detectors that `FormulaDetector` is compared with on wrong cells."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

FOR_NUMBERS = {"objective": "regression", "num_iterations": 100, "num_leaves": 16}
FOR_CATEGORIES = {"objective": "multiclass", "num_iterations": 30, "num_leaves": 8}
FOR_BOTH = {"min_data_in_leaf": 5, "num_threads": 1, "deterministic": True, "verbose": -1}


class OnIndicators:
    """A detector behind standardised numbers and indicators, with medians in the gaps."""

    def __init__(self, detector: Any) -> None:
        self.detector = detector

    def fit(self, table: pd.DataFrame) -> Self:
        encoder = make_column_transformer(
            (SimpleImputer(strategy="median"), make_column_selector(dtype_include="number")),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        )
        self.encoder = make_pipeline(encoder, StandardScaler())
        self.detector.fit(self.encoder.fit_transform(table))
        return self

    def score_samples(self, table: pd.DataFrame) -> np.ndarray:
        return self.detector.score_samples(self.encoder.transform(table))


class BoostedTrees:
    """A LightGBM model for each column, from all the others. Text must have the category dtype.

    The last quarter of the training rows shows which errors are usual.
    """

    def fit(self, table: pd.DataFrame) -> Self:
        import lightgbm  # an optional extra

        n_fit = 3 * len(table) // 4
        self.models, self.usual = {}, {}
        for name in table:
            rows, options = table[:n_fit].dropna(subset=[name]), FOR_NUMBERS
            target = rows[name]
            if target.dtype == "category":
                options = FOR_CATEGORIES | {"num_class": len(target.cat.categories)}
                target = target.cat.codes
            data = lightgbm.Dataset(rows.drop(columns=name), target)
            self.models[name] = lightgbm.train(options | FOR_BOTH, data)
            errors = self.errors(table[n_fit:], name)
            self.usual[name] = np.sort(errors[~np.isnan(errors)])
        return self

    def errors(self, table: pd.DataFrame, name: str) -> np.ndarray:
        predicted: Any = self.models[name].predict(table.drop(columns=name), num_threads=1)
        if table[name].dtype != "category":
            return np.abs(table[name].to_numpy(float) - predicted)
        codes = table[name].cat.codes.to_numpy()
        chance = predicted[np.arange(len(table)), codes]
        return np.where(codes < 0, np.nan, -np.log(np.maximum(chance, 1e-300)))

    def surprises(self, table: pd.DataFrame) -> pd.DataFrame:
        """Minus the log of each error's rank among the usual ones, growing on past the largest."""
        found = {}
        for name, usual in self.usual.items():
            errors = np.nan_to_num(self.errors(table, name))
            rank = (1 + len(usual) - np.searchsorted(usual, errors)) / (1 + len(usual))
            found[name] = np.log(np.maximum(errors / usual.max(initial=1e-12), 1) / rank)
        return pd.DataFrame(found, table.index)

    def score_samples(self, table: pd.DataFrame) -> np.ndarray:
        return -self.surprises(table).max(axis=1).to_numpy()
