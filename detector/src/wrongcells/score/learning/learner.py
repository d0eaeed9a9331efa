"""Learn a model: choose which rules to look for and from which columns, and place the centres."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ocgp import storage
from wrongcells.score.learning.centres import learn_density
from wrongcells.score.learning.columns import learn_columns
from wrongcells.score.learning.rules import learn_classes, learn_range
from wrongcells.score.learning.search import find_formula
from wrongcells.score.learning.trees import Grower, Plan
from wrongcells.score.scoring.columns import Column, Numbers
from wrongcells.score.scoring.model import Model
from wrongcells.score.scoring.rules import Rule

MAX_ROWS, MAX_CELLS = 16_000, 4_000_000
MAX_TARGETS, MAX_INPUTS, MAX_COLUMNS = 128, 32, 2048
RELATED_ROWS = 512  # from which correlations are taken
TWIN = 0.995  # Columns with this rank correlation say the same, perhaps in other units.
# Each rule has so many trees, but fewer where rows or columns are many.
N_TREES, TREE_ROWS, TREE_TASKS = 3, 12_000, 120
ROOM = 480_000  # bytes for columns and rules; with the centres, a saved model stays under 1 MB


class Task(NamedTuple):
    place: int
    view: int  # 0 with all other columns as inputs; 1 without the column's twins
    inputs: np.ndarray
    may_have_formula: bool
    seed: int


def relatedness(cells: np.ndarray) -> np.ndarray:
    """The size of each rank correlation, over the rows that have both cells."""
    known = np.isfinite(cells).astype(np.float64)
    ranks = rankdata(np.where(known, cells, np.nan), axis=1, nan_policy="omit")
    # Whole numbers, so the products are exact in whatever order they are summed.
    ranks = np.nan_to_num(2 * ranks - known.sum(axis=1, keepdims=True) - 1)
    squares = np.square(ranks) @ known.T
    related = np.abs(ranks @ ranks.T) / np.sqrt(np.maximum(squares * squares.T, 1))
    return related * (1 - np.eye(len(cells)))


def choose_tasks(
    columns: Sequence[Column], cells: np.ndarray, n_formulas: int, rng: np.random.Generator
) -> list[Task]:
    """A task for each column, the best related first. A column with a twin gets two."""
    varying = np.flatnonzero([varies(column) for column in columns])
    varying = np.sort(rng.permutation(varying)[:MAX_COLUMNS])
    if len(varying) < 2:
        return []
    related, tasks = relatedness(cells[varying, :RELATED_ROWS]), []
    for k in np.argsort(-related.max(axis=1), kind="stable"):
        ranked = np.argsort(-related[k], kind="stable")
        ranked = ranked[ranked != k]
        # A twin would hide every other relation of the column.
        without_twins = ranked[related[k, ranked] < TWIN]
        views = [ranked, without_twins] if 0 < len(without_twins) < len(ranked) else [ranked]
        for view, others in enumerate(views):
            half = MAX_INPUTS // 2  # by correlation, and as many by chance
            inputs = np.sort([*others[:half], *rng.permutation(others[half:])[:half]])
            has_formula = is_quantity(columns[varying[k]]) and n_formulas > 0
            seed = int(rng.integers(2**63))
            tasks.append(Task(int(varying[k]), view, varying[inputs], has_formula, seed))
            n_formulas -= has_formula
        if len(tasks) >= MAX_TARGETS:
            break
    return tasks


def varies(column: Column) -> bool:
    return bool(np.count_nonzero(column.counts) > 1) or is_quantity(column)


def is_quantity(column: Column) -> bool:
    """Whether it has numbers, and more of them than a flag."""
    return isinstance(column, Numbers) and (
        len(column.values) - len(column.apart) > 2 or not column.is_discrete
    )


@dataclass
class Learner:
    n_formulas: int
    n_centres: int
    n_rounds: int
    n_conditions: int
    rng: np.random.Generator
    map: Callable[..., list[Any]]  # takes a title, a function and its arguments

    def model(self, values: pd.DataFrame, rows: np.ndarray) -> Model:
        """From the first of these rows, which are in random order."""
        values = values.iloc[rows[: min(MAX_ROWS, max(500, MAX_CELLS // values.shape[1]))]]
        model = Model(learn_columns(values))
        if not model.columns:
            raise ValueError("Too few cells are filled to learn from.")
        cells = model.encode(values)
        n_gaps = np.sort(np.isnan(cells).sum(axis=0))
        model = replace(model, most_gaps=int(n_gaps[-1 - len(n_gaps) // 200]))
        if self.n_centres:
            density = learn_density(model.coordinates(cells), self.n_centres, self.rng)
            model = replace(model, density=density)
        return replace(model, rules=self.rules(model, cells))

    def rules(self, model: Model, cells: np.ndarray) -> list[Rule]:
        """Each task has its own random stream, so threads change nothing."""
        is_extreme = model.excess(cells) > 0.01  # The range's ends are rounded.
        columns, leaves = model.columns, model.leaves(np.where(is_extreme, np.inf, cells))
        grower = Grower(columns, leaves.cells)
        tasks = choose_tasks(columns, leaves.amounts, self.n_formulas, self.rng)
        n_rows = cells.shape[1]
        n_trees = max(min(N_TREES, TREE_ROWS // n_rows, TREE_TASKS // max(len(tasks), 1)), 1)
        # Several trees each leave out another third of the rows, and so err in other ways.
        choosers = [(np.arange(n_rows) % N_TREES != k) | (n_trees == 1) for k in range(n_trees)]

        def learn(task: Task) -> list[Rule]:
            place, view, inputs, may_have_formula, seed = task
            column, formula, found = columns[place], None, list[Rule]()
            if may_have_formula:
                numbers, rng = inputs[~grower.is_category[inputs]], np.random.default_rng(seed)
                formula = find_formula(leaves, place, numbers, self.n_rounds, rng)
            for chooses in choosers:
                plan = Plan(inputs, self.n_conditions, chooses, view)
                if np.count_nonzero(column.counts) > 1:
                    found.append(learn_classes(grower, place, plan))
                if is_quantity(column):
                    found.append(learn_range(grower, leaves, place, None, plan))
                if formula:
                    found.append(learn_range(grower, leaves, place, formula, plan))
            return [rule for rule in found if rule.tree.splits or rule.formula]

        rules = [rule for found in self.map("Learning rules", learn, tasks) for rule in found]
        return within(max(ROOM - sum(n_bytes(column) for column in columns), ROOM // 10), rules)


def n_bytes(part: Column | Rule) -> int:
    return len(storage.as_json(part.state()))


def within(room: int, rules: list[Rule]) -> list[Rule]:
    """The rules, less the last splits of the largest trees if their file would be too large."""
    n_splits = max((len(rule.tree.splits) for rule in rules), default=0)
    while n_splits > 1 and sum(map(n_bytes, rules)) > room:
        n_splits = int(0.75 * n_splits)
        rules = [rule.pruned(n_splits) for rule in rules]
    return rules
