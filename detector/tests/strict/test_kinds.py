"""Orders, keys, repeats, spellings, shapes and far values; and what only looks like them."""

import numpy as np
import pandas as pd
import pytest

from detector.tests.strict.common import amounts, learn, rules, wrong
from made_up import SPOILT, TABLES, invoices
from mistakes import spoil


@pytest.mark.parametrize("name", TABLES)
def test_made_up_tables(name):
    rng = np.random.default_rng(1)
    table = TABLES[name](500, rng)
    spoilt, made = spoil(table, SPOILT[name], 1, rng)
    book = learn(spoilt)
    rows = set(book.wrong_cells(spoilt)["row"])
    assert rows <= set(made.row) and len(rows) >= len(made) - 1
    assert book.wrong_cells(table).empty


def test_each_kind_names_its_cell():
    table = invoices(900, np.random.default_rng(0))
    table = table[["invoice", "issued", "paid", "town", "state", "units"]].astype({"units": object})
    right = table.copy()
    table.loc[10, "paid"] = table.issued[10] - pd.Timedelta(days=50)
    table.loc[20, "issued"] += pd.DateOffset(years=18)
    table.loc[30, "state"] = "Ireland" if table.state[30] != "Ireland" else "Austria"
    table.loc[40, ["town", "units"]] = table.town[40].upper() + " ", "three"
    table.loc[50, "invoice"] = table.invoice[700]
    table.loc[60, "invoice"] = "INV20061"
    table.loc[71] = table.loc[70]
    found = learn(table).wrong_cells(table)
    assert found[["row", "column", "kind"]].values.tolist() == [
        [10, "paid", "order"],
        [20, "issued", "order"],
        [30, "state", "key"],
        [40, "town", "spelling"],
        [40, "units", "word"],
        [50, "invoice", "unique"],
        [60, "invoice", "shape"],
        [71, "invoice", "duplicate"],
    ]
    assert found.expected[2:4].tolist() == [right.state[30], right.town[40]]


def test_a_tail_is_no_order_and_a_wall_is():
    table, rng = amounts(3000)
    table["tail"] = (table.a + rng.normal(14, 5, 3000)).round(2)
    table["warmth"] = rng.normal(14, 5, 3000).round(1)
    table["sent"] = (ordered := rng.integers(10, 90, 3000)) - rng.poisson(1, 3000)
    table["ordered"] = ordered
    table.loc[4, "sent"] = ordered[4] + 6
    assert "ordered >= sent" in rules(table)
    assert [row for row, _ in wrong(table)] == [4]


def test_far_values_but_no_long_tail():
    table, rng = amounts(2000)
    table["wealth"], table["age"] = (rng.pareto(1, 2000) + 1).round(2), rng.integers(18, 90, 2000)
    table["height"] = rng.normal(170, 8, 2000).round(1)
    table.loc[:29, "age"], table.loc[50, "height"] = 999, 1705.0
    assert list(found := wrong(table)) == [*((row, "age") for row in range(30)), (50, "height")]
    assert found[50, "height"].endswith("likely a factor of 10")


def test_rare_values_that_are_no_slips():
    table, rng = amounts(900)
    pairs = [("Iran", "Iraq"), ("Grade A", "Grade B"), ("paid", "unpaid"), ("Size 10", "Size 12")]
    pairs += [("Ireland", "Iceland"), ("Christina", "Christine")]
    table = table[["a"]]
    for k, (common, rare) in enumerate([*pairs, ("Madrid", "Mdarid")]):
        table[f"t{k}"] = np.where(table.index == k, rare, rng.choice([common, "other"], 900))
    assert list(wrong(table)) == [(6, "t6")]


def test_a_second_value_that_recurs_and_equal_rows_by_chance_are_right():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"item": rng.choice(list("abcdefgh"), 2000), "n": rng.integers(9, size=2000)}
    )
    table["price"] = table["item"].map(ord) * 1.5 + ((table["item"] == "a") & (table.index > 1800))
    table["weight"] = rng.integers(2000, size=2000) / 10
    assert table.duplicated().any() and not wrong(table)


def test_numbers_that_chance_would_tie_are_an_id():
    table, rng = amounts(900)
    table.insert(0, "ref", ref := rng.permutation(2700)[:900])
    table.loc[600, "ref"] = ref[5]
    assert len(found := wrong(table)) == 1 and "should be unique" in found.popitem()[1]
    assert not wrong(table.assign(ref=rng.integers(40_000, size=900)))


def test_numbered_labels_are_no_numbers():
    table, rng = amounts(900)
    labels = ["1. Single", "2. Married", "3. Other"]
    assert not wrong(table.assign(status=rng.choice(labels, 900, p=[0.85, 0.14, 0.01])))


def test_later_dates_and_longer_ids_are_right_and_repeats_are_found_across_chunks():
    table = invoices(600, np.random.default_rng(0))[["invoice", "issued", "paid"]]
    book, later = learn(table), table.assign(invoice=[f"INV-{99_900 + k}" for k in range(600)])
    later[["issued", "paid"]] += pd.DateOffset(years=12)
    later.loc[555, "invoice"] = later.invoice[2]
    chunks = [later[k : k + 100] for k in range(0, 600, 100)]
    found = pd.concat(map(book.check(chunks).wrong_cells, chunks))
    assert found.row.tolist() == [555] and "as in row 2," in found.reason.iloc[0]
