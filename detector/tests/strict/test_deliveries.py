"""The mistakes of a delivery, and what only looks like a mistake in a real table."""

import numpy as np
import pandas as pd
import pytest

from detector.tests.strict.common import amounts, learn, wrong

N = 300


def test_a_blank_is_wrong_only_in_an_id_or_a_sum():
    table = amounts(N)[0]
    table = table.assign(ref=[f"R{k:04}" for k in range(N)], due=(table.a + table.b).round(2))
    right = table.due[6]
    for row, name in enumerate(["ref", "due", "c"], 5):
        table.loc[row, name] = np.nan
    assert list(found := wrong(table)) == [(5, "ref"), (6, "due")]
    assert found[6, "due"].endswith(f"gives {right:.2f}")


def test_a_column_that_has_gone_blank_or_constant_in_all_chunks():
    table = amounts(N)[0].assign(year=2020 + np.arange(N) % 4)
    table.loc[::9, "c"] = np.nan
    book, new = (
        learn(table),
        table.assign(a=np.nan, b=table.index / 10 + 40, c=np.nan, n=4, year=2023),
    )
    found = book.wrong_cells(new).groupby("column")["kind"].agg(list).to_dict()
    assert found == {"a": ["blank"] * N, "c": ["blank"] * N, "n": ["constant"] * N}
    chunks = [new[:100].assign(a=table.a), table[100:]]
    assert pd.concat(map(book.check(chunks).wrong_cells, chunks)).empty


def test_two_columns_are_unique_together_or_give_a_third():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"shop": np.repeat(list("ABCDEFGHIJ"), 30), "week": np.arange(N) % 30})
    table["pie"], table["size"] = rng.choice(list("wxyz"), N), rng.choice(list("SML"), N)
    table["price"] = table.groupby(["pie", "size"]).ngroup() ** 2 % 23 + 5.5
    table.loc[41, "week"], table.loc[70, "price"] = 10, 9.25
    assert list(wrong(table)) == [(41, "week"), (70, "price")]


def test_a_running_total_falls():
    table = amounts(N)[0][["n"]].assign(place=np.repeat(["east", "west"], N // 2))
    table["total"] = table.groupby("place").n.cumsum()
    table.loc[200, "total"] -= 100
    assert list(wrong(table)) == [(200, "total")]


@pytest.mark.parametrize("has_dates", [False, True])
@pytest.mark.parametrize(
    ("name", "form", "n_rows"),
    [
        ("press", "P{}", N),
        ("press", "{}", N),
        ("press_id", "P-{:04}", 1500),
        ("press", "P{}", 12_000),
    ],
)
def test_a_running_total_that_starts_again_for_each_machine(name, form, n_rows, has_dates):
    n_machines = 20 if name == "press_id" else 2
    machine = np.arange(n_rows) // (n_rows // n_machines)
    table = pd.DataFrame({name: [form.format(k) for k in machine], "made": amounts(n_rows)[0].n})
    if has_dates:
        table["at"] = pd.Timestamp("2021-01-01") + pd.to_timedelta(np.arange(n_rows), "h")
    table["meter"] = table.groupby(name).made.cumsum() + 40 * (n_machines - machine)
    table = table.astype({name: int if form == "{}" else "str"})
    table.loc[100, "meter"] -= 30
    found = wrong(table)
    assert list(found) == [(100, "meter")] and f"for one {name}" in found[100, "meter"]


@pytest.mark.parametrize("word", ["empty", "(blank)", "Missing", "[NULL]", "not available"])
def test_a_word_for_a_gap_is_right_among_numbers_and_dates(word):
    days = pd.date_range("2021-01-01", periods=N).astype("str")
    table = amounts(N)[0].assign(day=days).astype("str")
    table.loc[::6, ["a", "day"]] = word
    table.loc[7, "a"] = "full"
    assert list(wrong(table)) == [(7, "a")]


@pytest.mark.parametrize("n_open", [1, 100])
def test_far_dates_are_wrong_but_for_a_mark_for_no_end_that_recurs(n_open):
    end = pd.Series(pd.date_range("2022-01-01", periods=N).astype("str"))
    end[3], end[4], end[N - n_open :] = "3023-05-14", "0202-05-14", "9999-12-31"
    found = wrong(pd.DataFrame({"end": end, "fee": amounts(N)[0].a}))
    assert [row for row, _ in found] == [3, 4, *[N - 1] * (n_open == 1)]


def test_a_rare_form_or_name_is_wrong_only_in_a_table_with_other_slips():
    table, rng = amounts(N)
    codes = [f"SL{k % 80 + 10} {k % 9}B{'LHQ'[k % 3]}" for k in range(N)]
    table = table[["a", "b"]].assign(code=codes, land=rng.choice(["Ireland", "Spain"], N))
    table.loc[1, "code"], table.loc[2, "land"] = "W1A 1AA", "Iceland"
    assert not wrong(table)
    table = table.astype({"a": object, "b": object})
    table.loc[3, "a"], table.loc[4, "b"] = "x", "y"
    assert [row for row, _ in wrong(table)] == [1, 2, 3, 4]


def odd(values, *others):
    return pd.Series([*values[len(others) :], *others])


RNG = np.random.default_rng(0)
FIGURE = RNG.integers(60, size=N)
RIGHT = {
    "sorted codes that jump": {"unit": odd(30_000 + np.arange(N) // 4, *[32_000] * 9)},
    "a small count": {"staff": odd(RNG.integers(38, 242, N), 1)[::-1]},
    "short ids": {"case_id": odd(1000 + 23 * RNG.permutation(N), 405, 651)},
    "house numbers": {"house": odd(FIGURE, "12A", "12B")},
    "the ends of a scale": {"sleep": odd(FIGURE, "4 or less", "over 50", "60+", "9 or more hours")},
    "a rate near 0": {"saved": odd(RNG.uniform(0.3, 30, N).round(1), -0.6)},
    "a borderline flag": {"weeks": odd(FIGURE, 50), "long": odd(1 * (FIGURE > 30), 0)},
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_cells(name):
    assert not wrong(pd.DataFrame({"a": amounts(N)[0].a} | RIGHT[name]))
