"""The one-class GP of Curry and Heywood (2007), as a scikit-learn estimator."""

import copy
import os
import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_array, check_is_fitted
from tqdm import tqdm

from ocgp import storage
from ocgp.base import Detector
from ocgp.engine.course import COURSE
from ocgp.engine.evolve import NO_COURSE, Archived, evolve
from ocgp.engine.settings import Settings
from ocgp.explanation import Evidence, explanation
from ocgp.gp.export import gp_source
from ocgp.gp.parameters import checked_settings
from ocgp.gp.post_processing import (
    Ensemble,
    fence_around,
    participants,
    refit_cutoffs,
    votes_required,
)
from ocgp.gp.state import Fitted
from ocgp.outliers import sample_outliers

TABLE_2 = Settings()


class OneClassGP(Detector):
    """Small programs, each voting for the rows on which its output stays in a narrow band.

    The defaults are the paper's Table 2. It never scales its input, and computes in float32.

    Parameters
    ----------
    n_blocks : level 1 block selections; the length of the run.
    n_archives : target partitions, each with an archive. The paper has about 50 targets in each.
    n_outliers : artificial outliers to draw, unless `fit` is given some.
    random_state : None, a seed or a NumPy generator.
    max_fpr : programs that accept a larger share of the artificial outliers are dropped.
    min_votes : votes that make a row a target. None: the best DR minus FPR on the training data.
    population_size, max_pages, page_size, p_crossover, p_mutation, p_swap, n_registers :
        the linear GP of section 3.1.
    outlier_partition_size, max_subsets, n_tournaments, subset_size :
        the balanced block algorithm of section 3.3. `n_tournaments=0` turns evolution off.
    archive_size : programs in each archive.
    reading : names of other readings of the paper and of ablations; see docs/method.md.
    verbose : show a progress bar.

    Attributes
    ----------
    archive_ : the programs of all archives.
    programs_ : the distinct ones that pass the FPR filter, and vote. They print with feature names.
    min_votes_ : the votes required. `offset_` is half a vote less.
    """

    def __init__(
        self,
        n_blocks: int = 2000,
        n_archives: int = 3,
        n_outliers: int = 10_000,
        random_state: Any = None,
        *,
        max_fpr: float = 0.1,
        min_votes: int | None = None,
        population_size: int = TABLE_2.population_size,
        max_pages: int = TABLE_2.max_pages,
        page_size: int = TABLE_2.page_size,
        p_crossover: float = TABLE_2.p_crossover,
        p_mutation: float = TABLE_2.p_mutation,
        p_swap: float = TABLE_2.p_swap,
        n_registers: int = TABLE_2.n_registers,
        outlier_partition_size: int = TABLE_2.outlier_partition_size,
        max_subsets: int = TABLE_2.max_subsets,
        n_tournaments: int = TABLE_2.n_tournaments,
        subset_size: int = TABLE_2.subset_size,
        archive_size: int = TABLE_2.archive_size,
        reading: Sequence[str] = (),
        verbose: bool = False,
    ) -> None:
        self.n_blocks = n_blocks
        self.n_archives = n_archives
        self.n_outliers = n_outliers
        self.random_state = random_state
        self.max_fpr = max_fpr
        self.min_votes = min_votes
        self.population_size = population_size
        self.max_pages = max_pages
        self.page_size = page_size
        self.p_crossover = p_crossover
        self.p_mutation = p_mutation
        self.p_swap = p_swap
        self.n_registers = n_registers
        self.outlier_partition_size = outlier_partition_size
        self.max_subsets = max_subsets
        self.n_tournaments = n_tournaments
        self.subset_size = subset_size
        self.archive_size = archive_size
        self.reading = reading
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: object = None, outliers: ArrayLike | None = None) -> Self:
        """Learn from the targets X, against ready-made or fresh outliers. `y` is ignored."""
        return self._fit(X, outliers, NO_COURSE)

    def fit_course(self, X: ArrayLike, outliers: ArrayLike | None = None) -> pd.DataFrame:
        """The same fit. Return its course: a row for each block, as in `ocgp.engine.course`."""
        checked_settings(self.get_params())
        course = np.zeros(self.n_blocks, COURSE)
        self._fit(X, outliers, course)
        return pd.DataFrame(course, pd.RangeIndex(1, len(course) + 1, name="block")).reset_index()

    def _fit(self, X: ArrayLike, outliers: ArrayLike | None, course: np.ndarray) -> Self:
        settings = checked_settings(self.get_params())
        X = self._training_rows(X)
        # Separate streams: evolution is the same whether or not the outliers are drawn here.
        outlier_seed, evolution_seed = np.random.default_rng(self.random_state).integers(
            2**63, size=2
        )
        if outliers is None:
            outliers = sample_outliers(X, self.n_outliers, outlier_seed)
        outliers = self._outlier_rows(outliers)
        settings = settings._replace(n_archives=min(settings.n_archives, len(X)))
        rng = np.random.default_rng(evolution_seed)
        with tqdm(total=self.n_blocks, unit="block", disable=not self.verbose) as bar:
            archived = evolve(rng, X, outliers, settings, int(self.n_blocks), bar.update, course)
        self._n_registers = settings.n_registers
        self._reading = settings.reading
        self._applied = self.get_params() | {"reading": tuple(self.reading)}
        return self._post_process(archived, X, outliers, stacklevel=4)

    def post_process(self, X: ArrayLike, outliers: ArrayLike) -> Self:
        """Repeat section 3.7 on the training data, to apply a new `max_fpr` or `min_votes`."""
        checked_settings(self.get_params())
        X = self._rows(X)
        archived = [Archived(p.code, p.mean, p.deviation, p.written) for p in self.archive_]
        return self._post_process(archived, X, self._outlier_rows(outliers))

    def _post_process(
        self, archived: list[Archived], X: np.ndarray, outliers: np.ndarray, stacklevel: int = 3
    ) -> Self:
        machine = self._n_registers, self._reading
        self.archive_ = refit_cutoffs(archived, X, outliers, *machine, self._symbols())
        self.programs_ = participants(self.archive_, self.max_fpr, self._reading)
        if not self.programs_:
            warnings.warn(
                f"No program passed the FPR filter (max_fpr={self.max_fpr}), so every row will be "
                "rejected. Raise max_fpr or n_blocks.",
                stacklevel=stacklevel,
            )

        self._fence = fence_around(X)
        votes = self._ensemble().votes
        if self.min_votes is None:
            self.min_votes_ = votes_required(votes(X), votes(outliers))
        else:
            self.min_votes_ = int(self.min_votes)
        self.offset_ = self.min_votes_ - 0.5
        self._applied = self._applied_params() | {
            "max_fpr": self.max_fpr,
            "min_votes": self.min_votes,
        }
        return self

    def votes(self, X: ArrayLike) -> np.ndarray:
        """How many programs accept each row."""
        rows = self._rows(X)
        return self._ensemble().votes(rows, self._fence)

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """The votes, as floats."""
        return self.votes(X).astype(np.float64)

    def explain(self, X: ArrayLike, top: int = 3) -> pd.DataFrame:
        """For each row, up to `top` formulas that refuse it: their value, and the band expected.

        A formula's weight is the share of training targets that it accepts. A feature far outside
        its training range comes first, with a weight of 1.
        """
        rows = self._rows(X)
        ensemble = self._ensemble()
        formulas = np.array(self._names() + [p.formula for p in self.programs_], dtype=object)
        weights = np.array([1.0] * rows.shape[1] + [program.dr for program in self.programs_])
        low, high = np.vstack([self._fence, ensemble.bands()]).T

        @np.errstate(over="ignore")
        def judge(chunk: np.ndarray) -> Evidence:
            values = np.hstack([chunk.astype(np.float32), ensemble.outputs(chunk).T])
            return Evidence(formulas, values, low, high, weights)

        return explanation(X, rows, judge, len(formulas), top)

    def to_python(self) -> str:
        """Source text that needs only NumPy, and defines `score_samples(X)` and `predict(X)`."""
        check_is_fitted(self, "offset_")
        by_name = hasattr(self, "feature_names_in_")
        return gp_source(
            self.programs_,
            self._n_registers,
            self._fence,
            self.offset_,
            self._names(),
            by_name,
            self._reading.quotient(),
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, for `ocgp.load`, with the parameters that made it."""
        storage.save(copy.copy(self).set_params(**self._applied_params()), path)

    def _applied_params(self) -> dict[str, Any]:
        """The parameters as of the last fit; `set_params` alone changes no model."""
        return getattr(self, "_applied", self.get_params())

    def _ensemble(self) -> Ensemble:
        return Ensemble(self.programs_, self._n_registers, self._reading)

    def _outlier_rows(self, outliers: ArrayLike) -> np.ndarray:
        rows = check_array(outliers, dtype=np.float32, input_name="outliers")
        renamed = isinstance(outliers, pd.DataFrame) and hasattr(self, "feature_names_in_")
        if rows.shape[1] != self.n_features_in_ or (
            renamed and list(outliers.columns) != self._names()  # type: ignore[union-attr]
        ):
            raise ValueError(
                f"outliers must have the {self.n_features_in_} features of X, in order."
            )
        return rows

    def _state(self) -> dict[str, Any]:
        machine = self._n_registers, self._reading
        return Fitted(*machine, self.archive_, self.programs_, self._fence, self.min_votes_).state()

    def _restore(self, state: dict[str, Any]) -> None:
        fitted = Fitted.restore(state, self._symbols())
        self._n_registers = fitted.n_registers
        self._reading = fitted.reading
        self.archive_ = fitted.archive
        self.programs_ = fitted.participants
        self._fence = fitted.fence
        self.min_votes_ = fitted.min_votes
        self.offset_ = self.min_votes_ - 0.5
        self.reading = tuple(self.reading)
        self._applied = self.get_params()
