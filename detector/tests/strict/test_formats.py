"""A right cell stays right, however its file or its DataFrame holds it."""

import numpy as np
import pandas as pd
import pytest

from detector.tests.conftest import small_detector
from detector.tests.strict.common import amounts, learn, wrong
from wrongcells.strict.rulebook import Rulebook
from wrongcells.tables.options import Options
from wrongcells.tables.schema import Schema

pytestmark = pytest.mark.filterwarnings("ignore:Left out")
N = 200
MOMENTS = pd.Series(pd.date_range("2024-01-13 13:00", periods=N, freq="37h"))
DOSES = np.arange(N) % 12 * 2.5


@pytest.mark.parametrize("format", ["%m/%d/%y %H:%M", "%m/%d/%Y %I:%M %p", "%d %b %y"])
def test_among_ordinary_dates_only_a_word_is_wrong(format):
    text = MOMENTS.dt.strftime(format).mask(MOMENTS.index == 7, "soon")
    assert list(wrong(amounts(N)[0].assign(sent=text))) == [(7, "sent")]


def test_dates_in_another_language_are_not_wrong():
    text = MOMENTS.dt.strftime("%d-%b-%Y").str.replace("Mar", "Mrz").str.replace("Oct", "Okt")
    with pytest.warns(UserWarning, match="cannot be read as dates"):
        assert not wrong(amounts(N)[0].assign(sent=text))


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("order_id", 7000 + np.arange(N), 7000.0 + np.arange(N)),
        ("paid", ["True", "False"] * (N // 2), ["true", "FALSE"] * (N // 2)),
        ("dose", [f"{dose:.2f}".replace(".", ",") for dose in DOSES], DOSES),
        ("ts", MOMENTS.dt.as_unit("s").astype(int), MOMENTS.astype("str")),
    ],
)
def test_a_column_may_come_in_another_form(name, one, other):
    tables = [amounts(N)[0].assign(**{name: cells}) for cells in (one, other)]
    for fitted, new in (tables, tables[::-1])[: 1 if name == "ts" else 2]:
        rules = Rulebook.learn(fitted, Schema.learn(fitted, Options(categorical=["dose"])))
        assert name in {rule.column for rule in rules.rules} and rules.wrong_cells(new).empty


def test_an_id_held_as_a_float_keeps_its_shape():
    table = amounts(N)[0].assign(order_id=7000.0 + np.arange(N))
    new = table.replace({"order_id": {7005: 705, 7009: np.nan}})
    assert learn(table).wrong_cells(new)["kind"].tolist() == ["shape", "blank"]


def test_a_reason_has_the_unit_and_the_rows_label():
    table = amounts(N)[0].assign(took=pd.to_timedelta(np.linspace(5, 11, N), "h"))
    table.loc[9, "took"], table.loc[20] = pd.Timedelta(hours=900), table.loc[3]
    found = wrong(table.rename(index="r{}".format))
    assert found.pop(("r9", "took")).startswith("took is 900 hours, but")
    assert [reason.split(" in ")[0] for reason in found.values()] == ["the row repeats row r3"]


def test_an_almost_empty_column_stays_out_of_the_file(tmp_path):
    table = amounts(N)[0].assign(remark=pd.Series({0: "a secret"}))
    model = small_detector().fit(table)
    model.save(tmp_path / "model.json")
    assert "remark" in model.left_out_ and "secret" not in (tmp_path / "model.json").read_text()
