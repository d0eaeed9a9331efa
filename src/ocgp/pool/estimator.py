"""A pool of short runs of the one-class GP, as a scikit-learn estimator."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from ocgp.base import Detector, check_number
from ocgp.engine import vote
from ocgp.engine.evolve import evolve
from ocgp.engine.settings import Settings
from ocgp.gp.post_processing import fence_around, participants, refit_cutoffs
from ocgp.outliers import sample_outliers


class PooledGP(Detector):
    """Many short runs of the one-class GP, each on a sample of the targets, vote together."""

    def __init__(
        self,
        false_alarm_rate: float = 0.1,
        random_state: Any = None,
        *,
        n_runs: int = 40,
        n_blocks: int = 50,
        evolve: bool = True,
        verbose: bool = False,
    ) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.random_state = random_state
        self.n_runs = n_runs
        self.n_blocks = n_blocks
        self.evolve = evolve
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from the targets X. `y` is ignored."""
        check_number("false_alarm_rate", self.false_alarm_rate, Real, 0, 1)
        check_number("n_runs", self.n_runs, Integral, 2)
        check_number("n_blocks", self.n_blocks, Integral, 1)
        X = self._training_rows(X, min_rows=8)
        self._mean = X.mean(axis=0)
        self._scale = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        X = (X - self._mean) / self._scale
        rng = np.random.default_rng(self.random_state)
        settings = Settings() if self.evolve else Settings(n_tournaments=0)
        self._runs = []
        total = np.zeros(len(X))
        n_unseen = np.zeros(len(X))
        for _ in tqdm(range(self.n_runs), unit="run", disable=not self.verbose):
            seen = rng.choice(len(X), min(200, len(X) // 2), replace=False)
            outliers = sample_outliers(X, 2500, rng, centre="centroid").astype(np.float32)
            archived = evolve(rng, X[seen], outliers, settings, self.n_blocks)
            archive = refit_cutoffs(archived, X[seen], outliers, 8, settings.reading, self._names())
            programs = participants(archive, 0.1, settings.reading)
            codes = [program.code for program in programs]
            central = np.quantile(vote.outputs(codes, 8, X[seen]), [0.05, 0.95], axis=1).T
            bands = [*central, *((program.low, program.high) for program in programs)]
            run = codes + codes, 8, bands, fence_around(X)
            self._runs.append(run)
            unseen = np.ones(len(X))
            unseen[seen] = 0
            total += unseen * vote.count_votes(*run, X)
            n_unseen += unseen
        out_of_bag = total[n_unseen > 0] / n_unseen[n_unseen > 0]
        self.offset_ = float(np.quantile(out_of_bag, self.false_alarm_rate, method="weibull"))
        return self

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """The mean votes of a run."""
        X = (self._rows(X) - self._mean) / self._scale
        return sum(vote.count_votes(*run, X) for run in self._runs) / len(self._runs)
