"""Rules that their owner writes or edits."""

import numpy as np
import pandas as pd
import pytest
import yaml

import ocgp
from ocgp.errors import InputError
from tests.conftest import ROOT
from tests.wrongcells.strict.common import amounts, learn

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
    ],
)
def test_a_declared_rule_holds_on_five_rows(check, rule, rows):
    assert check(rule)["row"].tolist() == rows


def test_a_reason_says_what_should_be(check):
    reason = "Grad. rate is 118, but should be at most 100 (the rule holds in 3 of 4 rows)"
    assert check('expression: "`Grad. rate` <= 100"')["reason"].tolist() == [reason]


@pytest.mark.parametrize("days", [["02/03/2024", "01/04/2024"], ["03/02/2024", "04/01/2024"]])
def test_the_rules_settle_an_open_order_of_day_and_month(check, days):
    table = pd.DataFrame({"day": [*days, "01/01/2024"]})
    assert check("expression: day >= 2024-03-01", table)["row"].tolist() == [2]


def test_an_accepted_code_needs_its_first_zero(check):
    table = pd.DataFrame({"zip": ["01234", "1234"]}, dtype=object)
    assert check("accepted_values: {column: zip, values: [01234]}", table)["row"].tolist() == [1]


def test_an_equation_that_applies_to_no_row_was_not_checked(check):
    with pytest.warns(UserWarning, match="No row has what this rule needs"):
        check("expressions: {C: tax = 0.1 * net}\n    by: shop")


def test_an_equation_holds_to_the_rounding_that_the_figures_show(check):
    exact = np.random.default_rng(0).uniform(1, 99, (200, 2))
    table = pd.DataFrame(exact.round(2), columns=["a", "b"]).assign(c=exact.sum(axis=1).round(2))
    table.loc[7, "c"] += 0.04
    assert check("expression: c = a + b", table)["row"].tolist() == [7]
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
        ("unique:", "line 2: unique has no value"),
        ("not_null: net\nversion: 2", "line 3: version 2 is not known"),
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
    folder = ROOT / "tests/format_3"
    rows, path = pd.read_csv(folder / "new.csv"), ROOT / "tests/wrongcells/strict/version_1.yaml"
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
