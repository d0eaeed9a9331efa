"""Exact arithmetic is found, in its simplest form, and its breaks are blamed on the right cell."""

import numpy as np
import pytest

from detector.tests.strict.common import amounts, learn, rules, wrong
from wrongcells.strict.terms import sum_text


@pytest.mark.parametrize(
    ("formula", "decimals"),
    [
        ("a + b - c", 2),
        ("a * n + b", 2),
        ("n * (a - b)", 2),
        ("100 * a / b", 1),
        ("a / 12", 2),
        ("0.175 * (a + b)", 2),
        ("1.8 * a + 32", 1),
        ("a * b * n", 0),
    ],
)
def test_a_formula_is_found_and_only_its_breaks_are_wrong(formula, decimals):
    table, _ = amounts()
    table["y"] = table.eval(formula).round(decimals)
    table.loc[[7, 300], "y"] += 4 * 10.0**-decimals
    assert [rule for rule in rules(table) if " = " in rule] == [f"y = {formula}"]
    assert {row for row, _ in wrong(table)} == {7, 300}


def test_a_rate_for_each_category_and_no_rule_that_follows():
    table, rng = amounts()
    table["zone"] = rng.choice(["north", "south", "east"], len(table), p=[0.5, 0.3, 0.2])
    table["duty"] = (table.a * table.zone.map({"north": 0.075, "south": 0.2, "east": 0})).round(2)
    table["all_in"] = (table.a + table.duty).round(2)
    assert [rule for rule in rules(table) if " = " in rule] == [
        "all_in = a + duty",
        "duty = 0.075 * a where zone is north; duty = 0.2 * a where zone is south; "
        "duty = 0 where zone is east",
    ]
    table.loc[5, "duty"] = 1.0  # And the sum was recomputed.
    table.loc[5, "all_in"] = round(table.a[5] + 1, 2)
    assert list(wrong(table)) == [(5, "duty")]


def test_the_last_column_is_the_result_and_days_have_a_rate():
    table, rng = amounts(800)
    table["start"] = np.datetime64("2023-01-01") + rng.integers(300, size=800)
    table["end"] = table.start + (days := rng.integers(25, 95, 800)).astype("timedelta64[D]")
    table["rent"] = (0.47 * days).round(2)
    table["due"] = (1.05 * (table.a + table.rent)).round(2)
    assert {rule for rule in rules(table) if " = " in rule} == {
        "rent = 0.47 * (end - start)",
        "due = 1.05 * (a + rent)",
    }


def test_a_plain_sum_is_preferred_to_a_weight():
    table, _ = amounts(800)
    table["fuel"] = (0.125 * table.a).round(2)
    table["due"] = (table.a + table.fuel + table.b).round(2)
    assert {r for r in rules(table) if " = " in r} == {"fuel = 0.125 * a", "due = a + b + fuel"}


def test_breaks_past_a_void_make_no_exception():
    table, _ = amounts(2000)
    table["total"] = (table.a + table.b).round(2)
    least = table.total.nsmallest(2).index
    table.loc[least, "total"] -= 1
    table.loc[:7, "total"] = np.arange(8.0)
    assert {row for row, _ in wrong(table)} == {*range(8), *least}


def test_a_sum_of_many_among_many_columns():
    table, rng = amounts(200)
    for k in range(14):
        table[f"m{k}"] = rng.integers(100, 999, len(table))
    table["year"] = table[[f"m{k}" for k in range(12)]].sum(axis=1)
    table.loc[9, "year"] += 1
    assert list(wrong(table)) == [(9, "year")]


def test_rare_terms_caps_and_waivers_are_no_mistakes():
    table, rng = amounts(1000)
    table["rebate"] = np.where(np.arange(1000) % 200 == 3, rng.integers(5, 30, 1000), 0)
    table["due"] = (table.a + table.b - table.rebate).round(2)
    table["levy"] = np.minimum(0.1 * table.c, round(table.c.quantile(0.985) / 10)).round(2)
    table["status"] = np.where(np.arange(1000) % 90 == 5, "waived", "billed")
    table["fee"] = np.where(table.status == "waived", rng.integers(1, 9, 1000), 25 * table.n)
    assert "due = a + b - rebate" in rules(table)
    assert not wrong(table)


def test_a_close_fit_is_no_identity():
    table, rng = amounts(2000)
    table["y"] = (table.a + table.b + 0.3 * rng.standard_t(3, 2000)).round(2)
    assert not [rule for rule in rules(table) if " = " in rule]


@pytest.mark.parametrize(
    ("written", "slip"),
    [
        (1372.5, "likely a factor of 10"),
        (137250, "likely a factor of 1,000"),
        (-137.25, "likely the wrong sign"),
        (173.25, "likely two digits exchanged"),
        (17.25, "likely a dropped digit"),
        (138.26, "or else a or b is wrong"),
    ],
)
def test_the_reason_names_rule_support_value_and_slip(written, slip):
    table, _ = amounts()
    table.loc[3, ["a", "b"]] = 60.11, 77.14
    table["y"] = (table.a + table.b).round(2)
    table.loc[3, "y"] = written
    assert wrong(table) == {
        (3, "y"): f"y is {written:.2f}, but y = a + b gives 137.25 "
        f"(the rule holds in 399 of 400 rows); {slip}"
    }


def test_other_rules_decide_which_cell_and_see_a_swap():
    table, _ = amounts()
    table["y"], table["z"] = (table.a - table.b).round(2), (table.a * table.n).round(2)
    right = table.copy()
    table.loc[3, "a"] += 7.31
    table.loc[8, ["b", "y"]] = right.y[8], right.b[8] + 1  # Two mistakes, and no swap.
    table.loc[9, ["a", "b"]] = right.b[9], right.a[9]
    found = learn(table).wrong_cells(table).set_index(["row", "column"]).drop(8, level="row")
    assert list(found.index) == [(3, "a"), (9, "a"), (9, "b")]
    assert found.expected.astype(float).tolist() == [right.a[3], right.a[9], right.b[9]]
    assert found.reason.str.contains("swapped").tolist() == [False, True, True]


def test_a_long_rate_keeps_its_digits_in_the_rule():
    table = amounts()[0][["a"]] * 1e5
    assert rules(table := table.assign(b=table.a * 8.2509170946123)) and not wrong(table)


def test_a_repair_may_be_0():
    table, rng = amounts()
    table["off"] = rng.choice([0, 0.05, 0.1], len(table))
    table["net"] = (table.n * table.a * (1 - table.off)).round(2)
    table["due"], rows = (table.net + table.b).round(2), table.index[table.off == 0][:3]
    table.loc[rows, "off"] = 0.05
    assert [name for _, name in wrong(table)].count("off") >= 2


def test_shared_factors_are_written_once():
    terms = [{"q": 1, "p": 1}, {"q": 1, "p": 1, "d": 1}, {"s": 1}]
    assert sum_text([1, -0.01, 1], terms) == "q * p * (1 - d / 100) + s"
