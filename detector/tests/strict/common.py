import numpy as np
import pandas as pd

from wrongcells.strict.rulebook import Rulebook
from wrongcells.tables.schema import Schema


def learn(table):
    return Rulebook.learn(table, Schema.learn(table))


def rules(table):
    return learn(table).listing()["rule"].tolist()


def wrong(table):
    """The reason for each wrong cell, by its row and column."""
    found = learn(table).wrong_cells(table)
    return dict(zip(zip(found["row"], found["column"], strict=True), found["reason"], strict=True))


def amounts(n=400, seed=0):
    rng = np.random.default_rng(seed)
    columns = {name: rng.lognormal(4, 0.5, n).round(2) for name in "abc"}
    return pd.DataFrame(columns | {"n": rng.integers(1, 12, n)}), rng
