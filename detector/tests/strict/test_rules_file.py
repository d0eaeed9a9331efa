"""Rules that their owner writes or edits."""

import numpy as np
import pandas as pd
import pytest
import yaml

import ocgp
from detector.tests.strict.common import amounts, learn
from ocgp.errors import InputError
from tests.conftest import ROOT

FIVE = pd.DataFrame(
    {
        "shop": list("AAABB"),
        "month": ["2024-01", "2024-02", "2024-02", "2024-01", "2024-02"],
        "price": [10, 10, 11, 0, 0],
        "status": ["paid", "paid", None, "waived", "paid"],
        "net": [100, 100, 50.25, 10, 10],
        "tax": [20, 20, 10.05, 2, 2],
        "total": [120, 121, None, 12, "ERROR"],
        "Grad. rate": [50, 118, 70, 100, None],
    }
)


@pytest.fixture
def check(tmp_path):
    def check(text, table=FIVE):
        (tmp_path / "r.yaml").write_text(f"rules:\n  - {text}\n", encoding="utf-8")
        return ocgp.check_rules(table, tmp_path / "r.yaml")

    return check


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("expression: total = net + tax  # a comment", [1, 4]),
        ("expression: net + tax - total = 0", [1, 4]),
        ("expression: tax = 0.3 * net", [0, 1, 2, 3, 4]),
        ('expression: "`Grad. rate` <= 100"', [1]),
        ('expression: price > 0\n    unless: status = "waived"', [4]),
        ("expression: PRICE > 0\n    unless: status in ('WAIVED', 'paid')", []),
        ("expression: 1 <= price <= 10 or status is null", [3, 4]),
        ("expression: net / price < 20", [3, 4]),
        ("expression: abs(net - 5 * tax) <= 0", []),
        ('expression: month >= "2024-02"', [0, 3]),
        ("not_null: [total, status]", [2, 2]),
        ("unique: [shop, month]", [2]),
        ("unique: shop\n    unless: price = 10", [4]),
        ("accepted_values: {column: price, values: [0, 10]}", [2]),
        ("accepted_values: {column: price, values: [0, 11, free]}", [0, 1]),
        ("accepted_values: {column: status, values: [paid, no]}", [3]),
        ("key: [shop]\n    gives: price", [2]),
        ("key: [shop, month]\n    gives: net", [2]),
        ("never_falls: {column: tax, by: shop}", [2]),
        ('expression: total > 0\n    unless: shop = "B"', []),
        ('expression: total > 0\n    unless: shop = "B"\n  - expression: total < 999', [4]),
        ("expression: price = 10\n    margin: 1", [3, 4]),
        ("not_far: {column: price, usual: [4, 11], limits: [3, 12]}", [3, 4]),
        ("not_far: {column: price, usual: [4, 11], limits: [3, 12], also: [-3, 0]}", []),
        ("not_far: {column: net, usual: [60, 70], limits: [55, 200], by: shop, group: A}", [2]),
        ("number: shop", [0, 1, 2, 3, 4]),
    ],
)
def test_a_declared_rule_holds_on_five_rows(check, rule, rows):
    assert check(rule)["row"].tolist() == rows


def test_a_reason_says_what_should_be(check):
    reason = "Grad. rate is 118, but should be at most 100 (the rule holds in 3 of 4 rows)"
    assert check('expression: "`Grad. rate` <= 100"')["reason"].tolist() == [reason]


@pytest.mark.parametrize("days", [["02/03/2024", "01/04/2024"], ["03/02/2024", "04/01/2024"]])
def test_an_open_order_of_day_and_month_is_the_one_that_breaks_fewer_rules(check, days):
    table = pd.DataFrame({"day": [*days, "01/01/2024"]})
    with pytest.warns(UserWarning, match="whether the day or the month comes first"):
        assert check("expression: day >= 2024-03-01", table)["row"].tolist() == [2]


def test_a_date_stands_for_its_whole_day(check):
    table = pd.DataFrame({"at": ["2024-01-30 09:00", "2024-01-31 10:00", "2024-02-01 00:00"]})
    assert check("expression: at <= 2024-01-31", table)["row"].tolist() == [2]
    assert check('expression: at <= "2024-01-31 09:30"', table)["row"].tolist() == [1, 2]


def test_values_that_differ_are_no_repeat(check, monkeypatch):
    pairs = pd.DataFrame({"shop": [320, 1027], "item": [1175, 3921]})  # They have one digest.
    assert check("unique: [shop, item]", pairs).empty
    codes = pd.DataFrame({"id": ["007", "7", "1.1", "1.10", "7"]}, dtype=object)
    assert check("unique: id", codes)["row"].tolist() == [1, 3, 4]
    assert check("unique: id\n    as_written: true", codes)["row"].tolist() == [4]
    monkeypatch.setattr("wrongcells.strict.cells.text_digests", lambda text: np.ones(len(text)))
    assert check("unique: id", pd.DataFrame({"id": ["a1", "b2", "A1"]}))["row"].tolist() == [2]


def test_letter_case_tells_apart_ids_that_mix_it():
    letters = np.random.default_rng(0).choice(list("abcdefghijkLMNOPQRSTUV"), (300, 6))
    table = amounts(303)[0].assign(id=[*map("".join, letters), "aBcDeF", "AbCdEf", "aBcDeF"])
    assert learn(table).wrong_cells(table).query("kind == 'unique'")["row"].tolist() == [302]


def test_cents_count_where_they_are_written(check):
    rows = [["9.52", "2", "19.00"], ["4.20", "2", "8.40"]]
    table = pd.DataFrame(rows, columns=["price", "qty", "total"], dtype="str")
    assert check("expression: total = price * qty", table)["row"].tolist() == [0]
    assert check("expression: total = price * qty", table.astype(float)).empty


def test_a_result_with_decimals_was_not_rounded_to_a_whole_number(check):
    table = amounts(100)[0].round().eval("c = a + b")
    table.loc[7, "c"] += 0.9
    assert check("expression: c = a + b", table)["row"].tolist() == [7]


def test_a_file_keeps_the_rounding_that_was_learnt(tmp_path):
    table = amounts()[0][["a"]].assign(tax=lambda rows: (0.21 * rows["a"]).round(2))
    ocgp.write_rules(table, path := tmp_path / "r.yaml")
    delivery = table.round({"tax": 0})
    assert len(ocgp.check_rules(delivery, path)) == len(learn(table).wrong_cells(delivery)) > 300


def test_no_file_holds_the_ids_of_a_few_people(tmp_path):
    table, rng = amounts()
    who = rng.integers(6, size=len(table))
    private = {
        "contact": [f"p{k}@example.org" for k in who],
        "ssn": [f"11{k}-45-6789" for k in who],
        "customer_name": [f"Anna Mey{'aeiouy'[k]}r" for k in who],
        "customer_id": 5823090 + 7919 * who,
    }
    ocgp.write_rules(table.assign(**private), path := tmp_path / "r.yaml")
    assert not [v for values in private.values() for v in set(values) if str(v) in path.read_text()]


def test_python_names_what_it_cannot_use(check, tmp_path):
    with pytest.raises(InputError, match="a DataFrame, not a str"):
        check("not_null: a", "table.csv")
    with pytest.raises(InputError, match="a DataFrame, not a str"):
        ocgp.write_rules("table.csv", tmp_path / "new.yaml")
    with pytest.raises(InputError, match="no rows"):
        check("not_null: net", FIVE[:0])
    with pytest.raises(ValueError, match="not fitted"):
        ocgp.write_rules(ocgp.FormulaDetector(), tmp_path / "new.yaml")


def test_an_accepted_code_needs_its_first_zero(check):
    table = pd.DataFrame({"zip": ["01234", "1234"]}, dtype=object)
    assert check("accepted_values: {column: zip, values: [01234]}", table)["row"].tolist() == [1]


def test_an_equation_that_applies_to_no_row_was_not_checked(check):
    with pytest.warns(UserWarning, match="5 rows were not checked by this rule"):
        check("expressions: {C: tax = 0.1 * net}\n    by: shop")


def test_an_equation_holds_to_the_rounding_that_it_states(check):
    exact = np.random.default_rng(0).uniform(1, 99, (200, 2))
    table = pd.DataFrame(exact.round(2), columns=["a", "b"]).assign(c=exact.sum(axis=1).round(2))
    table.loc[7, "c"] += 0.04
    assert check("expression: c = a + b\n    rounding: inputs", table)["row"].tolist() == [7]
    assert len(check("expression: c = a + b", table)) > 40
    table["c"] = (table.a + table.b + 0.01 * (table.index == 9)).round(2)
    assert check("expression: c = a + b", table)["row"].tolist() == [9]
    whole = pd.DataFrame({"a": [100, 200, 300], "b": [100, 100, 200], "c": [300, 400, 501]})
    assert len(check("expression: c = a + b", whole)) == 3


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("expression: totl = net + tax", "line 2: .* 'totl'. Did you mean 'total'"),
        ("not_null: net\n    unless: status = waived", "line 3: .*A text goes in quotes"),
        ("expression: total = net +", "line 2: .* is no comparison"),
        ("expression: open('x', 'w') > net", "line 2: .* is no comparison"),
        ("expression: net in ()", "line 2: .* is no comparison"),
        ("expression: net.__class__ > 0", "line 2: '.' has no place"),
        ("expression: `Grad. rate` < 1", "line 2: .*goes in quotes"),
        ("expression: shop > 3", "line 2: 'shop' holds text"),
        ("not_null: net\n  - expresion: net > 0", "line 3: .*Did you mean 'expression'"),
        ("key: [shop]\n    give: price", "line 3: .*Did you mean 'gives'"),
        ("not_null: net\n    unique: net", "line 3: .*its own dash"),
        ("not_null: net\n  unless: net > 0", "line 3: .*Indent"),
        ("accepted_values: {column: net}", "line 2: .*needs 'values'"),
        ("not_null: net\nversion:\xa01\nx: y", "line 3: .*no-break space"),
        ("expression: month >= 01/03/2024", "line 2: write the date 01/03/2024 in the form"),
        ("not_null: net\n    unless: month = 2024-2-1", "line 3: write the date"),
        ("not_null: net\n    unless: shop = A-0042", "line 3: .*goes in quotes"),
        ("not_null: net\n    unless: status = shop-0042", "line 3: .*goes in quotes"),
        ('not_null: net\n    unless: price = "free"', "line 3: 'free' is no number"),
        ('not_null: net\n    unless: shop = "No #42"', "line 3: .*If it has a #"),
        ("not_null: net\n      unless: net > 0", "line 3: .*Indent"),
        ("not_null: net\n  - unless: net > 0", "line 3: .*without a dash"),
        ("not_null: net\n    column: tax", "line 3: not_null has its column twice"),
        ("accepted_values: shop\n    values: A, B", "line 3: .*square brackets"),
        ("key: shop\n    gives: tax\n    values: [[A, 1], [A, 2]]", "line 2: .*a key with two"),
        ("unique:", "line 2: unique has no value"),
        ("not_null: net\nversion: 3", "line 3: version 3 is not known"),
        ("!!python/object/apply:os.getcwd []", "line 1: a rule has a kind"),
    ],
)
def test_a_mistake_has_its_line_and_cause(check, rule, message):
    with pytest.raises(InputError, match=f"r.yaml, {message}"):
        check(rule)


def test_rules_that_go_through_a_file_find_what_they_found(tmp_path):
    table, rng = amounts(400)
    who, zone = rng.integers(90, size=400), rng.choice(["no", "007", "a: b\nc"], 400)
    table = table.assign(zone=zone, client_id=[f"K{7919 * k:07}" for k in who], seat=who**2 % 97)
    table["in `all`"] = (table.a * np.where(zone == "no", 0.2, 0.07)).round(2)
    table.loc[3, "in `all`"], table.loc[4, "seat"], table.loc[5, "b"] = 1.0, 100, 9e6
    table.loc[6, "c"], table.loc[7, "zone"] = -table.c[6], "NO"
    ocgp.write_rules(table, path := tmp_path / "r.yaml")
    found, text = ocgp.check_rules(table, path), path.read_text()
    assert found["row"].tolist() == [3, 4, 5, 6, 7]
    assert found.equals(learn(table).wrong_cells(table)[found.columns])
    assert "client_id" in text and not any(value in text for value in table.client_id)
    assert "expressions" in yaml.safe_load(text)["rules"][0] and "holds in 398 of 399 rows" in text

    ocgp.write_rules(table[["a"]], path)
    path.write_text(path.read_text() + "  - not_null: a\n")
    with pytest.raises(InputError, match="was edited"):
        ocgp.write_rules(table, path)


def test_a_file_of_version_1():
    folder = ROOT / "detector/tests/format_3"
    rows, path = pd.read_csv(folder / "new.csv"), ROOT / "detector/tests/strict/version_1.yaml"
    known = pd.read_csv(folder / "wrong_cells.csv").query("kind != 'key' or column == 'country'")
    by_model = ocgp.load(folder / "detector.json").wrong_cells(rows, rules=path)
    for found in (ocgp.check_rules(rows, path), by_model):
        assert set(known["row"]) <= set(found["row"]) and len(found) < 2 * len(known)


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]"])
@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("expression: x <= 0.1", [1]),
        ("expression: x > 0.1", [0, 2]),
        ("expression: 100 * x - 10 <= 0", [1]),
        ("accepted_values: {column: x, values: [0.1, 0.05]}", [1]),
    ],
)
def test_a_float32_is_the_figure_that_it_shows(check, rule, rows, dtype):
    table = pd.DataFrame({"x": [0.1, 0.1000001, 0.05]}, dtype=dtype)
    assert check(rule, table)["row"].tolist() == rows
