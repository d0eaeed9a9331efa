"""The estimator. Rows go through `tables.schema`, then `learning`, `scoring` and `explaining`."""

import os
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ocgp import storage
from ocgp.base import check_number, symbol
from ocgp.errors import option
from wrongcells import inputs
from wrongcells.fitted import Fitted
from wrongcells.saving.export import detector_source
from wrongcells.saving.formats import warn_of_rows
from wrongcells.score.explaining import drift
from wrongcells.score.explaining.reasons import explanation, flag_table, reasons
from wrongcells.score.explaining.rule_table import rule_table
from wrongcells.score.learning import folds
from wrongcells.score.scoring import calibration
from wrongcells.score.scoring.calibration import fewest_held_out, held_out_size
from wrongcells.score.scoring.columns import Categories
from wrongcells.score.scoring.formula import leaf_text
from wrongcells.strict.declared import RulesFile
from wrongcells.strict.rulebook import Rulebook, Unlearnt
from wrongcells.tables.schema import Schema


class FormulaDetector(Fitted):
    """Learns how the columns of normal rows fit together, and says which cell of a row does not.

    It takes numbers, categories, flags and gaps as they are, and leaves out dates and ids.

    Parameters
    ----------
    false_alarm_rate : the share of fresh normal rows that may be flagged, on average.
    random_state : None, a seed or a NumPy generator.
    n_formulas : at most so many formulas, about one for each column; 0 leaves none.
    n_centres : at most so many means of five or more training rows; 0 leaves the rules alone.
    n_rounds : rounds of evolution for each formula; 0 leaves all formulas random.
    n_conditions : at most so many conditions in each tree of a rule; 0 leaves none.
    n_jobs : threads, with -1 for all cores. The result is the same for any number.
    verbose : show progress bars.

    Attributes
    ----------
    columns_ : "number" or "category", for the name of each column that is used.
    categories_ : the categories seen, for the name of each column of categories.
    left_out_ : why, for the name of each other column.
    schema_ : the kind, unit and format of every column; see `wrongcells.tables.schema`.
    strict_rules_ : what `wrong_cells` applies; `rules` lists them.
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

    def fit(self, X: ArrayLike, y: object = None, *, schema: Schema | None = None) -> Self:
        """Learn from most of the normal rows X, and calibrate on the rest. `y` is ignored.

        The commands give the `schema` of their file. Without one, it is learnt too.
        """
        learner, rate = self._start(), self.false_alarm_rate
        table = inputs.training_table(self, X)
        held_out, rows = np.split(
            learner.rng.permutation(len(table)), [held_out_size(len(table), rate)]
        )
        self.schema_ = inputs.schema_of(X, table.iloc[np.sort(rows)], schema)
        inputs.check_magnitudes(table, self.schema_)
        values = self.schema_.apply(table)
        self._adopt(model := learner.model(values, rows), schema)
        self._strict = self._unlearnt(X, table)
        words = inputs.words(table, values, self.schema_)
        inputs.warn(
            "Words among numbers were not learnt from", {n: f"holds {w}" for n, w in words.items()}
        )
        inputs.warn(
            "Later rows differ from earlier ones",
            drift.drifted_within(values[model.names]),
            " If the rows are in time order, expect more false alarms than the rate; "
            f"use {option('calibrate')} on recent rows.",
        )
        cells = model.without_words(model.encode(values.iloc[held_out]))
        self._calibrate(model.score(cells), len(table), 2 * fewest_held_out(rate))
        return self

    def fit_flag(self, X: ArrayLike, *, schema: Schema | None = None) -> pd.DataFrame:
        """As `flag`, for a table with some wrong rows. No row is judged by a fit that saw it.

        The detector is left fitted on four fifths of the rows, without the blatantly wrong ones.
        """
        learner, rate = self._start(), self.false_alarm_rate
        table = inputs.training_table(self, X, is_dirty=True)
        self.schema_ = inputs.schema_of(X, table, schema)
        values = self.schema_.apply(table)
        blatant = folds.blatant_rows(values)
        fitted = folds.fit_folds(blatant, lambda rows: learner.model(values, rows), learner.rng)
        scores, has_word = np.empty(len(table)), np.empty(len(table), bool)
        for rows, model in fitted:
            scores[rows], has_word[rows] = self._scores(model, table.iloc[rows])
        self._adopt(fitted[0].model, schema)
        self._strict = self._unlearnt(X, table)
        self._calibrate(
            calibration.thinned(scores[~blatant], rate), len(table), fewest_held_out(rate) + 1
        )
        p, flagged = folds.flags(scores, blatant, rate)
        flagged, found = flagged | has_word, np.empty((len(table), 4), object)
        for rows, model in fitted:
            found[rows] = reasons(
                model, self.schema_, table.iloc[rows], flagged[rows], self.verbose
            )
        return flag_table(table.index, flagged, p, scores, found)

    def calibrate(self, X: ArrayLike) -> Self:
        """Renew the threshold, at the present rate, from normal rows that `fit` never saw."""
        self._check_parameters()
        table, model = inputs.new_table(self, X, by_name=True), self._model
        if not len(table):
            raise ValueError("There are no rows to calibrate on.")
        rows = calibration.thinned(np.arange(len(table)), self.false_alarm_rate)
        cells = model.without_words(model.encode(self.schema_.apply(table.iloc[rows], model.names)))
        self._calibrate(model.score(cells), len(table), fewest_held_out(self.false_alarm_rate))
        return self

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """Higher is more normal."""
        table = inputs.new_table(self, X)
        scores, has_word = self._scores(self._model, table)
        if has_word.any():
            inputs.refuse_words(table.iloc[[has_word.argmax()]], self.schema_, self._model.names)
        return scores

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
        table = inputs.new_table(self, X, by_name=True)
        scores, has_word = self._scores(self._model, table)
        flagged = (scores < self.offset_) | has_word
        found = reasons(self._model, self.schema_, table, flagged, self.verbose)
        p = calibration.p_values(self.calibration_, scores)
        return flag_table(table.index, flagged, p, scores, found)

    def wrong_cells(
        self, X: ArrayLike, rules: str | os.PathLike[str] | None = None
    ) -> pd.DataFrame:
        """A line for each cell that breaks a strict rule, in new rows or in those that were fitted.

        It has the label of the `row`, the `column`, its `value`, what was `expected`, the `kind`
        of rule, and the `reason`. With `rules`, the rules of that file stand in for the model's.
        """
        table = inputs.new_table(self, X, by_name=True)
        self.schema_.select(table, self._model.names)  # It names a column that is absent.
        strict = self.strict_rules_
        strict = strict if rules is None else RulesFile(rules).instead_of(strict, [table])
        return strict.wrong_cells(table).drop(columns=["rule", "place"])

    def explain(self, X: ArrayLike, top: int = 3) -> pd.DataFrame:
        """For each row, up to `top` formulas or cells outside their range, the likeliest first.

        A rejected row gets at least one line. The weight is the line's share of the blame.
        """
        check_number("top", top, Integral, 1)
        flagged = self.score_samples(X) < self.offset_
        return explanation(self._model, self.schema_, inputs.new_table(self, X), flagged, top)

    def rules(self) -> pd.DataFrame:
        """What it has learnt, the `strict` rules first, and then the most telling.

        Each `rule` is about a `column`, applied to so many training `rows`, and `held` for this
        share of them.
        """
        check_is_fitted(self, "offset_")
        strict = self.strict_rules_
        tables = strict.listing().assign(strict=True), rule_table(self._model, strict.explains)
        return pd.concat([tables[0], tables[1].assign(strict=False)], ignore_index=True)

    def drifted(self, X: ArrayLike) -> dict[str, str]:
        """For each column in which these rows differ from the training rows: how, in words."""
        table = inputs.new_table(self, X, by_name=True)
        return drift.drifted(self._model.columns, self.schema_.apply(table, self._model.names))

    @property
    def columns_(self) -> dict[str, str]:
        return {name: self.schema_.columns[name].kind for name in self._model.names}

    @property
    def categories_(self) -> dict[str, list[str]]:
        return {c.name: list(c.labels) for c in self._model.columns if isinstance(c, Categories)}

    @property
    def strict_rules_(self) -> Rulebook:
        check_is_fitted(self, "offset_")
        rules = self._strict.learnt() if isinstance(self._strict, Unlearnt) else self._strict
        return replace(rules, schema=self.schema_)  # A command gives it the marks of a new file.

    @property
    def formulas_(self) -> list[str]:
        leaf = leaf_text([*map(symbol, self.columns_)], *self._model.units)
        return [formula.text(leaf) for formula in self._model.formulas()]

    def to_python(self) -> str:
        """Source text that needs only NumPy, and defines `score_samples(X)` and `predict(X)`."""
        check_is_fitted(self, "offset_")
        warn_of_rows(self._format, {})
        by_name = hasattr(self, "feature_names_in_")
        return detector_source(self._model, self.schema_, self.offset_, self._names(), by_name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, for `ocgp.load`."""
        storage.save(self, path)
        warn_of_rows(self._format, getattr(self, "layout_", {}))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
