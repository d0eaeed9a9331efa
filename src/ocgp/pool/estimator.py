"""A pool of short runs of the one-class GP, as a scikit-learn estimator."""

from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tqdm import trange

from ocgp.base import Detector, check_number, check_rate
from ocgp.explanation import explanation
from ocgp.pool.columns import Fence, Scaling
from ocgp.pool.evidence import Reasons
from ocgp.pool.voters import Voters, short_run

MIN_ROWS = 10
MAX_ROWS = 10_000  # A fit learns from a random sample of a longer table.
RUN_TARGETS = 192  # three archives of 64, which the engine sorts at once


class PooledGP(Detector):
    """Many short runs of the one-class GP, whose programs all vote together.

    It standardises its input, and keeps no training rows. docs/pool.md describes the method.

    Parameters
    ----------
    false_alarm_rate : the share of fresh targets to reject; strictly between 0 and 1.
    random_state : None, a seed or a NumPy generator.
    n_runs : runs to pool. Each learns from a random half of the targets, and at most 192.
    n_blocks : the length of each run, as for `OneClassGP`.
    evolve : if False, no program breeds, and the archives only choose among random ones.
    verbose : show a progress bar.

    Attributes
    ----------
    n_programs_ : the programs that vote.
    offset_ : the score under which `false_alarm_rate` of the targets fall, when each is scored
        only by the runs that did not see it.
    """

    def __init__(
        self,
        false_alarm_rate: float = 0.1,
        random_state: Any = None,
        *,
        n_runs: int = 60,
        n_blocks: int = 25,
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
        self._check_parameters()
        rng = np.random.default_rng(self.random_state)
        targets = self._training_rows(X, MIN_ROWS)
        if len(targets) > MAX_ROWS:
            targets = targets[rng.choice(len(targets), MAX_ROWS, replace=False)]
        self._scaling = Scaling.learn(targets)
        self._fence = Fence.learn(targets)
        standardised = self._scaling.apply(targets)
        # Each target is also judged as if it were fresh. Programs would then not read a column
        # in which it alone stands out.
        others = Fence.around_the_others(targets)
        as_fresh = self._scaling.apply(np.where(others.low == others.high, others.low, targets))

        runs = []
        votes = np.zeros(len(targets), np.int64)  # from the runs that did not see the row
        possible = np.zeros(len(targets), np.int64)
        n_seen = min(RUN_TARGETS, len(targets) // 2)
        for _ in trange(self.n_runs, unit="run", disable=not self.verbose):
            seen, unseen = np.split(rng.permutation(len(targets)), [n_seen])
            run = short_run(rng, standardised[seen], int(self.n_blocks), self.evolve)
            runs.append(run)
            votes[unseen] += run.votes(as_fresh)[unseen]
            possible[unseen] += run.n_votes()
        self._voters = Voters.pooled(runs)
        self.n_programs_ = len(self._voters.codes)

        judged = possible > 0
        scores = votes[judged] / possible[judged] - others.n_outside(targets)[judged]
        # A fresh score falls under the k-th lowest of n with a chance of k / (n + 1).
        self.offset_ = float(np.quantile(scores, self.false_alarm_rate, method="weibull"))
        return self

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """The share of all votes that a row gets, less 1 for each value beyond the fence."""
        rows = self._rows(X)
        votes = self._voters.votes(self._scaling.apply(rows))
        return votes / self._voters.n_votes() - self._fence.n_outside(rows)

    def explain(self, X: ArrayLike, top: int = 3) -> pd.DataFrame:
        """For each row, up to `top` formulas that refuse it: their value, and the band expected.

        A formula's weight is the share of its votes that it withholds; among equals the shortest
        comes first. A column far outside its training range leads, with a weight of 1.
        """
        rows = self._rows(X)
        reasons = Reasons(self._voters, self._scaling, self._fence, self._names())
        return explanation(X, rows, reasons.judge, len(reasons.formulas), top)

    def _check_parameters(self) -> None:
        check_rate("false_alarm_rate", self.false_alarm_rate)
        check_number("n_runs", self.n_runs, Integral, 1, 10**6)
        check_number("n_blocks", self.n_blocks, Integral, 1, 10**12)
        if not isinstance(self.evolve, bool | np.bool_):
            raise ValueError(f"evolve must be True or False, not {self.evolve!r}.")
