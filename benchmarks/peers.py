"""Time Operon or gplearn on expression trees. A subprocess: a wrong call to Operon aborts Python.

A tree is a feature's number, or [op, left, right].
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.common import seconds


def operon(trees: list, X: np.ndarray) -> Callable[[], np.ndarray]:
    import pyoperon

    dataset = pyoperon.Dataset(X)  # a view: X must outlive it
    hashes = [variable.Hash for variable in sorted(dataset.Variables, key=lambda v: v.Index)]
    operators = [pyoperon.Node.Add, pyoperon.Node.Sub, pyoperon.Node.Mul, pyoperon.Node.Div]

    def postfix(tree: list | int) -> list:
        if isinstance(tree, int):
            node = pyoperon.Node(pyoperon.NodeType.Variable, hashes[tree])
            node.Value = 1.0
            return [node]
        return [*postfix(tree[2]), *postfix(tree[1]), operators[tree[0]]()]

    built = [pyoperon.Tree(postfix(tree)).UpdateNodes() for tree in trees]
    out = np.zeros(len(trees) * len(X), np.float32)
    rows = pyoperon.Range(0, len(X))

    def work() -> np.ndarray:
        pyoperon.EvaluateTrees(built, dataset, rows, out, 1)
        return out.reshape(len(trees), -1)

    return work


def gplearn(trees: list, X: np.ndarray) -> Callable[[], list]:
    from gplearn._program import _Program
    from gplearn.functions import add2, div2, mul2, sub2

    def prefix(tree: list | int) -> list:
        if isinstance(tree, int):
            return [tree]
        return [(add2, sub2, mul2, div2)[tree[0]], *prefix(tree[1]), *prefix(tree[2])]

    # Only `program` matters to `execute`.
    programs = [
        _Program([], {}, (1, 1), "", 0, None, None, 0, 0, None, program=prefix(t)) for t in trees
    ]
    columns = np.asfortranarray(X, np.float64)
    return lambda: [program.execute(columns) for program in programs]


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    prepare = {"pyoperon": operon, "gplearn": gplearn}[sys.argv[1]]
    X = np.asfortranarray(np.load(folder / "X.npy"))
    work = prepare(json.loads((folder / "trees.json").read_text()), X)
    np.save(folder / "out.npy", work())
    print(seconds(work, repeats=30))
