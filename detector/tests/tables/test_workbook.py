"""What a workbook can hold and a CSV cannot: errors, formulas and cells far away."""

import struct
from contextlib import contextmanager
from datetime import timedelta
from zipfile import ZipFile

import pytest
import xlsxwriter

from ocgp import read_table
from ocgp.errors import InputError
from tests.conftest import ROOT
from wrongcells.tables import as_shown
from wrongcells.tables.files import open_table
from wrongcells.tables.options import Options
from wrongcells.tables.reader import read_cells

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(as_shown, "BLOCK", 700)  # A sheet is copied in several blocks.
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
    found = rows(ROOT / f"detector/tests/tables/errors.{suffix}")
    assert found == [("6", "2", "3"), ("1", "0", "#DIV/0!"), ("8", "4", "2"), ("9", "3", "3")]


@pytest.mark.parametrize(
    "result", [lambda _: 0, lambda _: "", lambda units: "" if units > 20 else 1.5]
)
def test_formulas_that_were_never_calculated_are_refused(path, result):
    with sales(path, result) as (book, sheet):  # A sheet with a chart is sheet1.xml too.
        sheet.write_formula("B3", "=1+2", None, 3)
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Sales!$B$3:$B$22"})
        book.add_chartsheet().set_chart(chart)
    with pytest.raises(InputError, match="formulas in 'total' were never calculated.*recalculate"):
        read_table(path)
    assert read_table(path, drop="total").shape == (20, 2)


def test_calculated_formulas_may_give_zero_or_empty_text(path):
    with sales(path, lambda units: "nothing" if units == 9 else units % 2):
        pass
    edit(path, b"nothing", b"")
    assert [row[2] for row in rows(path)[4:8]] == ["1", "0", "", "0"]
    with sales(path, lambda _: 0):
        pass
    edit(path, b' fullCalcOnLoad="1"', b"")  # as a spreadsheet saves it
    assert set(read_table(path)["total"]) == {0}


def test_totals_that_were_never_calculated_do_no_harm(path):
    with sales(path) as (_, sheet):
        sheet.write_row("B23", ["Total", "=SUM(C3:C22)", "=SUM(D3:D22)"])
    assert read_table(path).shape == (20, 3)


def ods(path, columns, cells):
    """With a sheet called New, of 20 rows that have these cells."""
    path.write_bytes((ROOT / "detector/tests/tables/errors.ods").read_bytes())
    name = '<table:table-cell office:value-type="string" office:string-value="{}"/>'
    number = '<table:table-cell office:value-type="float" office:value="1.5"/>'
    lines = [name.format("part") + name.format("sum"), *[number + cells] * 20]
    table = columns + "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    end = "</office:spreadsheet>"
    edit(path, end.encode(), f'<table:table table:name="New">{table}</table:table>{end}'.encode())


def test_formulas_percentages_and_hidden_columns_in_an_ods(path, monkeypatch):
    monkeypatch.undo()
    ods(path, "", '<table:table-cell table:formula="of:=4/2"/>')
    with pytest.raises(InputError, match="formulas in 'sum'"):
        read_table(path, sheet="New")
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    ods(path, columns, '<table:table-cell office:value-type="percentage" office:value="0.07"/>')
    assert set(read_table(path, sheet="New")["sum"]) == {7}
    with open_table(path, Options(sheet="New")) as source:
        assert source.hidden == {"sum"}


def test_formulas_percentages_and_hidden_columns_in_an_xls():
    """xlwt wrote this one."""
    with open_table(ROOT / "detector/tests/tables/shown.xls", Options()) as source:
        assert source.hidden == {"cost"} and "formulas in 'price'" in source.unchecked[0]
        assert read_cells(source, ["margin"])["margin"].to_pylist() == ["7%", "30%", "12.5%"]


def record(kind, *parts):
    def packed(part):
        is_text = isinstance(part, str)
        return struct.pack("<I", len(part)) + part.encode("utf-16-le") if is_text else part

    body = b"".join(map(packed, parts))
    return bytes([*([kind] if kind < 128 else [kind % 128 + 128, kind // 128]), len(body)]) + body


def test_errors_percentages_and_hidden_columns_in_an_xlsb(path):
    def cell(kind, column, value, style=0):
        return record(kind, struct.pack("<II", column, style), value)

    header = cell(6, 0, "cost") + cell(6, 1, "margin")
    lines = [header, cell(3, 0, b"\x07") + cell(5, 1, struct.pack("<d", 0.07), 1)]
    lines += [cell(5, 0, struct.pack("<d", 2.5)) + cell(2, 1, struct.pack("<I", 30 << 2 | 3), 1)]
    sheet = record(148, struct.pack("<4I", 0, 2, 0, 1)) + record(60, bytes(16), b"\x01\x00")
    sheet += record(145)
    for row, line in enumerate(lines):
        sheet += record(0, struct.pack("<I", row), bytes(13)) + line
    styles = [record(47, bytes([0, 0, number]), bytes(13)) for number in (0, 9)]
    link = '<Relationship Id="r" Type="a/worksheet" Target="worksheets/sheet1.bin"/>'
    book = '<Relationship Id="b" Type="{}/officeDocument" Target="xl/workbook.bin"/>'.format(
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    )
    with ZipFile(path, "w") as file:
        file.writestr("[Content_Types].xml", "<Types/>")
        file.writestr("_rels/.rels", f"<Relationships>{book}</Relationships>")
        file.writestr("xl/_rels/workbook.bin.rels", f"<Relationships>{link}</Relationships>")
        names = record(156, bytes(8), "r", "S") + record(144) + record(132)
        file.writestr("xl/workbook.bin", names)
        file.writestr("xl/styles.bin", record(617, struct.pack("<I", 2)) + b"".join(styles))
        file.writestr("xl/worksheets/sheet1.bin", sheet + record(146))
    assert rows(path) == [("#DIV/0!", "7%"), ("2.5", "30%")]
    with open_table(path, Options()) as source:
        assert source.hidden == {"cost"}


@pytest.mark.parametrize(
    ("format", "shown"), [(9, "7%"), (10, "7%"), ("0.0%;[Red]-0.0%", "7%"), ('0.00"%"', "0.07")]
)
def test_a_percentage_is_read_as_it_is_shown(path, format, shown):
    with sales(path) as (book, sheet):
        style = book.add_format({"num_format": format})
        sheet.write("C2", "price", style)
        sheet.write("C3", 0.07, style)
        sheet.write_formula("D3", "=C3", style, 0.07)
        sheet.write_blank("C4", None, style)
    assert rows(path)[:2] == [("3", shown, shown), ("4", "", "10")]


def test_another_sheet_is_unchecked_only_if_it_holds_a_table(path):
    with sales(path, before="A1") as (book, _):
        book.add_worksheet("Cover").write_column("A1", ["Sales", "by Ann", 2024])
        book.add_worksheet("May").write_column("A1", ["refunds", 2.5, 3.5])
    with open_table(path, Options()) as source:
        assert source.unchecked[0].startswith("Read the sheet 'Sales', and not 'May'. Name one")
    for options, expected in [(Options(sheet="sales"), ()), (Options(), ["units", "price"])]:
        with open_table(path, options, expected) as source:
            assert not source.unchecked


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
    path.write_bytes((ROOT / "detector/tests/tables/errors.ods").read_bytes())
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
