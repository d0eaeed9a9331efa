"""More of a plain fault, up to a fifth of the rows, never turns a failure into a pass."""

import numpy as np
import pandas as pd
import pytest

from detector.tests.strict.common import amounts, wrong
from wrongcells.strict.rulebook import Rulebook
from wrongcells.tables.options import Options
from wrongcells.tables.schema import Schema


def orders(n, rng):
    net, tax = rng.lognormal(4, 0.7, n).round(2), rng.uniform(1, 60, n).round(2)
    ids = [[f"INV-{k:05}" for k in range(n)], 7000 + np.arange(n), rng.choice(["a", "b"], n)]
    day = np.datetime64("2024-01-01") + rng.integers(300, size=n)
    table = {"ref": ids[rng.integers(3)], "day": day.astype(str), "age": rng.integers(18, 80, n)}
    return pd.DataFrame(table | {"net": net, "tax": tax, "total": (net + tax).round(2)})


def word(table, rows, rng):
    words = [["ERROR"], ["#REF!", "tbd", "-"], [f"{k}o.5" for k in range(99)]][rng.integers(3)]
    table["total"] = table["total"].astype(object)
    table.loc[rows, "total"] = rng.choice(words, len(rows))


def far(table, rows, rng):
    table.loc[rows, "age"] = rng.choice([999, 9999, 600, -999])


def date(table, rows, rng):
    table.loc[rows, "day"] = rng.choice(["2024-13-45", "2024-02-30", "soon", "0000-00-00"])


def copy(table, rows, rng):
    others = table.index.difference(rows)
    table.loc[rows] = table.loc[rng.choice(others, len(rows))].set_axis(rows)


def broken_sum(table, rows, rng):
    name, n = rng.choice(["total", "net"]), len(rows)
    errors = [rng.uniform(1, 50, n), rng.choice([-3, 7], n), 1, -table[name][rows]]
    table.loc[rows, name] = (table[name][rows] + errors[rng.integers(4)]).round(2)


def test_a_code_of_nines_is_far_even_in_a_short_table():
    table = orders(30, np.random.default_rng(0))[["age"]]
    table.loc[3:8, "age"] = 999
    assert list(wrong(table)) == [(row, "age") for row in range(3, 9)]


@pytest.mark.parametrize(
    ("formula", "error", "n_rows"), [("a + b", 0.01, 100), ("n * a", 0.01, 50), ("n * a", 1, 100)]
)
def test_many_small_misses_both_ways_are_no_rounding(formula, error, n_rows):
    table, rng = amounts(500)
    table["y"], rows = table.eval(formula), rng.permutation(500)[:n_rows]
    table.loc[rows, "y"] += rng.choice([-error, error], n_rows)
    assert {row for row, _ in wrong(table.round(2))} == set(rows)


def test_misses_that_rounding_explains_are_right():
    table, rng = amounts(2000)
    kept = rng.choice([1, 1, 1, 0.85], 2000)
    halves = {"a": table.a, "tax": 0.19 * table.a, "total": 1.19 * table.a}
    some = {"kept": kept, "a": kept * table.a, "b": kept * table.b}
    for figures in (halves, some | {"total": some["a"] + some["b"]}):
        figures = pd.DataFrame(figures).round(2)
        misses = (figures.total - figures.iloc[:, -3:-1].sum(axis=1)).abs() > 0.005
        assert misses.any() and not wrong(figures)


def test_ties_in_a_lone_column_are_no_second_entries():
    table = amounts(2000)[0][["a"]]
    assert table.duplicated().sum() > 100 and not wrong(table)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("fault", [word, far, date, copy, broken_sum])
def test_more_of_a_fault_still_fails(fault, seed):
    rng = np.random.default_rng([seed, len(fault.__name__)])
    clean = orders(n := rng.integers(60, 700), rng)
    order = np.roll(np.arange(n), rng.integers(n)) if rng.random() < 0.3 else rng.permutation(n)
    for n_rows in (rng.integers(1, n // 10), n // 5):
        table = clean.copy()
        fault(table, order[:n_rows], np.random.default_rng(seed))
        table = table.astype("str")
        found = Rulebook.learn(table, Schema.learn(table, Options())).wrong_cells(table)
        assert len(found) == n_rows
        assert fault is copy or set(found["row"]) == set(order[:n_rows])


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("n_rows", [2, 20, 60])
def test_many_different_far_values_are_far(n_rows, sign):
    rng = np.random.default_rng(n_rows)
    table, rows = orders(300, rng)[["age", "tax"]], rng.permutation(300)[:n_rows]
    table.loc[rows, "age"] = sign * rng.integers(900, 1000, n_rows)
    assert set(wrong(table)) == {(row, "age") for row in rows}


def test_a_second_hump_is_right_if_it_is_near_or_has_its_categories():
    rng = np.random.default_rng(0)
    item, price = rng.integers(50, size=500), rng.uniform(10, 50, 500).round(2)
    table = pd.DataFrame({"item": [f"no {k}" for k in item], "price": price + 900 * (item < 8)})
    assert not wrong(table.assign(weight=rng.normal(20, 3, 500) + 80 * (rng.random(500) < 0.15)))


@pytest.mark.parametrize("n_rows", [2, 12, 40])
@pytest.mark.parametrize(
    ("form", "n_ids"), [("INV-{:05}", 200), ("{}", 200), ("{:x}", 200), ("C-{}", 40)]
)
def test_many_errors_among_ids_are_wrong(form, n_ids, n_rows):
    table, rng = amounts(200)
    step = 7919**2 if "x" in form else 1
    table.insert(0, "id", [form.format(7000 + k % n_ids * step) for k in range(200)])
    table.loc[rows := rng.permutation(200)[:n_rows], "id"] = "ERROR"
    found = set(wrong(table))
    assert found <= {(row, "id") for row in rows} and len(found) >= n_rows - ("x" in form)


def test_a_word_among_ids_may_be_meant():
    table, rng = amounts(200)
    is_open = rng.random(200) < 0.15
    table["invoice_no"] = np.where(is_open, "pending", [f"INV-{k:05}" for k in range(200)])
    table["customer_id"] = rng.choice(["guest"] * 5 + [f"C-{k:03}" for k in range(40)], 200)
    assert not wrong(table.assign(status=np.where(is_open, "open", "sent")))


@pytest.mark.parametrize("seed", range(4))
def test_a_short_table_with_a_few_rounded_rows_is_right(seed):
    table, rng = amounts(100, seed)
    kept = rng.choice([1, 1, 1, 0.85], 100)
    table = pd.DataFrame({"kept": kept, "a": kept * table.a, "b": kept * table.b})
    table = table.assign(total=table.a + table.b).round(2)
    assert ((table.total - table.a - table.b).abs() > 0.005).any() and not wrong(table)
