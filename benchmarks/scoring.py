"""Scoring a million rows, against the same formulas in NumPy and scikit-learn's one-class SVM."""

import numpy as np
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import OneClassSVM

from benchmarks.common import DATASETS, peak_megabytes, seconds, training_data
from ocgp import OneClassGP


def main() -> None:
    for name in DATASETS:
        targets, outliers, n_archives = training_data(name)
        model = OneClassGP(n_archives=n_archives, random_state=0).fit(targets, outliers=outliers)
        X = np.random.default_rng(0).choice(targets, 1_000_000)
        exported: dict = {}
        exec(model.to_python(), exported)
        scaler = MinMaxScaler((-1, 1)).fit(targets)
        # The smallest ν of the grid has the fewest support vectors, and so scores fastest.
        svm = OneClassSVM(nu=0.1, gamma="auto").fit(scaler.transform(targets))
        time = seconds(model.score_samples, X, repeats=5)
        print(
            f"{name}: {time:.3f} s for {len(model.programs_)} programs; "
            f"{seconds(exported['score_samples'], X) / time:.1f}x NumPy; "
            f"{seconds(svm.score_samples, scaler.transform(X)) / time:.0f}x OneClassSVM; "
            f"{peak_megabytes(model.votes, X) - 4:.1f} MB beside the 4 MB of votes"
        )
