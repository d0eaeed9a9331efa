"""The estimator: fitting, calibration, reasons, and what a user can take home."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data
from tqdm import tqdm

from ocgp import storage
from ocgp.base import Detector, check_number, symbol
from ocgp.formulas import intake
from ocgp.formulas.explaining import drift
from ocgp.formulas.explaining.reasons import explanation, flag_table, reasons
from ocgp.formulas.explaining.rule_table import rule_table
from ocgp.formulas.learning import folds
from ocgp.formulas.learning.learner import Learner
from ocgp.formulas.saving.export import detector_source
from ocgp.formulas.saving.format1 import LayeredModel
from ocgp.formulas.scoring import calibration
from ocgp.formulas.scoring.calibration import ROUNDING, fewest_held_out, held_out_size, threshold
from ocgp.formulas.scoring.columns import Categories, Numbers
from ocgp.formulas.scoring.formula import leaf_text
from ocgp.formulas.scoring.model import Model
from ocgp.tables.text import listing, quoted

CHUNK_CELLS, MIN_CHUNK_ROWS = 400_000, 1000
LEAST_RATE, MAX_COUNT, MAX_JOBS = 1e-9, 10**9, 1024
DRIFT = (
    "Later rows differ from earlier ones: {}. If the rows are in time order, expect more false "
    "alarms than the rate; `calibrate` on recent rows."
)


class FormulaDetector(Detector):
    """Learns how the columns of normal rows fit together, and says which cell of a row does not.

    It takes numbers, categories, flags and gaps as they are, and leaves out dates and ids.

    Parameters
    ----------
    false_alarm_rate : the share of fresh normal rows that may be flagged, on average.
    random_state : None, a seed or a NumPy generator.
    n_formulas : at most so many formulas, about one for each column; 0 leaves none.
    n_centres : at most so many centres stand in for the training rows; 0 leaves the rules alone.
    n_rounds : rounds of evolution for each formula; 0 leaves all formulas random.
    n_conditions : at most so many conditions in each tree of a rule; 0 leaves none.
    n_jobs : threads, with -1 for all cores. The result is the same for any number.
    verbose : show progress bars.

    Attributes
    ----------
    columns_ : "number" or "category", for the name of each column that is used.
    categories_ : the categories seen, for the name of each column of categories.
    left_out_ : why, for the name of each other column.
    formulas_ : the text of each formula, as a sum that is about constant on normal rows.
    calibration_ : the sorted scores of the held-out rows.
    """

    def __init__(
        self,
        false_alarm_rate: float = 0.05,
        random_state: Any = None,
        *,
        n_formulas: int = 512,
        n_centres: int = 2048,
        n_rounds: int = 16,
        n_conditions: int = 48,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.random_state = random_state
        self.n_formulas = n_formulas
        self.n_centres = n_centres
        self.n_rounds = n_rounds
        self.n_conditions = n_conditions
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from most of the normal rows X, and calibrate on the rest. `y` is ignored."""
        table, rng = self._training_table(X), np.random.default_rng(self.random_state)
        intake.check_training_rows(table)
        n_held = held_out_size(len(table), self.false_alarm_rate)
        held_out, rows = np.split(rng.permutation(len(table)), [n_held])
        kinds, left_out = intake.take_in(table, np.sort(rows), isinstance(X, pd.DataFrame))
        with self._threads("Learning rules") as run_all:
            model = self._learner(rng, run_all).model(table, rows, kinds)
        self._adopt(model, left_out)
        warn("Words among numbers were not learnt from: {}.", intake.words(model.columns, table))
        warn(DRIFT, drift.drifted_within(table, self.columns_))

        cells = self._normal_cells(table.iloc[held_out])
        scores = model.score(cells)
        self._calibrate(scores, len(table), 2 * fewest_held_out(self.false_alarm_rate))
        if model.density:
            # A small table cannot spare the held-out rows. As centres they only raise scores, so
            # p-values stay valid.
            accepted = model.coordinates(cells[:, scores - ROUNDING > self.offset_])
            self._model = replace(model, density=model.density.including(accepted, self.n_centres))
        return self

    def fit_flag(self, X: ArrayLike) -> pd.DataFrame:
        """As `flag`, for a table with some wrong rows. No row is judged by a fit that saw it.

        The detector is left fitted on four fifths of the rows, without the blatantly wrong ones.
        """
        table, rng = self._training_table(X, finite=False), np.random.default_rng(self.random_state)
        kinds, left_out = intake.take_in(table, np.arange(len(table)), isinstance(X, pd.DataFrame))
        blatant, rate = folds.blatant_rows(table, kinds), self.false_alarm_rate
        with self._threads("Learning rules") as run_all:
            learner = self._learner(rng, run_all)
            fitted = folds.fit_folds(blatant, lambda rows: learner.model(table, rows, kinds), rng)
        scores, found = np.empty(len(table)), np.empty((len(table), 4), object)
        for rows, model in fitted:
            scores[rows] = self._scores(model, table.iloc[rows])
        p = folds.p_values(scores, ~blatant, ROUNDING)
        self._adopt(fitted[0].model, left_out)
        normal = calibration.thinned(scores[~blatant], rate)
        self._calibrate(normal, len(table), fewest_held_out(rate) + 1)
        flagged = p <= rate
        if rate < p.min():  # No row could be flagged by its rank.
            flagged = blatant | (scores < np.quantile(scores, 0.1) - calibration.BLATANT)
        for rows, model in fitted:
            flagged[rows], found[rows] = self._reasons(model, table.iloc[rows], flagged[rows])
        return flag_table(table.index, flagged, p, scores, found)

    def calibrate(self, X: ArrayLike) -> Self:
        """Renew the threshold, at the present rate, from normal rows that `fit` never saw."""
        self._check_parameters()
        table = self._table(X, by_name=True)
        if not len(table):
            raise ValueError("There are no rows to calibrate on.")
        rows = calibration.thinned(np.arange(len(table)), self.false_alarm_rate)
        scores = self._model.score(self._normal_cells(table.iloc[rows]))
        self._calibrate(scores, len(table), fewest_held_out(self.false_alarm_rate))
        return self

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """Higher is more normal."""
        table = self._table(X)
        return self._scores(self._model, table, strict=True)

    def p_values(self, X: ArrayLike) -> np.ndarray:
        """Conformal: for a fresh normal row, the chance that p <= a is at most a."""
        scores = self.score_samples(X)
        return calibration.p_values(self.calibration_, scores)

    def flag(self, X: ArrayLike) -> pd.DataFrame:
        """For each row: `flagged`, `p_value`, `score`, and why if it is flagged.

        That is the `column` to blame, its `value`, the value or range `expected`, and the `reason`
        in a sentence. Columns are matched by name, and others are ignored. A word among numbers
        flags its row.
        """
        table = self._table(X, by_name=True)
        scores = self._scores(self._model, table)
        flagged, found = self._reasons(self._model, table, scores < self.offset_)
        p = calibration.p_values(self.calibration_, scores)
        return flag_table(table.index, flagged, p, scores, found)

    def explain(self, X: ArrayLike, top: int = 3) -> pd.DataFrame:
        """For each row, up to `top` formulas or cells outside their range, the likeliest first.

        A rejected row gets at least one line. The weight is the line's share of the blame.
        """
        check_number("top", top, Integral, 1)
        table = self._table(X)
        flagged, model = self._scores(self._model, table, strict=True) < self.offset_, self._model

        def lines(part: slice) -> list[tuple[Any, ...]]:
            rows = table.iloc[part]
            return explanation(model, rows, model.encode(rows), flagged[part], top)

        found = [line for part in chunks(table) for line in lines(part)]
        types = {"formula": "str"} | dict.fromkeys(["value", "low", "high", "weight"], float)
        return pd.DataFrame(found, columns=["row", *types]).astype(types)

    def rules(self) -> pd.DataFrame:
        """What it has learnt, the most telling first.

        Each `rule` is about a `column`, applied to so many training `rows`, and `held` for this
        share of them.
        """
        check_is_fitted(self, "offset_")
        return rule_table(self._model)

    def drifted(self, X: ArrayLike) -> dict[str, str]:
        """For each column in which these rows differ from the training rows: how, in words."""
        table = self._table(X, by_name=True)
        return drift.drifted(self._model.columns, table)

    @property
    def columns_(self) -> dict[str, str]:
        return {
            column.name: intake.NUMBER if isinstance(column, Numbers) else intake.CATEGORY
            for column in self._model.columns
        }

    @property
    def categories_(self) -> dict[str, list[str]]:
        return {c.name: list(c.labels) for c in self._model.columns if isinstance(c, Categories)}

    @property
    def formulas_(self) -> list[str]:
        leaf = leaf_text([*map(symbol, self.columns_)], *self._model.units)
        return [formula.text(leaf) for formula in self._model.formulas()]

    def to_python(self) -> str:
        """Source text that needs only NumPy, and defines `score_samples(X)` and `predict(X)`."""
        check_is_fitted(self, "offset_")
        by_name = hasattr(self, "feature_names_in_")
        return detector_source(self._model, self.offset_, self._names(), by_name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, for `ocgp.load`."""
        storage.save(self, path)

    def _training_table(self, X: ArrayLike, finite: bool = True) -> pd.DataFrame:
        self._check_parameters()
        # A fit that fails must not leave the old model beside the new features.
        self.__dict__.pop("offset_", None)
        table = self._as_table(X, finite, reset=True, ensure_min_samples=3)
        if len(table) < 3 or not table.shape[1]:
            raise ValueError(f"Found {len(table)} sample(s), but 3 rows and a column are needed.")
        if twice := table.columns[table.columns.duplicated()].unique().tolist():
            raise ValueError(f"The rows have more than one column called {listing(twice)}.")
        if all(column.nunique(dropna=False) == 1 for _, column in table.items()):
            raise ValueError("All training rows are identical, so there is no spread to learn.")
        return table

    def _table(self, X: ArrayLike, by_name: bool = False) -> pd.DataFrame:
        check_is_fitted(self, "offset_")
        if by_name and isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            return intake.by_name(X, list(self.columns_))
        has_text = self.left_out_ or intake.CATEGORY in self.columns_.values()
        dtype = None if has_text or by_name else [np.float64, np.float32]
        return self._as_table(X, not by_name, reset=False, dtype=dtype)

    def _as_table(self, X: ArrayLike, finite: bool, reset: bool, **options: Any) -> pd.DataFrame:
        """With the model's names for the columns, which must be in the order of training."""
        if isinstance(X, pd.DataFrame):
            table = validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            options.setdefault("dtype", [np.float64, np.float32])
            finiteness = "allow-nan" if finite and options["dtype"] else False
            array = self._validated(X, reset=reset, ensure_all_finite=finiteness, **options)
            table = pd.DataFrame(array, copy=False)
        return table.set_axis(self._names(), axis=1) if table.shape[1] else table

    def _learner(self, rng: np.random.Generator, run_all: Callable[..., Iterator[Any]]) -> Learner:
        sizes = (self.n_formulas, self.n_centres, self.n_rounds, self.n_conditions)
        return Learner(*sizes, rng, run_all)

    def _adopt(self, model: Model, left_out: dict[str, str]) -> None:
        self._model, self._fitted_params = model, self.get_params()
        used = self.columns_
        unused = (name for name in self._names() if name not in used)
        self.left_out_ = {name: left_out.get(name, "is almost empty") for name in unused}
        warn("Left out of the model: {}.", self.left_out_, depth=2)
        warn("Taken for a gap, being far and frequent: {}.", intake.codes(model.columns), depth=2)

    def _normal_cells(self, table: pd.DataFrame) -> np.ndarray:
        """For calibration. Rows with a word among numbers would drag the threshold down."""
        cells = self._model.encode(table)
        is_readable = ~self._model.unreadable(cells).any(axis=0)
        return cells[:, is_readable] if is_readable.any() else cells

    def _calibrate(self, scores: np.ndarray, n_rows: int, n_needed: int) -> None:
        ordered, rate = np.sort(scores - ROUNDING), self.false_alarm_rate
        self.offset_, self.calibration_ = threshold(ordered, rate, n_rows, n_needed), ordered
        self._fitted_params = self._fitted_params | {"false_alarm_rate": rate}

    def _scores(self, model: Model, table: pd.DataFrame, strict: bool = False) -> np.ndarray:
        def score(part: slice) -> np.ndarray:
            cells = model.encode(table.iloc[part])
            if strict and (bad := np.argwhere(model.unreadable(cells))).size:
                name, row = model.columns[bad[0, 0]].name, part.start + bad[0, 1]
                raise ValueError(
                    f"Column {name!r} must hold numbers or gaps, and no word or infinity, but has "
                    f"{quoted(str(table[name].iloc[row]))}. `flag` takes such rows."
                )
            return model.score(cells)

        with self._threads("Scoring") as run_all:
            return np.concatenate([np.zeros(0), *run_all(score, chunks(table))])

    def _reasons(
        self, model: Model, table: pd.DataFrame, flagged: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Which rows are flagged, those with a word among them, and why."""
        flagged, found = flagged.copy(), np.empty((len(table), 4), object)
        for part in self._progress(chunks(table), "Finding reasons"):
            cells = model.encode(table.iloc[part])
            flagged[part] |= model.unreadable(cells).any(axis=0)
            found[part] = reasons(model, table.iloc[part], cells, flagged[part])
        return flagged, found

    def _progress(self, items: Any, title: str, total: int | None = None) -> Any:
        return tqdm(items, title, total, leave=False) if self.verbose else items

    @contextmanager
    def _threads(self, title: str) -> Iterator[Callable[..., Iterator[Any]]]:
        """A `map` on `n_jobs` threads, with a progress bar. The kernels release the GIL."""
        n_threads = effective_n_jobs(self.n_jobs)
        with ThreadPoolExecutor(n_threads) as pool:
            run: Any = pool.map if n_threads > 1 else map

            def run_all(function: Callable[..., Any], items: Sequence[Any]) -> Iterator[Any]:
                return self._progress(run(function, items), title, len(items))

            yield run_all

    def _check_parameters(self, least_rate: float = LEAST_RATE) -> None:
        rate = self.false_alarm_rate
        if not (isinstance(rate, Real) and 0 < rate < 1):
            raise ValueError(f"false_alarm_rate must lie strictly between 0 and 1, not {rate!r}.")
        if rate < least_rate:
            raise ValueError(f"false_alarm_rate must be at least {least_rate}, not {rate!r}.")
        for name in ("n_formulas", "n_centres", "n_rounds", "n_conditions"):
            check_number(
                name, getattr(self, name), Integral, 0, MAX_COUNT if least_rate else np.inf
            )
        if self.n_jobs is not None:
            check_number("n_jobs", self.n_jobs, Integral, -MAX_JOBS, MAX_JOBS)
            if self.n_jobs == 0:
                raise ValueError("n_jobs must be None or an integer other than 0, not 0.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _format_version(self) -> int:
        return self._model.version

    def _saved_params(self) -> dict[str, Any]:
        """Those that made the model, whatever was set since."""
        params = self._fitted_params | {"n_jobs": self.n_jobs}
        newer = ("n_conditions", "verbose") if self._model.version == 1 else ("verbose",)
        return {name: value for name, value in params.items() if name not in newer}

    def _state(self) -> dict[str, Any]:
        own = {"calibration": self.calibration_, "offset": self.offset_}
        return self._model.state() | own | ({"left_out": self.left_out_} if self.left_out_ else {})

    def _restore(self, state: dict[str, Any]) -> None:
        self._check_parameters(least_rate=0)  # Format 1 had no limits.
        self.left_out_ = dict(state.get("left_out", {}))
        storage.texts(["", *self.left_out_.values()])
        names = [name for name in self._names() if name not in self.left_out_]
        self._model = (LayeredModel if "layers" in state else Model).restore(state, names)
        self._fitted_params = self.get_params()
        self.calibration_ = np.sort(storage.numbers(state["calibration"], -1))
        self.offset_ = float(storage.numbers(state["offset"]))


def warn(message: str, about: dict[str, str], depth: int = 1) -> None:
    """If there is anything to say about some columns."""
    if about:
        warnings.warn(message.format(intake.reasons(about)), stacklevel=2 + depth)


def chunks(table: pd.DataFrame) -> list[slice]:
    step = max(MIN_CHUNK_ROWS, CHUNK_CELLS // max(table.shape[1], 16))
    return [slice(start, start + step) for start in range(0, len(table), step)]
