"""A model's columns, from the file that it was fitted on to other files and to Python."""

import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from detector.tests.cli.conftest import european, readings
from ocgp import load
from tests.conftest import exported

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def scores(ocgp, *arguments):
    ocgp("score", "m.json", *arguments, "--all", "-o", "out.csv")
    return pd.read_csv("out.csv").sort_values("row")["score"].to_numpy()


def test_a_model_holds_no_cell_of_a_column_that_was_left_out_and_still_takes_it(ocgp):
    table = readings(100, 0).assign(uid=7_000_001 + 3001 * np.arange(100), owner="Hopper")
    table.to_csv("t.csv", index=False)
    ocgp("fit", "t.csv", "-o", "m.json", "--drop", "owner")
    saved, model = Path("m.json").read_text(), load("m.json")
    cells = table[["uid", "serial", "day", "owner"]].astype(str).to_numpy().ravel()
    assert [cell for cell in cells if cell in saved] == []
    used, expected = table[list(model.columns_)], scores(ocgp, "t.csv")
    for rows in (table, used, used.to_numpy()):
        np.testing.assert_allclose(model.score_samples(rows), expected)
    with pytest.raises(ValueError, match="feature names"):
        model.score_samples(used.iloc[:, ::-1])

    model.fit(used).save("m.json")
    assert not hasattr(model, "layout_") and "layout" not in Path("m.json").read_text()


def test_the_same_rows_score_the_same_however_a_file_stores_them(ocgp):
    table = readings(120, 0).assign(
        dose=[0.5, 1.0, 2.25] * 40,
        town=["Zürich", "Genève"] * 60,
        driven=pd.to_timedelta(np.arange(120) * 7 % 50 * 45, "min"),
    )
    table.to_csv("t.csv", index=False, sep=";", decimal=",")
    ocgp("fit", "t.csv", "-o", "m.json", "--decimal", ",", "--categorical", "dose")
    expected = scores(ocgp, "t.csv")
    table["town"] = [unicodedata.normalize("NFD", town) for town in table["town"]]
    for unit in ("us", "ns"):
        table.astype({"driven": f"m8[{unit}]"}).to_parquet("t.parquet")
        np.testing.assert_array_equal(scores(ocgp, "t.parquet"), expected)
    np.testing.assert_allclose(exported(load("m.json"))["score_samples"](table), expected)

    table.loc[0, "driven"] = pd.Timedelta(hours=900)
    assert load("m.json").flag(table)["reason"][0].startswith("driven is 900.0 hours, but")


def test_money_is_learnt_from_and_another_unit_is_refused(ocgp):
    table = readings(150, 0)
    table.loc[::9, ["amps", "watts"]] *= -1
    money = [f"${w:.2f}" if w > 0 else f"(${-w:.2f})" for w in table["watts"]]
    table.assign(watts=money).to_csv("t.csv", index=False)
    ocgp("fit", "t.csv", "-o", "m.json")
    model, written = load("m.json"), pd.read_csv("t.csv", dtype=str, keep_default_na=False)
    np.testing.assert_allclose(model.score_samples(table), scores(ocgp, "t.csv"))
    np.testing.assert_allclose(
        exported(model)["score_samples"](written), model.score_samples(table)
    )
    Path("euros.csv").write_text(Path("t.csv").read_text().replace("$", "€"), encoding="utf-8")
    assert "'watts' has the unit '€'" in ocgp("score", "m.json", "euros.csv", status=2).err


def test_a_model_of_plain_numbers_names_a_unit_that_it_never_saw(ocgp, model, today):
    european(today.assign(watts=[f"${w:.0f}" for w in today["watts"]]), "t.csv")
    assert "has the unit '$'" in ocgp("score", model, "t.csv", status=2).err


def test_one_number_with_a_comma_gets_a_cure_that_works(ocgp):
    table = readings(40, 0).astype({"watts": object})
    table.loc[5, "watts"] = "3,800"
    table.to_csv("t.csv", index=False)
    assert "'3,800' in data row 6. Set --decimal" in ocgp("check", "t.csv").err
    printed = ocgp("check", "t.csv", "--thousands", ",")
    assert "3,800" not in printed.err and "watts is 3800" in printed.out.replace(",", "")


def test_a_message_names_flags_and_leaves_the_users_text_alone(ocgp):
    readings(30, 0).rename(columns={"serial": "`drop` false_alarm_rate"}).to_csv("t.csv")
    printed = ocgp("fit", "t.csv", "-o", "m.json", "--rate", "1%").err
    assert "too few for --rate 0.01" in printed and "'`drop` false_alarm_rate'" in printed


@pytest.mark.parametrize("written", ["{:.0%}", "{}"])
def test_a_workbooks_percentages_score_as_the_models_own_did(ocgp, written):
    table = readings(80, 0).assign(margin=np.arange(80) * 7 % 40 / 100)
    table.assign(margin=table["margin"].map(written.format)).to_csv("t.csv", index=False)
    with pd.ExcelWriter("t.xlsx") as book:
        table.to_excel(book, index=False)
        book.sheets["Sheet1"].write_column(
            "G2", table["margin"], book.book.add_format({"num_format": 9})
        )
    ocgp("fit", "t.csv", "-o", "m.json")
    np.testing.assert_array_equal(scores(ocgp, "t.xlsx"), scores(ocgp, "t.csv"))
