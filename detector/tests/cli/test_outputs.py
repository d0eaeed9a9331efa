"""An output harms nothing, holds no dropped column, and keeps the user's text as text."""

import csv
import html
from datetime import date, datetime, time, timedelta
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pyarrow as pa
import pytest
from python_calamine import load_workbook

from detector.tests.cli.conftest import european, readings
from wrongcells.cli import writers

HOSTILE = ["=1+1", "@SUM(A1)", "-x", "{=1+1}", "<script>alert(1)</script>", "\x1b[2J", "007"]
HOSTILE += ["<r>A & B</r>"]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def sheet(path):
    names, *rows = load_workbook(path).get_sheet_by_index(0).to_python()
    return pd.DataFrame(rows, columns=names)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("parts/0.parquet", "lies in the input"),
        ("parts/new.parquet", "lies in the input"),
        ("link/page.html", "lies in the input"),
        ("alias.parquet", "lies in the input"),
        ("locked.csv", "write-protected"),
        *((f"own.{suffix}", "no earlier output") for suffix in ("csv", "xlsx", "parquet", "html")),
    ],
)
def test_an_output_replaces_no_input_and_no_file_of_the_users(ocgp, output, message):
    Path("parts").mkdir()
    table = readings(30, 0)
    for name in ("parts/0.parquet", "own.parquet"):
        table.to_parquet(name)
    table.to_csv("own.csv"), table.to_excel("own.xlsx"), table.to_html("own.html")
    Path("link").symlink_to("parts")
    Path("alias.parquet").symlink_to("parts/1.parquet")
    Path("locked.csv").touch(0o444)
    before = contents()
    assert message in ocgp("check", "parts", "-o", output, status=2).err
    assert contents() == before


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "html"])
def test_an_output_replaces_an_earlier_one(ocgp, model, today, suffix):
    Path(output := f"out.{suffix}").touch()
    european(today[:20], "today.csv")
    for flags in ([], ["--wrong-only"]):
        before = contents()
        ocgp("score", model, "today.csv", "-o", output, *flags)
        assert contents() != before and writers.is_ours(Path(output))


def test_a_model_replaces_only_a_model(model, tmp_path):
    (tmp_path / "cut.json").write_bytes(model.read_bytes()[:99])
    (tmp_path / "other.json").write_text('{"rows": []}')
    with writers.drafting(tmp_path / "cut.json", []) as draft:
        draft.touch()
    with pytest.raises(ValueError, match="no model"), writers.drafting(tmp_path / "other.json", []):
        pass


def test_a_dropped_column_is_in_no_output_even_of_a_later_file(ocgp):
    readings(60, 0).assign(ssn="078-05-1120").to_csv("t.csv", index=False)
    ocgp("fit", "t.csv", "--drop", "ssn", "-o", "m.json")
    for command in (["check", "t.csv", "--drop", "SSN"], ["score", "m.json", "t.csv"]):
        for output in ("out.csv", "out.html"):
            ocgp(*command, "--all", "-o", output)
            assert "s0-7" in (text := Path(output).read_text("utf-8")) and "078-" not in text


def test_a_hidden_column_is_checked_but_on_no_page_and_hidden_in_a_workbook(ocgp):
    table = readings(100, 0).assign(ssn=[f"078-05-{1100 + k}" for k in range(100)])
    table.loc[5, "ssn"], table.loc[9, "watts"] = table["ssn"][4], 999
    with pd.ExcelWriter("t.xlsx") as book:
        table.to_excel(book, index=False)
        book.sheets["Sheet1"].set_column("G:G", options={"hidden": True})
    for output in ("out.html", "out.xlsx"):
        ocgp("check", "t.xlsx", "--wrong-only", "-o", output)
    page = Path("out.html").read_text("utf-8")
    assert "078-" not in page and "s0-5" in page and "watts is 999" in page
    assert set(sheet("out.xlsx")["column"]) == {"ssn", "watts"}
    with ZipFile("out.xlsx") as book:
        assert book.read("xl/worksheets/sheet1.xml").count(b'hidden="1"') == 1


def test_a_workbook_gives_the_reason_before_the_score(ocgp, model, today):
    ocgp("score", model, "today.csv", "-o", "out.xlsx")
    found = sheet("out.xlsx")
    first = ["row", "column", "value", "expected", "reason", "kind"]
    assert list(found) == [*first, *today, "flagged", "p_value", "score"]
    assert found.loc[0, ["row", "column", "watts", "flagged"]].tolist() == [8, "watts", 500.5, True]


def test_users_text_stays_text(ocgp, model, today):
    table = today[:8].assign(serial=HOSTILE, region=HOSTILE).rename(columns={"day": "=<b>day"})
    european(table, "today.csv")
    assert "\x1b" not in ocgp("score", model, "today.csv").out
    for suffix in ("csv", "xlsx", "html"):
        ocgp("score", model, "today.csv", "-o", f"out.{suffix}")

    out = pd.read_csv("out.csv", dtype=str).sort_values("row")
    assert out["serial"].tolist() == ["'" + text for text in HOSTILE[:3]] + HOSTILE[3:]
    assert "'=<b>day" in out and out["value"].iloc[0] == "'=1+1"
    found = sheet("out.xlsx").sort_values("row")
    assert found["serial"].tolist() == HOSTILE and found["volts"].tolist() == list(table["volts"])
    page = Path("out.html").read_text(encoding="utf-8")
    assert page.count("<script") == 1 and "<b>day" not in page and "://" not in page
    assert f'class="suspect">{html.escape(HOSTILE[4])}<' in page


@pytest.mark.parametrize("separator", ",;\t")
def test_text_stays_text_whatever_a_spreadsheet_splits_on(tmp_path, separator):
    cells = ["a;=1+1;", 'a;"=1+1";', "a\t@b", "a\n=1+1", "a,=1+1", "1;-5", "-5"]
    writers.write_text(iter([pa.table({"n": range(7), "text": cells})]), tmp_path / "t.csv", ",")
    with open(tmp_path / "t.csv", newline="") as file:
        found = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert not [cell for cell in found if cell.startswith(("=", "@"))]
    assert pd.read_csv(tmp_path / "t.csv")["text"].tolist()[4:] == cells[4:]


NOON = datetime(2024, 3, 1, 12, 30)
IN_A_SHEET = [
    (pa.array([NOON], pa.timestamp("ns")), NOON),
    (pa.array([NOON], pa.timestamp("s", "+01:00")), NOON.replace(hour=13)),
    (pa.array([NOON.date()]), NOON.date()),
    (pa.array([NOON.time()]), time(12, 30)),
    (pa.array([timedelta(hours=30)]), timedelta(hours=30)),
    (pa.array([date(1850, 1, 2)]), "1850-01-02"),
    (pa.array([None], pa.timestamp("us")), ""),
    (pa.array(["2024-03-01 12:30:00"]), NOON),
    (pa.array(["2024-02-30"]), "2024-02-30"),
    (pa.array(["http://example.org"]), "http://example.org"),
]


def test_dates_are_written_to_a_sheet_as_dates(tmp_path):
    table = pa.table({f"c{i}": cells for i, (cells, _) in enumerate(IN_A_SHEET)})
    writers.write_workbook(iter([table]), tmp_path / "t.xlsx")
    _, row = load_workbook(tmp_path / "t.xlsx").get_sheet_by_index(0).to_python()
    assert row == [cell for _, cell in IN_A_SHEET]
