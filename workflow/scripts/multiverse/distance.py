"""How far a reading is from the paper, by Table 4 and the SVMs' accuracies alone.

Three groups of figures count equally, each by its mean squared difference over the data sets:

- the quartiles of the participants, as shares of the archives' places, in units of 10 points;
- the quartiles of the GP's accuracy, in units of 5 points;
- the best accuracies of the one-class and the binary SVM, in units of 5 points.

The distance is the root of their mean. Table 4 names no vote threshold, so the nearest of three
counts, the same for all data sets. The GP's best cases and detection rates play no part.
"""

import numpy as np
import pandas as pd

from ocgp.study.names import THRESHOLDS

PARTICIPATION_UNIT = 0.10
ACCURACY_UNIT = 0.05
QUARTILES = {"_q1": "_q1", "": "_median", "_q3": "_q3"}  # our columns' endings, and the paper's
SVM_FIGURES = ["best_ocsvm", "best_nusvm"]


def distance(figures: pd.DataFrame, paper: pd.DataFrame) -> tuple[float, str]:
    """From one reading's figures, indexed by data set. Also the threshold that gives it."""
    paper = paper.loc[figures.index]

    def quartile_gaps(ours: str, theirs: str) -> np.ndarray:
        return np.array(
            [figures[ours + a].values - paper[theirs + b].values for a, b in QUARTILES.items()]
        )

    participation = quartile_gaps("participants", "participants") / figures["capacity"].to_numpy()
    svms = np.array([figures[name].values - paper[name].values for name in SVM_FIGURES])
    shared = np.mean((participation / PARTICIPATION_UNIT) ** 2) + np.mean(
        (svms / ACCURACY_UNIT) ** 2
    )
    own = {t: np.mean((quartile_gaps(t, "accuracy") / ACCURACY_UNIT) ** 2) for t in THRESHOLDS}
    threshold = min(own, key=own.__getitem__)
    return float(np.sqrt((shared + own[threshold]) / 3)), threshold


def medians_distance(figures: pd.DataFrame, paper: pd.DataFrame) -> float:
    """The root mean square miss of Table 4's medians, in units of 3 programs or 3 points."""
    paper = paper.loc[figures.index]
    programs = (figures["participants"] - paper["participants_median"]) / 3
    points = (figures["accuracy_best"] - paper["accuracy_median"]) / 0.03
    return float(np.sqrt(np.mean(np.square([programs, points]))))
