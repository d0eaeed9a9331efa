"""Equation 7 and its relatives. The target class is the positive one."""

import numpy as np


def rates(accepted: np.ndarray, is_target: np.ndarray) -> dict[str, float]:
    return {
        "dr": float(accepted[is_target].mean()),
        "fpr": float(accepted[~is_target].mean()),
        "accuracy": float((accepted == is_target).mean()),
    }


def auroc(scores: np.ndarray, is_target: np.ndarray) -> float:
    """The chance that a target outscores another row; a tie counts half."""
    others = np.sort(scores[~is_target])
    targets = scores[is_target]
    below = others.searchsorted(targets, "left") + others.searchsorted(targets, "right")
    return float(below.mean() / (2 * len(others)))


def quality(decisions: np.ndarray, is_target: np.ndarray) -> dict[str, float]:
    """The measures of the fair comparison, from a decision function."""
    found = rates(decisions >= 0, is_target)
    balanced = (found["dr"] + 1 - found["fpr"]) / 2
    return {
        "auroc": auroc(decisions, is_target),
        "balanced_accuracy": balanced,
        "dr": found["dr"],
        "fpr": found["fpr"],
    }
