"""A test of learning: one column is a formula of two others, and the other class breaks it."""

import numpy as np

from ocgp.study.data.splits import Split, stream

OPERATIONS = (np.add, np.subtract, np.multiply, np.divide)
NOISE = 0.02
N_TEST = 300


def planted_problem(
    number: int, n_train: int = 150, n_columns: int = 5
) -> tuple[Split, np.ndarray]:
    """A split whose other rows have the planted column shuffled, and the three columns involved."""
    rng = stream("planted", number)
    X = rng.uniform(1, 3, (n_train + 2 * N_TEST, n_columns))
    planted, a, b = involved = rng.permutation(n_columns)[:3]
    X[:, planted] = OPERATIONS[number % 4](X[:, a], X[:, b]) + rng.normal(0, NOISE, len(X))
    X[-N_TEST:, planted] = rng.permutation(X[-N_TEST:, planted])
    names = np.array([f"x{i}" for i in range(n_columns)])
    is_target = np.arange(2 * N_TEST) < N_TEST
    rows = 2 * N_TEST * number + np.arange(2 * N_TEST)  # No two problems share one.
    train = X[:n_train]
    test = X[n_train:]
    return Split(names, train, n_train, test, is_target, np.arange(n_train), X[:0], rows), involved
