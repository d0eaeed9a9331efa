"""Does a run decompose the problem? What its participants cover, and how its blocks went."""

import numpy as np
import pandas as pd

from ocgp.engine.membership import cutoff_widths
from ocgp.gp.post_processing import Ensemble


def at_cap(ensemble: Ensemble) -> np.ndarray:
    """For each participant, 1 if its band is the widest that is tried; NaN if it has no spread."""
    widths = ensemble.half_widths()
    return np.where(np.isnan(widths), np.nan, widths == cutoff_widths(ensemble.reading).max())


def own_targets(accepts: np.ndarray) -> np.ndarray:
    """For each participant, the targets that no other accepts."""
    return (accepts & (accepts.sum(axis=0) == 1)).sum(axis=1)


def decomposition(
    ensemble: Ensemble, targets: np.ndarray, course: pd.DataFrame
) -> dict[str, float]:
    """A run's figures: on its training targets, and on the blocks of its second half."""
    accepts = ensemble.accepts(targets)
    late = course[course["block"] >= course["block"].max() / 2]
    each = pd.DataFrame(
        {
            "participant_dr": accepts.mean(axis=1),
            "needed_share": own_targets(accepts) > 0,
            "capped_share": at_cap(ensemble),
            "instructions": [len(program.code) for program in ensemble.programs],
        },
        dtype=float,
    )
    return each.mean().to_dict() | {
        "coverage": accepts.any(axis=0).mean(),
        "widest_dr": accepts.mean(axis=1).max(initial=0),
        "front_share": (late["front"] / late["entrants"]).mean(),
        "overlap_equals_count": late["overlap_equals_count"].mean(),
    }
