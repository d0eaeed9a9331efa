"""The programs that the page of a user's table shows."""

import ast
import math
import operator
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ocgp.engine.program import ADD, DIVIDE, MULTIPLY, SUBTRACT, encode
from ocgp.study.data.splits import Split
from own_table.formulas import simplify, written
from pick_programs import constants, readable

NAMES = ["a1", "a10", "b"]
REGISTERS = 2
A1, A10, B = range(REGISTERS, REGISTERS + 3)
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
}


def program(*steps):
    return [encode(*step) for step in steps]


def short(code, by_zero=math.nan):
    return written(simplify(code, REGISTERS, NAMES, by_zero)).text


def value_of(node, row, by_zero):
    """Exactly, with the division that the page describes."""
    match node:
        case ast.Name(name):
            return row[name]
        case ast.Constant(number):
            return Fraction(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -value_of(operand, row, by_zero)
    left = value_of(node.left, row, by_zero)
    right = value_of(node.right, row, by_zero)
    if not isinstance(node.op, ast.Div):
        return OPERATORS[type(node.op)](left, right)
    if right:
        return left / right
    return left if math.isnan(by_zero) else Fraction(by_zero)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([*[(ADD, 0, A1)] * 3, (SUBTRACT, 1, A10), (SUBTRACT, 0, 1)], "3 * a1 + a10"),
        ([(SUBTRACT, 0, B), (ADD, 0, A1), (ADD, 0, B), (SUBTRACT, 0, A1)], "0"),
        ([(SUBTRACT, 0, B), (MULTIPLY, 0, B), (ADD, 0, A1)], "a1 - b**2"),
        ([(ADD, 0, A1), (SUBTRACT, 0, B), (MULTIPLY, 0, 0), (DIVIDE, 0, B)], "(a1 - b)**2 / b"),
        ([(ADD, 0, B), (DIVIDE, 0, 1)], "b"),
    ],
)
def test_worked_examples(steps, expected):
    assert short(program(*steps)) == expected


STEP = st.tuples(st.integers(0, 3), st.integers(0, 1), st.integers(0, B))


@settings(max_examples=400)
@given(st.lists(STEP, min_size=4, max_size=10), st.sampled_from([math.nan, 0.0, 1.0]))
def test_a_simplified_formula_means_the_same(steps, by_zero):
    steps = [(ADD, 0, A1), (SUBTRACT, 1, B), *steps]  # Most random programs would give 0.
    tree = ast.parse(short(program(*steps), by_zero), mode="eval").body
    for values in [(2, -3, 5), (0, 2, 3), (2, 0, 3), (3, 2, 0), (2, 2, 2), (0, 0, 0)]:
        cells = [Fraction(value) for value in (0, 0, *values)]
        for op, dest, source in steps:
            if op != DIVIDE:
                apply = {ADD: operator.add, SUBTRACT: operator.sub, MULTIPLY: operator.mul}[op]
                cells[dest] = apply(cells[dest], cells[source])
            elif cells[source]:
                cells[dest] /= cells[source]
            elif not math.isnan(by_zero):
                cells[dest] = Fraction(by_zero)
        row = dict(zip(NAMES, cells[REGISTERS:], strict=True))
        assert value_of(tree, row, by_zero) == cells[0]


def test_programs_that_show_a_relation_come_first_and_constants_are_named():
    steps = np.arange(50.0)
    train = np.column_stack([np.zeros(50), steps, steps + 1])
    split = Split(np.array(NAMES), train, 50, train, np.ones(50, bool), np.arange(50))
    codes = [
        program((ADD, 0, A1)),
        program((ADD, 0, B), (ADD, 0, A1), (SUBTRACT, 0, B)),
        program((ADD, 0, B)),
        program((ADD, 0, B), (ADD, 0, B), (SUBTRACT, 0, B)),
        program((ADD, 0, B), (SUBTRACT, 0, A10)),
    ]
    bands = [(0, 0), (0, 0), (1, 50), (0, 60), (0.5, 1.5)]
    programs = pd.DataFrame(bands, columns=["low", "high"]).assign(dr=1.0)
    shown = readable(programs, codes, split, REGISTERS, math.nan)
    assert shown["formula"].str.strip().tolist() == ["b - a10", "b"]
    assert constants(split).to_dict("records") == [{"feature": " a1", "value": 0}]
    assert readable(programs[:1], codes[:1], split, REGISTERS, math.nan).empty
