"""What a `FormulaDetector` holds once it is fitted, and how that is set, saved and restored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from tqdm import tqdm

from ocgp import storage
from ocgp.base import Detector, check_number, check_rate
from wrongcells import inputs
from wrongcells.saving import formats
from wrongcells.score.learning.learner import Learner
from wrongcells.score.scoring.calibration import ROUNDING, threshold
from wrongcells.score.scoring.model import Model, chunks
from wrongcells.strict.rulebook import Rulebook, Unlearnt
from wrongcells.tables.schema import Schema

LEAST_RATE, MAX_COUNT, MAX_JOBS = 1e-9, 10**9, 1024
COUNTS = ("n_formulas", "n_centres", "n_rounds", "n_conditions")


class Fitted(Detector):
    false_alarm_rate: float
    schema_: Schema
    _strict: Rulebook | Unlearnt

    def _map(self, title: str, function: Callable[..., Any], items: Sequence[Any]) -> list[Any]:
        """On threads, since the kernels release the GIL."""
        threads = Parallel(self.n_jobs, require="sharedmem", return_as="generator")
        results = threads(map(delayed(function), items))
        return list(tqdm(results, title, len(items), leave=False) if self.verbose else results)

    def _start(self) -> Learner:
        self._check_parameters()
        # A fit that fails must not leave the old model beside the new features.
        for name in ("offset_", "layout_"):
            self.__dict__.pop(name, None)
        sizes = (self.n_formulas, self.n_centres, self.n_rounds, self.n_conditions)
        return Learner(*sizes, np.random.default_rng(self.random_state), self._map)

    def _adopt(self, model: Model, given: Schema | None) -> None:
        self._model, self._fitted_params, self._format = model, self.get_params(), storage.VERSION
        used, known = set(model.names), given.left_out if given else {}
        self.left_out_ = {
            name: column.why or "is almost empty"
            for name, column in self.schema_.columns.items()
            if name not in used
        }
        news = {name: why for name, why in self.left_out_.items() if name not in known}
        inputs.warn("Left out of the model", news, depth=2)

    def _unlearnt(self, X: ArrayLike, table: pd.DataFrame) -> Unlearnt:
        """Without the almost empty columns, whose few cells would be saved with the rules."""
        columns = {
            n: c for n, c in self.schema_.columns.items() if c.why or n not in self.left_out_
        }
        schema = replace(self.schema_, columns=columns)
        return Unlearnt(table, schema, is_array=not isinstance(X, pd.DataFrame))

    def _calibrate(self, scores: np.ndarray, n_rows: int, n_needed: int) -> None:
        ordered, rate = np.sort(scores - ROUNDING), self.false_alarm_rate
        self.offset_, self.calibration_ = threshold(ordered, rate, n_rows, n_needed), ordered
        self._fitted_params = self._fitted_params | {"false_alarm_rate": rate}

    def _scores(self, model: Model, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """And which rows have a word among numbers."""
        table = self.schema_.select(table, model.names)
        scores, has_word = np.empty(len(table)), np.empty(len(table), bool)

        def score(part: slice) -> None:
            cells = model.encode(self.schema_.apply(table.iloc[part], model.names))
            scores[part], has_word[part] = model.score(cells), model.unreadable(cells).any(axis=0)

        self._map("Scoring", score, chunks(*table.shape))
        return scores, has_word

    def _check_parameters(self, least_rate: float = LEAST_RATE) -> None:
        rate = self.false_alarm_rate
        check_rate("false_alarm_rate", rate)
        if rate < least_rate:
            raise ValueError(f"false_alarm_rate must be at least {least_rate}, not {rate!r}.")
        most = MAX_COUNT if least_rate else np.inf
        for name in COUNTS:
            check_number(name, getattr(self, name), Integral, 0, most)
        if self.n_jobs is not None:
            check_number("n_jobs", self.n_jobs, Integral, -MAX_JOBS, MAX_JOBS)
            if self.n_jobs == 0:
                raise ValueError("n_jobs must be None or an integer other than 0, not 0.")

    def _format_version(self) -> int:
        return self._format

    def _saved_params(self) -> dict[str, Any]:
        """Those that made the model, whatever was set since."""
        params = self._fitted_params | {"n_jobs": self.n_jobs}
        unsaved = ["verbose", *["n_conditions"] * (self._format == 1)]
        return {name: value for name, value in params.items() if name not in unsaved}

    def _state(self) -> dict[str, Any]:
        state = self._model.state() | {"calibration": self.calibration_, "offset": self.offset_}
        state |= {"left_out": self.left_out_} if self.left_out_ else {}
        state |= {"strict": strict.state()} if (strict := self.strict_rules_).is_learnt else {}
        state |= {"format": self._format} if self._format > 3 else {}
        return state | ({"schema": self.schema_.state()} if self._format > 2 else {})

    def _restore(self, state: dict[str, Any]) -> None:
        self._check_parameters(least_rate=0)  # Format 1 had no limits.
        self.left_out_ = dict(state.get("left_out", {}))
        storage.texts(["", *self.left_out_.values()])
        names = [name for name in self._names() if name not in self.left_out_]
        layout = getattr(self, "layout_", {})
        self._format, self._model, self.schema_ = formats.restore(state, names, layout)
        self._strict = Rulebook.restore(state.get("strict"), self.schema_)
        self._fitted_params = self.get_params()
        self.calibration_ = np.sort(storage.numbers(state["calibration"], -1))
        self.offset_ = float(storage.numbers(state["offset"]))
