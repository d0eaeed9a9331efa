"""What a workbook can hold and a CSV cannot: errors, formulas and cells far away."""

from contextlib import contextmanager
from datetime import timedelta
from zipfile import ZipFile

import pytest
import xlsxwriter

from ocgp import read_table
from ocgp.errors import InputError
from tests.conftest import ROOT
from wrongcells.tables import workbook
from wrongcells.tables.files import open_table
from wrongcells.tables.options import Options
from wrongcells.tables.reader import read_cells

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "BLOCK", 700)  # A sheet is copied in several blocks.
    return tmp_path / "t.xlsx"


@contextmanager
def sales(path, result=lambda units: 2.5 * units, before=None):
    """A table from B2 to D22, whose last column holds formulas."""
    with xlsxwriter.Workbook(path) as book:
        if before:
            book.add_worksheet("Scrap").write(before, " ")
        sheet = book.add_worksheet("Sales")
        sheet.write_row("B2", ["units", "price", "total"])
        for line in range(3, 23):
            sheet.write_row(f"B{line}", [line, 2.5])
            sheet.write_formula(f"D{line}", f"=B{line}*C{line}", None, result(line))
        yield book, sheet


def edit(path, old, new):
    with ZipFile(path) as book:
        members = {name: book.read(name) for name in book.namelist()}
    assert any(old in xml for xml in members.values())
    with ZipFile(path, "w") as book:
        for name, xml in members.items():
            book.writestr(name, xml.replace(old, new))


def rows(path):
    with open_table(path, Options()) as source:
        columns = read_cells(source, source.names).values()
    return list(zip(*(column.to_pylist() for column in columns), strict=True))


@pytest.mark.parametrize("error", ["#DIV/0!", "#SPILL!", "#N/A"])
def test_an_error_is_the_word_that_the_sheet_shows(path, error):
    with sales(path) as (_, sheet):
        for cell in ["D3", "B22", "C22", "D22"]:
            sheet.write_formula(cell, "=1/0", None, "#REF!")
    edit(path, b"#REF!", error.encode())
    found = rows(path)
    assert (len(found), found[0], found[-1]) == (20, ("3", "2.5", error), (error,) * 3)


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_errors_in_other_formats(suffix):
    """LibreOffice saved these from a sheet whose table starts at B2."""
    found = rows(ROOT / f"tests/wrongcells/tables/errors.{suffix}")
    assert found == [("6", "2", "3"), ("1", "0", "#DIV/0!"), ("8", "4", "2"), ("9", "3", "3")]


@pytest.mark.parametrize(
    "result", [lambda _: 0, lambda _: "", lambda units: "" if units > 20 else 1.5]
)
def test_formulas_that_were_never_calculated_are_named(path, result):
    with sales(path, result) as (book, _):  # A sheet with a chart is sheet1.xml too.
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Sales!$B$3:$B$22"})
        book.add_chartsheet().set_chart(chart)
    assert "Formulas in 'total' have no result" in read_table(path).attrs["notes"][0]


def test_a_column_of_nothing_is_named_where_formulas_cannot_be_seen(path):
    path.write_bytes((ROOT / "tests/wrongcells/tables/errors.ods").read_bytes())
    with open_table(path, Options()) as source:
        assert source.notes() == []
    total = '<table:table-cell office:value-type="string" office:string-value="sum"/>'
    row = "<table:table-row>{0}{1}</table:table-row>"
    number = '<table:table-cell office:value-type="float" office:value="1.5"/>'
    formula = '<table:table-cell table:formula="of:=1+1"/>'
    rows = row.format(total.replace("sum", "part"), total) + row.format(number, formula) * 20
    edit(
        path,
        b"</office:spreadsheet>",
        f'<table:table table:name="New">{rows}</table:table></office:spreadsheet>'.encode(),
    )
    assert "nothing in 'sum'. If formulas" in read_table(path, sheet="New").attrs["notes"][0]


def test_calculated_formulas_are_not_though_some_give_zero_or_empty_text(path):
    with sales(path, lambda units: "nothing" if units == 9 else units % 2) as (_, sheet):
        sheet.write("E2", "check")
        sheet.write_formula("E3", "=D3-D3", None, 0)
    edit(path, b"nothing", b"")
    assert not any("Formulas" in note for note in read_table(path).attrs["notes"])


@pytest.mark.parametrize("cells", [["CC1048576"], ["XFD1048576"], ["A900000", "ZZ5"]])
def test_a_far_cell_is_refused_by_its_name(path, cells):
    with sales(path) as (_, sheet):
        for cell in cells:
            sheet.write(cell, " ")
    with pytest.raises(InputError, match=f"'Sales'.* as far as {' and '.join(cells)}. Delete"):
        read_table(path)


def test_a_far_cell_that_has_only_a_colour_or_is_on_another_sheet_does_no_harm(path):
    with sales(path, before="XFD1048576") as (book, sheet):
        sheet.write_blank("CC1048576", None, book.add_format({"bg_color": "red"}))
    assert read_table(path).shape == (20, 3)


def test_a_far_cell_in_an_ods(path, monkeypatch):
    monkeypatch.undo()
    path.write_bytes((ROOT / "tests/wrongcells/tables/errors.ods").read_bytes())
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    empty = '<table:table-cell table:number-columns-repeated="200"/>'
    space = '<table:table-cell office:value-type="string" office:string-value=" "/>'
    far = row.format(10**6, empty) + row.format(1, empty + space) + "</table:table>"
    edit(path, b"</table:table>", far.encode())
    assert len(rows(path)) == 4


def test_a_workbook_under_another_name(path):
    with sales(path):
        pass
    assert read_table(path.rename(path.with_suffix(".csv"))).shape == (20, 3)


def test_a_duration_is_no_time_of_day(path):
    with sales(path) as (book, sheet):
        sheet.write("C3", timedelta(hours=4.5), book.add_format({"num_format": "[h]:mm"}))
    assert rows(path)[0][1] == "0 days 04:30:00"
