"""A fitted `FormulaDetector` as source text that needs only NumPy.

The text is the scorer's own code, with the constants and functions that it names, and the model's
numbers. So a change to the score reaches it by itself. Only the kernels have `stand_ins`.
"""

import ast
import inspect
import textwrap
from collections.abc import Sequence
from pprint import pformat
from typing import Any

import numpy as np

from ocgp.cells.numbers import PLAIN
from wrongcells.saving import stand_ins
from wrongcells.saving.format1 import Banded, Layer, LayeredModel
from wrongcells.score.scoring.columns import Categories, Numbers
from wrongcells.score.scoring.density import Density
from wrongcells.score.scoring.formula import Formula, term_text
from wrongcells.score.scoring.model import Model
from wrongcells.score.scoring.rules import Bands, ClassRule, RangeRule, Tail, Verdict
from wrongcells.score.scoring.scaling import Leaves
from wrongcells.score.scoring.tree import Tree
from wrongcells.tables.schema import Schema

HEADER = """\
"A fitted FormulaDetector. A higher score is more normal."

from __future__ import annotations

import math
import re
import unicodedata
from collections import namedtuple
from math import inf, nan
from types import SimpleNamespace

import numpy as np
from numpy import exp, interp, log, maximum, minimum, sin, sqrt, square"""
PROVIDED = ["math", "re", "unicodedata", "np", "exp", "interp", "log", "Any"]
PROVIDED += ["MODEL", "FEATURES", "BY_NAME", "OFFSET", "TYPES"]

# What scoring uses of each class: methods are copied, and the rest is written as values.
# A NamedTuple also keeps all its fields.
COLUMN = "name values counts other gap class_odds base_odds classes odds odds_by_class coordinates"
RULE = "place column view information tree judge"
PARTS: dict[type, str] = {
    Model: "columns rules_of density most_gaps with_values_apart units score judge "
    "judge_column emptiness leaves coordinates",
    LayeredModel: "columns layers density breach_weight with_values_apart units score leaves "
    "coordinates",
    Categories: f"{COLUMN} places place indicated",
    Numbers: f"{COLUMN} middle scale step knots levels codes apart ahead amounts dated_back "
    "nearest excess share_below",
    RangeRule: f"{RULE} formula bands sides tail deviations",
    ClassRule: f"{RULE} log_odds",
    Formula: "column inputs terms weights centre is_square slope values predict",
    Tree: "columns cuts sides children nodes",
    Density: "sparseness",
    Leaves: "of rows",
    Tail: "surprise",
    **dict.fromkeys([Bands, Verdict, Layer, Banded], ""),
}


class Source:
    """Gathers the definitions that some values and functions need."""

    def __init__(self, model: Model) -> None:
        self.model, self.code, self.constants = model, dict[str, str](), dict[str, str]()
        self.known = {id(column): f"COLUMNS[{j}]" for j, column in enumerate(model.columns)}

    def define(self, name: str, value: Any) -> None:
        if name in self.code:
            return
        if not callable(value):
            text = f"{name} = {pformat(value, compact=True, sort_dicts=False)}"
            if self.constants.setdefault(name, text) != text:
                raise NameError(f"The scorer's modules have two constants called {name}.")
            return
        self.code[name] = ""  # It may name itself.
        is_class, value = isinstance(value, type), getattr(stand_ins, name, value)
        self.code[name] = self.class_text(value) if is_class else self.function_text(value)

    def function_text(self, function: Any) -> str:
        text, scope = inspect.getsource(function), inspect.unwrap(function).__globals__
        [definition] = ast.parse(textwrap.dedent(text)).body
        body = (node for line in definition.body for node in ast.walk(line))  # type: ignore[attr-defined]
        for name in (node.id for node in body if isinstance(node, ast.Name)):
            if name in scope and name not in PROVIDED:
                self.define(name, scope[name])
        return text.rstrip()

    def class_text(self, kind: Any) -> str:
        name, fields = kind.__name__, getattr(kind, "_fields", None)
        base = f"namedtuple({name!r}, {fields})" if fields else "SimpleNamespace"
        methods = filter(inspect.isfunction, (getattr(kind, n, None) for n in PARTS[kind].split()))
        body = "\n\n".join(map(self.function_text, methods))
        return f"class {name}({base}):\n{body or '    pass'}"

    def value(self, value: Any) -> str:
        if isinstance(value, np.ndarray):
            return f"np.array({self.value(value.tolist())})"
        if type(value) in PARTS:
            return self.known.get(id(value)) or self.instance(value)
        if isinstance(value, list | tuple):
            items = [self.value(item) for item in value]
            is_flat = not any(item.endswith((")", "]")) for item in items)
            return f"[{', '.join(items)}]" if is_flat else f"[\n{lines(items)}]"
        return repr(value.item() if isinstance(value, np.generic) else value)

    def instance(self, part: Any) -> str:
        self.define(type(part).__name__, type(part))
        names = [*getattr(part, "_fields", ()), *PARTS[type(part)].split()]
        values = {n: v for n in names if not inspect.ismethod(v := getattr(part, n))}
        fields = {name: self.value(value) for name, value in values.items()}
        if isinstance(part, Formula):
            terms = (f"lambda x, z: {term_text(t, self.leaf, bracketed=False)}" for t in part.terms)
            fields["terms"] = f"[\n{lines(list(terms))}]"
        return f"{type(part).__name__}(\n{lines([f'{n}={v}' for n, v in fields.items()])})"

    def leaf(self, token: int) -> str:
        return f"{'xz'[token % 2]}({self.model.names[token // 2]!r})"


def lines(items: list[str]) -> str:
    return "".join("    " + item.replace("\n", "\n    ") + ",\n" for item in items)


def detector_source(
    model: Model, schema: Schema, offset: float, names: Sequence[str], by_name: bool
) -> str:
    source, (decimal, thousands, _) = Source(model), schema.marks or PLAIN
    types = {
        n: (schema.columns[n].unit, decimal, thousands, schema.gap_words(n)) for n in model.names
    }
    given = {"FEATURES": list(names), "BY_NAME": by_name, "OFFSET": offset, "TYPES": types}
    for name, value in given.items():
        source.define(name, value)
    for function in (stand_ins.score_samples, stand_ins.predict):
        source.define(function.__name__, function)
    columns = f"COLUMNS = [\n{lines([source.instance(column) for column in model.columns])}]"
    parts = [columns, f"MODEL = {source.instance(model)}"]
    return (
        "\n\n\n".join([HEADER, "\n".join(source.constants.values()), *source.code.values(), *parts])
        + "\n"
    )
