"""What a column is, and its values: the same for a file and for a DataFrame."""

import json
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocgp.cells import spelling
from ocgp.cells.numbers import Marks, read_numbers
from wrongcells.tables.options import Options
from wrongcells.tables.schema import Schema

N = 200
ROWS = np.arange(N)
AMOUNTS = np.random.default_rng(0).integers(100, 90_000, N)
DAYS = pd.Series(pd.date_range("2024-01-01", periods=N))
WORD, GAP = np.inf, np.nan


@pytest.mark.parametrize(
    ("text", "marks", "unit", "value"),
    [
        ("$1,234.50", Marks(), "$", 1234.5),
        ("$1,234", Marks(), "$", 1234),
        ("1,234", Marks(), "", WORD),
        ("-$5", Marks(), "$", -5),
        ("($5.25)", Marks(), "$", -5.25),
        ("(5.25)", Marks(), "", -5.25),
        ("5.25-", Marks(), "", -5.25),
        ("(5.25", Marks(), "", WORD),
        ("5-star", Marks(), "star", WORD),
        ("12%", Marks(), "%", 12),
        ("12%", Marks(), "", WORD),
        ("12.0 OZ.", Marks(), "oz", 12),
        ("12", Marks(), "oz", 12),
        ("12 kg", Marks(), "oz", WORD),
        ("1\xa0343,80 €", Marks(","), "€", 1343.8),
        ("1\u202f343,80", Marks(","), "", 1343.8),
        ("1.5", Marks(","), "", WORD),
        ("1,34,378", Marks(".", ","), "", 134378),
        ("1,3,378", Marks(".", ","), "", WORD),
        ("１２．５", Marks(), "", 12.5),
        ("1 days 02:30:00", Marks(), "hours", 26.5),
        ("26:30:00", Marks(), "hours", 26.5),
        ("-1 days +22:30:00", Marks(), "hours", -1.5),
        ("1h 30m", Marks(), "hours", 1.5),
        ("1 hour, 30 minutes", Marks(), "hours", 1.5),
        ("1.5h", Marks(), "hours", 1.5),
        ("1 year", Marks(), "years", 1),
        ("1 m", Marks(), "ms", WORD),
        (" $ -   ", Marks(), "$", 0),
        ("-", Marks(), "$", WORD),
        ("Rs. 1,34,378.50", Marks(), "rs.", 134378.5),
        ("CHF 1'234.50", Marks(), "chf", 1234.5),
        ("–3.5", Marks(), "", -3.5),
        ("<NA>", Marks(), "", GAP),
        ("None", Marks(), "", GAP),
        ("-999.0", Marks(gaps=["-999"]), "", GAP),
    ],
)
def test_a_cell_as_a_number(text, marks, unit, value):
    np.testing.assert_equal(read_numbers(pd.Series([text]), marks, unit), [value])


@given(
    st.lists(st.text("0123456789.,-+e' \xa0", max_size=9), min_size=1, max_size=3),
    st.sampled_from([Marks(), Marks(","), Marks(".", ","), Marks(",", "."), Marks(",", " ")]),
)
def test_arrows_short_cuts_read_what_the_parser_reads(cells, marks):
    expected = [spelling.number(cell, "", *marks) for cell in cells]
    found = read_numbers(pd.Series(cells), marks)
    np.testing.assert_equal(found, np.where(np.isinf(expected), WORD, expected))


@given(st.text("aA1.0-\t é", max_size=5))
def test_plain_text_is_cleaned_like_any_other(text):
    assert spelling.clean(text) == spelling.clean(f" {text}")


COLUMNS = {
    "cents": (AMOUNTS, "number"),
    "rpm": (500 + 50 * ROWS, "number"),
    "heat_index": (AMOUNTS % 150, "number"),
    "price": ([f"${a / 100:.2f}" for a in AMOUNTS], "number"),
    "discount": (["0%", "5%", "10%", "25%"] * 50, "number"),
    "size": (["12 oz", "16 oz"] * 100, "number"),
    "driven": (pd.to_timedelta(AMOUNTS * 3, "s"), "number"),
    "stay": (["1 day", "2 days", "3 days", "1 day"] * 50, "number"),
    "flight": ([f"{a % 9} hours {a % 60} minutes" for a in AMOUNTS], "number"),
    "variant": ([f"rs{a}" for a in AMOUNTS], "key"),
    "drive": (["2wd", "4wd"] * 100, "category"),
    "pain": (["None", "mild"] * 100, "category"),
    "line": (ROWS + 1, "key"),
    "shuffled": (ROWS * 77 % N, "key"),
    "order_id": (AMOUNTS, "key"),
    "barcode": (10**17 + AMOUNTS * 1001, "key"),
    "ticket": (10**18 + ROWS, "key"),  # As floats, they are all the same.
    "house": ([f"{a % 150}{'b' * (a % 6 == 0)}" for a in AMOUNTS.tolist()], "category"),
    "serial": ([f"S-{a}" for a in AMOUNTS], "key"),
    "tax_code": ([f"{a % 900 + 100}-{a % 90 + 10}-{a % 9000 + 1000}" for a in AMOUNTS], "key"),
    "sort_code": ([f"{a % 89 + 10}-{a % 83 + 10}-{a % 79 + 10}" for a in AMOUNTS], "key"),
    "contact": ([f"{chr(97 + a % 20)}@firm.example" for a in AMOUNTS], "key"),
    "patient": ([f"P-{4_000_037 * (1 + a % 20)}" for a in AMOUNTS], "key"),
    "phone": (555_010_000 + AMOUNTS % 50 * 37, "key"),
    "remark": ([f"seen {a} times" for a in AMOUNTS], "text"),
    "day": (DAYS, "date"),
    "booked": (DAYS.dt.strftime("%Y%m%d").astype(int), "date"),
    "ts": (1_700_000_000 + AMOUNTS, "date"),
    "shift": (["06:00", "22:00"] * 100, "date"),
    "nothing": (np.full(N, np.nan), "empty"),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_has_one_kind_typed_or_written_and_whatever_one_cell_holds(name):
    cells, kind = COLUMNS[name]
    typed = pd.DataFrame({name: cells})
    assert Schema.learn(typed).columns[name].kind == kind
    for odd in [None, "340063813339310017", "0.5", "oops", "2024-01-01"][
        : 1 if kind == "empty" else 5
    ]:
        written = typed.astype("str")
        written.loc[50, name] = odd
        assert Schema.learn(written, Options()).columns[name].kind == kind, odd


def test_what_the_user_says_wins():
    table = pd.DataFrame({name: COLUMNS[name][0] for name in ("shift", "line", "rpm")})
    schema = Schema.learn(table, Options(categorical=["SHIFT", "line"], drop="rpm"))
    assert list(schema.columns) == schema.names("category") == ["shift", "line"]
    assert Schema.learn(table.astype("category")).names("category") == list(table)


@pytest.mark.parametrize(
    "format",
    [
        *["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y%m%d", "%d%b%Y"],
        "%b %d %Y",
        "%a, %d %b %Y",
    ],
)
def test_dates_are_read_in_the_columns_format_after_saving(format):
    table = pd.DataFrame({"day": DAYS.dt.strftime(format)})
    state = json.dumps(Schema.learn(table, Options()).state())
    table.loc[[3, 4], "day"] = ["soon", "NA"]
    days = (schema := Schema.restore(json.loads(state))).apply(table, ["day"])["day"]
    pd.testing.assert_series_equal(days, DAYS.mask(DAYS.index.isin([3, 4])), check_names=False)
    assert np.flatnonzero(schema.gaps(table["day"])).tolist() == [4]


def test_a_duration_is_in_hours_whatever_it_was_stored_in():
    minutes = pd.DataFrame({"t": pd.to_timedelta([90, 1500, None], "min")})
    schema = Schema.learn(minutes)
    for table in (minutes.astype("m8[s]"), minutes.astype("m8[ns]"), minutes.astype("str")):
        np.testing.assert_equal(schema.apply(table)["t"].to_numpy(), [1.5, 25, GAP])


def test_a_name_matches_however_its_accents_are_stored():
    schema = Schema.learn(pd.DataFrame({"größe": [1.5, 2.5]}))
    other = pd.DataFrame({unicodedata.normalize("NFD", "Größe"): [3.5]})
    assert schema.apply(other).to_dict("list") == {"größe": [3.5]}


@pytest.mark.parametrize(
    ("name", "word"),
    [
        *(("cents", word) for word in ("ask {}", "{}x", "{}K", "1O{}", "{}m")),
        ("day", "ask {}"),
        ("booked", "20241{:03}"),
    ],
)
def test_a_fifth_of_different_words_changes_no_kind(name, word):
    table = pd.DataFrame({name: COLUMNS[name][0]}).astype("str")
    clean = Schema.learn(table, Options())
    table[name] = table[name].mask(ROWS % 5 == 0, [word.format(300 + k) for k in ROWS])
    assert Schema.learn(table, Options()) == clean


@pytest.mark.parametrize(
    ("name", "form", "n_values", "kind"),
    [
        ("patient", "P-{:04}", 20, "key"),
        ("Patient", "P{}", 8, "key"),
        ("patient", "{}", 40, "key"),
        ("customer_id", "C{}", 5, "key"),
        ("Employee Number", "E{}", 20, "key"),
        ("seen", "P-{:04}", 50, "key"),
        ("seen", "P-{:04}", 20, "category"),
        ("product", "P-{:04}", 50, "category"),
        ("customer", "tier {}", 3, "category"),
        ("quarter", "Q{}", 4, "category"),
        ("cost_per_patient", "{}", 40, "number"),
    ],
)
def test_short_ids_that_repeat_are_no_categories(name, form, n_values, kind):
    table = pd.DataFrame({name: [form.format(1 + 3 * (k % n_values)) for k in ROWS]})
    assert Schema.learn(table, Options()).columns[name].kind == kind
    assert Schema.learn(table, Options(categorical=[name])).names("category") == [name]


@pytest.mark.parametrize(("n_words", "kind"), [(40, "number"), (60, "category")])
def test_words_for_a_gap_are_gaps_unless_they_outnumber_the_numbers(n_words, kind):
    table = pd.DataFrame({"rooms": ["missing"] * n_words + ["2", "3"] * (50 - n_words // 2)})
    assert Schema.learn(table, Options()).columns["rooms"].kind == kind
