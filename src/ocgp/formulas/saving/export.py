"""A fitted `FormulaDetector` as source text that needs only NumPy."""

from collections.abc import Callable, Sequence
from pprint import pformat

import numpy as np

from ocgp.export import header
from ocgp.formulas.saving import format1
from ocgp.formulas.saving.format1 import LayeredModel
from ocgp.formulas.scoring import rules
from ocgp.formulas.scoring.columns import (
    BEYOND,
    CERTAIN,
    INDICATOR,
    Categories,
    Column,
    Numbers,
)
from ocgp.formulas.scoring.density import Density
from ocgp.formulas.scoring.formula import Formula, sum_text, term_text
from ocgp.formulas.scoring.model import BEND, MISFIT, ODDS, Model
from ocgp.formulas.scoring.scaling import FAR
from ocgp.tables.spelling import MISSING, TRUTHS

TITLE = "A fitted FormulaDetector. A higher score is more normal."
IMPORTS = "from numpy import log, maximum, minimum, sin, sqrt, square\n"


def literal(array: np.ndarray) -> str:
    if array.ndim == 1:
        return f"np.array({array.tolist()})"
    return "np.array([\n" + "".join(f"    {row},\n" for row in array.tolist()) + "])"


def leaf_source(names: Sequence[str]) -> Callable[[int], str]:
    return lambda token: f"{'xz'[token % 2]}[{names[token // 2]!r}]"


def call(fields: dict[str, object]) -> str:
    """An entry of a list, with a line for each field. A text is source already."""
    lines = (
        f"        {name}={literal(value) if isinstance(value, np.ndarray) else value},\n"
        for name, value in fields.items()
    )
    return f"    Fields(\n{''.join(lines)}    ),\n"


def column_source(column: Column) -> str:
    fields = {"name": repr(column.name), "values": column.values}
    fields |= {"odds": column.class_odds, "base_odds": column.base_odds}
    if isinstance(column, Categories):
        return call(fields | {"places": column.places, "indicated": column.indicated})
    assert isinstance(column, Numbers)
    own = ("middle", "scale", "step", "knots", "codes")
    has_gaps = bool(column.counts[column.gap])
    return call(fields | {k: getattr(column, k) for k in own} | {"has_gaps": has_gaps})


def formula_source(formula: Formula, model: Model) -> str:
    """`Formula.predict`, with the same order of operations."""
    j, leaf = formula.column, leaf_source([column.name for column in model.columns])
    first = 1 + (formula.is_square and formula.slope() != 0)
    pairs = zip(formula.weights[first:], formula.terms[first:], strict=True)
    rest = sum_text([(weight, term_text(term, leaf)) for weight, term in pairs] or [(0, "")])
    given = f"{formula.centre!r} - ({rest})"
    if formula.is_square:
        given = f"root({given}, {formula.slope()!r}, COLUMNS[{j}], {leaf(2 * j + 1)})"
    return f"lambda x, z: {given}"


def rule_source(rule: rules.Rule, model: Model) -> str:
    found = [(n, j, None if np.isnan(cut) else cut, sides) for n, j, cut, sides in rule.tree.splits]
    fields: dict[str, object] = {"column": rule.place, "view": rule.view}
    fields |= {"say": rules.say(rule), "splits": found}
    if isinstance(rule, rules.ClassRule):
        return call(fields | {"log_odds": rule.log_odds})
    formula = rule.formula
    fields["formula"] = formula_source(formula, model) if formula else "lambda x, z: 0"
    fields["inputs"] = sorted(formula.columns() - {rule.place}) if formula else []
    bands = {"centre": rule.bands.centre, "spread": rule.bands.spread, "sides": rule.sides}
    return call(fields | bands | rule.tail._asdict())


def predict_source(offset: float) -> str:
    return f"""def predict(X):
    "+1 for a normal row, -1 for an outlier. The margin allows for rounding at a tie."
    return np.where(score_samples(X) >= {offset!r} - 1e-12, 1, -1)
"""


def density_source(density: Density) -> str:
    return f"""def squared_distances(Z, centres):
    for start in range(0, max(len(Z), 1), 1000):
        yield sum(square(z[:, None] - c) for z, c in zip(Z[start : start + 1000].T, centres.T))


def sparseness(Z):
    found, power = [], {2**density.squarings}
    for distances in squared_distances(Z, CENTRES):
        widened = {density.bandwidth!r} + distances / Z.shape[1]
        least = widened.min(axis=1)
        found.append(log(least) - log((least[:, None] / widened) ** power @ COUNTS) / power)
    return np.concatenate(found) / 2
"""


def centres_source(density: Density) -> str:
    return f"COUNTS = {literal(density.counts)}\nCENTRES = {literal(density.centres)}\n"


def detector_source(model: Model, offset: float, names: Sequence[str], by_name: bool) -> str:
    if isinstance(model, LayeredModel):
        return layered_source(model, offset, names, by_name)
    distance = f"""
    Z = np.array([z for column, x in zip(COLUMNS, cells) for z in coordinates(column, x)]).T
    total += sparseness(Z) + {MISFIT} * mean(misfits, [1] * len(misfits))"""
    density = model.density
    return f"""{TITLE!r}

import re
from math import nan
from types import SimpleNamespace as Fields

import numpy as np
{IMPORTS}
FEATURES = {pformat(list(names), compact=True)}
BY_NAME = {by_name}


@np.errstate(all="ignore")
def score_samples(X):
    "X is a DataFrame, or rows of values in the order of FEATURES. None and NaN are gaps."
    if BY_NAME and hasattr(X, "columns"):
        given = {{column.name: np.asarray(X[column.name]) for column in COLUMNS}}
    else:
        X = np.asarray(X, dtype=getattr(X, "dtype", object))
        if X.ndim != 2 or X.shape[1] != len(FEATURES):
            raise ValueError(f"X must be a table with the columns {{FEATURES}}.")
        given = dict(zip(FEATURES, X.T))
    cells = np.array([encode(column, given[column.name]) for column in COLUMNS])
    x = {{column.name: line for column, line in zip(COLUMNS, cells)}}
    z = {{column.name: scaled(column, x[column.name]) for column in COLUMNS if is_number(column)}}

    # The odds against each cell: for a row of many gaps, by its column alone, and by its rules.
    extra = maximum(np.isnan(cells).sum(axis=0) - {model.most_gaps}, 0)
    share = extra / {max(len(model.columns) - model.most_gaps, 1)}
    odds, misfits = np.isnan(cells) * {model.columns[0].counts.sum()} * share**4, []
    for j, column in enumerate(COLUMNS):
        by_view = []
        for view in {{rule.view for rule in RULES if rule.column == j}} or [0]:
            own = [rule for rule in RULES if (rule.column, rule.view) == (j, view)]
            verdicts = [judge(rule, cells, x, z, misfits) for rule in own]
            by_view.append(np.exp(mean(verdicts, [rule.say for rule in own])))
        odds[j] += cell_odds(column, cells[j], minimum(np.mean(by_view, axis=0), {CERTAIN}))
    log_odds = log(odds.mean(axis=0))
    bent = minimum(log_odds, 0) + {BEND} * np.log1p(maximum(log_odds, 0) / {BEND})
    total = {ODDS} * bent{distance if density else ""}
    return -total


{predict_source(offset)}

def is_number(column):
    return hasattr(column, "scale")


def clean(value):
    "Text without regard to spaces or letter case, and with 1.0 as 1. A gap is empty."
    if value is None or type(value).__name__ in ("NAType", "NaTType") or value != value:
        return ""
    text = re.sub("[ \\t\\r\\n\\xa0]+", " ", str(value)).strip().lower()
    return re.sub(r"^(-?[0-9]+)[.]0$", r"\\1", text)


def encode(column, values):
    "A number, or a category's place. NaN is a gap, and infinity a category never seen."
    if not is_number(column):
        texts = map(clean, values)
        return np.array([column.places.get(text, np.inf) if text else np.nan for text in texts])
    if values.dtype.kind not in "biuf":
        texts = (clean(float(v) if isinstance(v, np.floating) else v) for v in values)
        values = ["nan" if t in {["", *MISSING]} else {TRUTHS}.get(t, t) for t in texts]
    cells = np.array(values, dtype=np.float64)
    if np.isinf(cells).any():
        raise ValueError(f"Column {{column.name!r}} must hold finite numbers or gaps.")
    return np.where(np.isin(cells, column.codes), np.nan, cells)


def scaled(column, x):
    return np.clip((x - column.middle) / column.scale, -{FAR}, {FAR})


def classes(column, x):
    "The place among the column's values; after those come any other value, and a gap."
    found = len(column.values) + np.isnan(x)
    if not len(column.values):
        return found
    k = np.searchsorted((column.values[1:] + column.values[:-1]) / 2, x)
    return np.where(abs(x - column.values[k]) <= getattr(column, "step", 0) / 10, k, found)


def cell_odds(column, x, by_rules):
    odds = column.odds[classes(column, x)] + column.base_odds[classes(column, x)] * by_rules
    if not is_number(column):
        return odds
    excess = abs(x - np.clip(x, column.knots[0], column.knots[-1])) / column.scale
    return minimum(odds + {BEYOND} * minimum(np.fmax(excess, 0), {FAR}) ** 4, {CERTAIN})


def descend(splits, cells):
    "Split k leads to the nodes 2k + 1 and 2k + 2. A row stays where its side is 0."
    nodes = np.zeros(cells.shape[1], int)
    for k, (node, j, cut, sides) in enumerate(splits):
        rows = np.flatnonzero((nodes == node) & ~np.isinf(cells[j]))
        x = cells[j, rows]
        slot = np.where(np.isnan(x), 0, 1 + (x if cut is None else x > cut))
        side = np.take(sides, slot.astype(int))
        nodes[rows] = np.where(side, 2 * k + side, node)
    return nodes


def judge(rule, cells, x, z, misfits):
    "The log odds against the rule's cell, or NaN. A rule for a range also adds to the misfits."
    column, cell, nodes = COLUMNS[rule.column], cells[rule.column], descend(rule.splits, cells)
    if hasattr(rule, "log_odds"):
        return rule.log_odds[nodes, classes(column, cell)]
    given, spread = rule.formula(x, z), rule.spread[nodes]
    applies = np.isfinite(given) & np.isfinite(cells[rule.inputs]).all(axis=0)
    off = np.where(applies, cell - given - rule.centre[nodes], nan)
    slack = {rules.SLACK} * column.scale
    misfits.append(np.log1p(square(minimum(abs(off) / (spread + slack), {rules.CAP})) / 4))
    levels = np.linspace(0, 1, len(column.knots))
    below, up_to = np.interp([cell - spread, cell + spread], column.knots, levels)
    anywhere = {rules.ANYWHERE} * np.clip(spread / column.scale, {rules.LEAST_SPREAD}, 1)
    near = maximum(up_to - below, 0) + anywhere
    deviation = minimum(abs(off) / rule.sides[(off > 0).astype(int), nodes], {FAR})
    return log(rule.peak * near) + rule.power * np.log1p(square(deviation) / rule.width)


def root(given, slope, column, z):
    "The nearer x for which the square of x scaled, plus slope * x, is as given."
    vertex = -slope * column.scale / 2
    radius = sqrt(maximum(given - slope * column.middle + vertex * vertex, 0))
    return column.middle + column.scale * (vertex + np.where(z < vertex, -1, 1) * radius)


def mean(lines, weights):
    "Over the lines that are not NaN, or 0."
    total = sum(weight * np.nan_to_num(line) for line, weight in zip(lines, weights))
    return total / sum((w * ~np.isnan(line) for line, w in zip(lines, weights)), 1e-300)


def coordinates(column, x):
    if not is_number(column):
        return [{INDICATOR} * (classes(column, x) == k) for k in column.indicated]
    return [np.nan_to_num(scaled(column, x)), {INDICATOR} * np.isnan(x)][: 1 + column.has_gaps]


{density_source(density) if density else ""}

COLUMNS = [
{"".join(map(column_source, model.columns))}]
# A formula gives its rule's column. x holds the columns, and z the same less middle and over scale.
RULES = [
{"".join(rule_source(rule, model) for rule in model.rules)}]
{centres_source(density) if density else ""}"""


def layered_source(model: LayeredModel, offset: float, names: Sequence[str], by_name: bool) -> str:
    assert model.density
    leaf, functions, layers = leaf_source(names), [], []
    for n, layer in enumerate(model.layers):
        own = [f"layer_{n}_cluster_{k}" for k in range(len(layer.formulas))]
        layers.append(f"({literal(layer.centres)}, [{', '.join(own)}]),\n")
        for name, formulas in zip(own, layer.formulas, strict=True):
            lines = (
                f"    yield {f.text(leaf)}, {f.centre!r}, {spread!r}, {reach!r}\n"
                for f, spread, reach in formulas
            )
            functions.append(f"def {name}(x, z):\n{''.join(lines)}\n\n")
    return f'''{header(TITLE, names, by_name, "float64", IMPORTS)}

@np.errstate(all="ignore")
def score_samples(X):
    """Minus the sum of a row's sparseness, its misfit on all formulas, and its worst breach."""
    X = np.column_stack(list(columns(X).values()))
    Z = np.clip((X - MIDDLE) / SCALE, -{FAR}, {FAR})
    misfit, breach = np.zeros(len(X)), np.ones(len(X))
    for number, (centres, clusters) in enumerate(LAYERS):
        nearest = np.concatenate([d.argmin(axis=1) for d in squared_distances(Z, centres)])
        for cluster, formulas in enumerate(clusters):
            rows = nearest == cluster
            x, z = dict(zip(FEATURES, X[rows].T)), dict(zip(FEATURES, Z[rows].T))
            misses = []
            for value, centre, spread, reach in formulas(x, z):
                # fmin also guards divisions and logs: an undefined value counts as the cap.
                misses.append(np.fmin(abs(value - centre) / spread, {format1.CAP}))
                if number == 0:
                    breach = maximum(breach, np.fmin(abs(value - centre) / reach, {format1.CAP}))
            misfit[rows] += np.log1p(square(misses) / 4).mean(axis=0) / len(LAYERS)
    sparse = sparseness(Z)
    return -(sparse + {format1.MISFIT} * misfit + {model.breach_weight()!r} * log(breach))


{predict_source(offset)}

{density_source(model.density)}

# Each line is a formula, its centre, its spread, and how far normal rows reach from the centre.
# x holds the columns, and z the same less MIDDLE and over SCALE.
{"".join(functions)}# A row is judged by the formulas of the nearest cluster in each layer.
LAYERS = [
{"".join(layers)}]
MIDDLE = {literal(model.units[0])}
SCALE = {literal(model.units[1])}
{centres_source(model.density)}'''
