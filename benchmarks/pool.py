"""`PooledGP` beside `OneClassGP` and Isolation Forest: fitting, growth and scoring."""

import numpy as np
from sklearn.ensemble import IsolationForest

from benchmarks.common import peak_megabytes, seconds
from ocgp import OneClassGP, PooledGP


def table(n_rows: int, n_columns: int = 10) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(n_rows, n_columns))


def main() -> None:
    pool = PooledGP(random_state=0).fit(table(20))  # Compile.
    forest = IsolationForest(random_state=0)
    for n_columns in (3, 10, 100):
        X = table(200, n_columns)
        time = seconds(pool.fit, X)
        print(
            f"fit, 200 rows of {n_columns} columns: {time:.2f} s; "
            f"{time / seconds(OneClassGP(random_state=0).fit, X):.1f}x OneClassGP's time; "
            f"{time / seconds(forest.fit, X):.1f}x Isolation Forest's"
        )
    for n_rows in (10_000, 100_000):
        X = table(n_rows)
        time = seconds(pool.fit, X)
        print(
            f"fit, {n_rows:,} rows of 10 columns: {time:.2f} s; "
            f"{time / seconds(forest.fit, X):.1f}x Isolation Forest's time"
        )
    for n_rows in (1, 100_000):
        X = table(n_rows)
        time = seconds(pool.score_samples, X)
        print(
            f"scoring {n_rows:,} rows: {time:.4f} s for {pool.n_programs_} programs; "
            f"{time / seconds(forest.score_samples, X):.2f}x Isolation Forest's time; "
            f"{peak_megabytes(pool.score_samples, X):.1f} MB"
        )
