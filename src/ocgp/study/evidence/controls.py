"""What Table 5's best-case selection yields when there is nothing, or little, to select."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ocgp.study.data.splits import stream
from ocgp.study.judging.looks import expected_best, look_counts
from ocgp.study.replication.archives import Runs


def looks(votes: Iterable[np.ndarray]) -> np.ndarray:
    """The rows accepted at each seed and number of votes: a line for each look at the test set."""
    return np.array([run >= required for run in votes for required in range(1, run.max() + 2)])


def best_by_looks(accepted: np.ndarray, labelings: Iterable[np.ndarray]) -> pd.DataFrame:
    counts = look_counts(len(accepted))
    best = [
        [expected_best(accuracies, n) for n in counts]
        for accuracies in ((accepted == labels).mean(axis=1) for labels in labelings)
    ]
    curve = pd.DataFrame({"looks": counts, "accuracy": np.mean(best, axis=0)})
    return curve.assign(all_looks=curve["looks"] == len(accepted))


def best_case_controls(runs: Runs, rows: list[dict[str, Any]], n_shuffles: int) -> pd.DataFrame:
    """Best-case accuracy by looks on each split: evolved, unevolved, and with shuffled labels."""
    splits: dict[tuple, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for row, name in zip(rows, runs.names, strict=True):
        splits[name.dataset, name.split][row["control"]].append(name)
    curves = []
    for (dataset, split), names in splits.items():
        evolved, unevolved = (
            looks(run.votes for run in runs.sweep_votes(names[control]).values())
            for control in ("evolved", "unevolved")
        )
        is_target = runs.experiment(names["unevolved"][0]).problem.split.is_target
        rng = stream("shuffle", split)
        for control, accepted, labelings in [
            ("evolved", evolved, [is_target]),
            ("unevolved", unevolved, [is_target]),
            ("shuffled", evolved, [rng.permutation(is_target) for _ in range(n_shuffles)]),
        ]:
            curve = best_by_looks(accepted, labelings)
            curves.append(curve.assign(split=split, control=control, dataset=dataset))
    return pd.concat(curves)
