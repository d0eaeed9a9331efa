"""`read_table`: files with no label, in every format, and with every line accounted for."""

import bz2
import gzip
import lzma
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocgp import read_table
from ocgp.errors import InputError
from wrongcells.tables import files, reader
from wrongcells.tables.header import Head, records
from wrongcells.tables.rows import Ledger, numbered

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TABLE = pd.DataFrame(
    {
        "flow": np.arange(60) % 7 - 2.75,
        "valve": ["Open", "Shut", None, "Open"] * 15,
        "heat": [1.5, None, 3, 4000.5] * 15,
    }
)
CLEAN = TABLE.to_csv(index=False)
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, **options)

    return read


def european(table):
    return table.to_csv(index=False, sep=";", decimal=",", na_rep="-99,9")


# Each form has its text, its options, and the start of the note that it must cause.
SAME = {
    "clean": (CLEAN, {}, None),
    "CR": (CLEAN.replace("\n", "\r"), {}, None),
    "bars": (CLEAN.replace(",", "|"), {}, None),
    "lined up": (TABLE.to_string(index=False, na_rep="?"), {}, None),
    "single spaces": (TABLE.to_csv(index=False, sep=" "), {"sep": " "}, None),
    "true minus": (CLEAN.replace("-", "−"), {}, None),
    "case": (CLEAN.replace("Open", "OPEN ", 3), {}, None),
    "own mark": (european(TABLE), {"decimal": ",", "na_values": ["-99,9"]}, None),
    "own mark as a number": (european(TABLE), {"decimal": ",", "na_values": -99.9}, None),
    "thousands": (CLEAN.replace("4000.5", '"4,000.5"'), {"thousands": ","}, None),
    "thin spaces": (CLEAN.replace("4000.5", "4\u202f000.5"), {"thousands": " "}, None),
    "separator at the end": (CLEAN.replace("\n", ",\n"), {}, None),
    "names": (BODY, {"names": list(TABLE)}, None),
    "title": ("Pump 7\n\n" + CLEAN, {}, "Skipped lines 1, 2, above"),
    "title as wide": ("Pump 7, week three, site A\n" + CLEAN, {}, "Skipped line 1, above"),
    "padded title": ("Pump 7,,\nRate,100,\n,,\n" + CLEAN, {}, "Skipped lines 1, 2, 3, above"),
    "title like a table": ("Site,A,x\n0,B,1\n\n" + CLEAN, {}, "Skipped lines 1, 2, 3, above"),
    "lined up, under a title": (
        "Pump seven log\n\n" + TABLE.to_string(index=False, na_rep="?", decimal=","),
        {"decimal": ","},
        "Skipped lines 1, 2, above",
    ),
    "long title": ("a,b,c\n" * 150 + CLEAN, {"header_line": 151}, "Skipped the 150 lines"),
    "units": (HEADER + "l/s,,°C\n" + BODY, {}, "Skipped line 2: words over"),
    "header again": (
        "".join([HEADER, *ROWS[:9], "\ufeff" + HEADER.upper(), *ROWS[9:]]),
        {},
        "Skipped line 11: the header again",
    ),
    "empty rows": ("".join([HEADER, *ROWS[:2], "\n,,\n", *ROWS[2:]]), {}, "Skipped lines 4, 5: e"),
    "footer": (CLEAN + "End of report\n", {}, "Skipped line 62: a remark"),
    "text named as a workbook": (CLEAN.replace(",", "\t"), {"name": "t.xls"}, None),
    "packed, named as text": (gzip.compress(CLEAN.encode()), {}, None),
    "unpacked, named as packed": (CLEAN, {"name": "t.csv.gz"}, None),
    "Parquet named as text": (TABLE.to_parquet(), {}, None),
    "totals": (CLEAN + "Total,,60075\n", {}, "Skipped line 62: the totals"),
    "short rows": (CLEAN.replace(",\n", "\n", 1), {}, "Too few cells in line 3"),
    "R's gaps": (TABLE.to_csv(index=False, na_rep="NA"), {}, "Column 'valve' holds 'NA', read as"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_table_in_another_form(read, form):
    content, options, note = SAME[form]
    table = read(content, **options)
    pd.testing.assert_frame_equal(table, TABLE)
    assert [found[: len(note or "")] for found in table.attrs["notes"]] == [note] * bool(note)


def test_notes_are_warnings_too(read):
    with pytest.warns(UserWarning, match="t.csv: Skipped line 1, above"):
        read("Pump 7\n" + CLEAN)


@pytest.mark.parametrize("suffix, module", [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed(read, suffix, module):
    packed = module.compress(CLEAN.encode())
    pd.testing.assert_frame_equal(read(packed, f"t.csv.{suffix}"), TABLE)
    with pytest.raises(InputError, match="damaged"):
        read(packed[:-20], f"t.csv.{suffix}")


def test_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("data/t.csv", CLEAN)
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.zip"), TABLE)


def test_a_workbook(tmp_path):
    path = tmp_path / "t.xlsx"
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        book.book.add_worksheet("Cover").write(0, 0, "Exported today")
        TABLE.to_excel(book, sheet_name="March", index=False, startrow=3, startcol=2)
        book.sheets["March"].write(1, 2, "Pump 7")
        codes = pd.DataFrame({"code": ["007", 8], "day": pd.to_datetime(["2024-03-01"] * 2)})
        codes.to_excel(book, sheet_name="Codes", index=False)
    for options in ({}, {"decimal": ",", "thousands": "."}, {"header_line": 4}):
        pd.testing.assert_frame_equal(read_table(path, **options), TABLE)
    sheet, title = read_table(path).attrs["notes"]
    assert "not 'Cover', 'Codes'" in sheet and "lines 1, 2, 3" in title
    found = read_table(path, sheet="codes", categorical="code")
    assert found.to_dict("list") == {"code": ["007", "8"], "day": ["2024-03-01"] * 2}
    with pytest.raises(InputError, match="no sheet 'April'. Valid choices: 'Cover', 'March'"):
        read_table(path, sheet="April")


def test_a_mark_for_a_gap_in_single_precision(tmp_path):
    TABLE.fillna({"heat": -999.9}).astype({"heat": "float32"}).to_parquet(tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.parquet", na_values=[-999.9]), TABLE)


def with_remarks(remarks, sep=","):
    cells = ["remark", *(remarks.get(i, "fine") for i in range(1, 61))]
    lines = CLEAN.replace(",", sep).splitlines()
    return "".join(f"{line}{sep}{cell}\n" for line, cell in zip(lines, cells, strict=True))


@pytest.mark.parametrize(
    "cell",
    ['"two, or\nmore, lines"', "x" * 140_000, '5" pipe', '"Big" one', '"Paid\n1,200 in cash"'],
    ids=lambda cell: cell[:20],
)
def test_odd_cells_cost_no_row(read, cell):
    pd.testing.assert_frame_equal(read(with_remarks({1: cell}), drop=["remark"]), TABLE)


@pytest.mark.parametrize("remarks", [{11: '"x', 25: '"x'}, {11: '"x', 12: 'x"'}, {11: '"x'}])
@pytest.mark.parametrize("sep", ",\t")
def test_a_stray_quote_swallows_no_row(read, remarks, sep):
    with pytest.raises(InputError, match="a quote in line 12 is not closed"):
        read(with_remarks(remarks, sep), drop=["remark"])


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c,d\n" + '1,2,"x\n' + "1,2,n\n" * 5 + '1,2,y"\n' + "1,2,n,k\n" * 20,
        'c\n"red\n' + "red\nblue\n" * 3 + 'blue"\n' + "red\nblue\n" * 9,
        'a,b\n9.1kg,"x\n9.1kg,n\n9.1kg,y"\n' + "9.1,n\n" * 20,
        'a,b,c\n1,2,"x\nNA,NA,y"\n' + "1,2,n\n" * 20,
        'a,b,c\n1,2,"x\n3,4"\n' + "1,2,n\n" * 20,
        'a,b,c,d,e\nk,1,2,3,"x\nk,4"\n' + "k,1,2,3,n\n" * 20,
        'a,b,c,d\n1,"k,2,3\n4,k"\n' + "1,k,2,3\n" * 20,
        'a,b,c,d\n1,"k,2,3\n4,k",5\n' + "1,k,2,3\n" * 20,
    ],
)
def test_stray_quotes_around_untidy_rows(read, content):
    with pytest.raises(InputError, match="a quote in line 2 is not closed"):
        read(content)


@pytest.mark.parametrize("row", ['1,2,"12 Main St\nFlat 3, 2, Leeds"', '1,2,"x\n3,y"'])
def test_a_cell_of_two_lines_is_noted(read, row):
    table = read(f"a,b,c\n{row}\n" + "1,2,n\n" * 20)
    assert len(table) == 21 and "runs on below line 2" in table.attrs["notes"][0]


@pytest.mark.parametrize("sep", ",\t")
@pytest.mark.parametrize("rows", [[1], [59], range(1, 61)])
@pytest.mark.parametrize(
    "written, meant",
    [
        (r'"12\", bent"', '12", bent'),
        (r'"{\"a\",\"b\\\"}"', r'{"a","b\"}'),
        (r'"C:\data\"', "C:\\data\\"),
        ('"5"" pipe"', '5" pipe'),
        ("a\0b", "a\0b"),
    ],
)
def test_a_cell_comes_as_it_was_meant(read, written, meant, rows, sep):
    table = read(with_remarks(dict.fromkeys(rows, written), sep))
    pd.testing.assert_frame_equal(table.drop(columns="remark"), TABLE)
    assert table["remark"][rows[0] - 1] == meant


SALES = "shop,units,price,total\n" + "North End,2,1.5,3\nquay,4,2.5,10\n" * 15


@pytest.mark.parametrize(
    "foot",
    [
        ",,,\nNote: returns are left out,,,\nSource: the till,,,\n",
        "Prices are in euros,,,\n",
        "\nNotes,,,\n1) estimated,,,\n,,,\n* revised,,,\n,,,\n",
        ",,,\nSource:,the till,,\n",
        ",,,\n,,checked by Ann,\n",
        "\nSource: Statistics Office, 2023\n",
        "\nFigures for May, June, July, and August are estimates\n",
        "Left out are returns, gifts, samples, thefts, and losses\n",
        "Total,90,,195\n,,,\nProvisional,,,\n",
        ",,,\nExported,2024-03-01,,\n",
        "Source: till,,,\n",
        "\n" + "See the notes, and the annex\n" * 25,
        ",,,\n" + "A long note goes on,,,\n" * 14,
    ],
)
def test_footnotes_are_no_rows(read, foot):
    table = read(SALES + foot)
    pd.testing.assert_frame_equal(table, read(SALES))
    assert any("a footnote" in note for note in table.attrs["notes"])


@pytest.mark.parametrize(
    ("foot", "n_rows"),
    [
        ("Total,90,2,195\nAverage,3,2,6.5\n", 0),
        ("Total,,,$195.00\n", 0),
        ("Total,,,\n", 0),
        ("Total,3,2,6\n", 1),
        ("Total,3,7,195\n,,,\nSource: the till,,,\n", 0),
        ("Total,8,7,195\n,,,\nSource: the till,,,\n", 1),
        ("Mean,9,5,45\nTotal,,,\n", 1),
    ],
)
def test_a_last_row_called_total_is_skipped_only_if_it_sums_up(read, foot, n_rows):
    assert len(read(SALES + foot)) == 30 + n_rows


@pytest.mark.parametrize("code", ["{}", "A-{}"])
@pytest.mark.parametrize(
    "foot, n_rows",
    [("Confidential,,", 30), ("Average,1.43,2.83", 30), ("NA,,", 31), ("A-30,,", 31)],
)
def test_a_lone_word_under_numbers_or_codes_is_no_row(tmp_path, code, foot, n_rows):
    rows = [f"{code.format(i)},{i % 4},{i % 7}" for i in range(30)]
    (tmp_path / "t.csv").write_text("\n".join(["order,a,b", *rows, foot]))
    table = read_table(tmp_path / "t.csv", categorical="order")
    assert len(table) == n_rows and len(table.attrs["notes"]) == 31 - n_rows


@given(st.lists(st.text("a1, \t;\0", max_size=8), max_size=4), st.sampled_from(",\t; "))
def test_lines_without_quotes_are_cut_as_the_csv_module_cuts_them(texts, sep):
    lines = [f"{text}\n" for text in texts]
    found = [cells for _, cells in numbered(lines, Head([], sep), 0, Ledger())]
    assert found == list(records(lines, sep))


@pytest.mark.parametrize(
    "foot, n_rows",
    [
        (",,,\nquay,,,\n", 31),
        ("South End,,,\n", 31),
        (",,,\nThe Old Mill,4,2.5,10\n", 31),
        (",,,\nThe Old Mill,,,\nquay,4,2.5,10\n", 32),
        (",,,\n,4,,\n", 31),
        ("The Old Mill,4,,\n", 31),
    ],
)
def test_last_rows_with_gaps_are_no_footnotes(read, foot, n_rows):
    assert len(read(SALES + foot)) == n_rows


@pytest.mark.parametrize(
    "header, names",
    [
        ("left,,right,\nx,y,x,y", ["x", "y", "x.1", "y.1"]),
        ("x,X,x.1,x", ["x", "X.2", "x.1", "x.3"]),
        ("column 2,,a,b", ["column 2", "column 2.1", "a", "b"]),
    ],
)
def test_names_that_repeat_are_made_distinct(read, header, names):
    text = header + "\n" + "1.5,2,3,4\n" * 9
    table = read(text)
    assert list(table) == names and "Names repeat" in table.attrs["notes"][0]
    assert list(read(text, drop=names[1:])) == names[:1]


@pytest.mark.parametrize(
    "form", [{"sep": "\t"}, {"sep": ","}, {"sep": " ", "quoting": 2}, {"sep": " ", "na_rep": "?"}]
)
@pytest.mark.parametrize("names", [range(1, 61), [f"car{i}" for i in range(60)]])
def test_row_names_as_r_writes_them(read, form, names):
    table = read(TABLE.set_axis(names).to_csv(index_label=False, **form))
    assert table.pop("column 1").tolist() == list(names) and "row names" in table.attrs["notes"][0]
    pd.testing.assert_frame_equal(table, TABLE)


NAMES = list(TABLE)
CURES = [
    (BODY, {"names": NAMES}),
    (CLEAN.replace("flow,", ""), {"header_line": 1, "names": NAMES}),
    (CLEAN.replace("flow,valve,", ""), {"header_line": 1, "names": NAMES}),
    (TABLE.to_csv(index=False, sep=";", decimal=","), {"decimal": ","}),
    (CLEAN.replace("Shut,\n", "Shut,broken\n", 3), {"na_values": "broken"}),
    (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    (CLEAN.encode("utf-16-be"), {"encoding": "utf-16-be"}),
]


@pytest.mark.parametrize("content, cure", CURES, ids=range(len(CURES)))
def test_the_cure_that_a_refusal_names_works(read, content, cure):
    with pytest.raises(InputError) as refusal:
        read(content)
    assert all(f"`{name}" in str(refusal.value) for name in cure)
    pd.testing.assert_frame_equal(read(content, **cure), TABLE)


@pytest.mark.parametrize("above", ["", CLEAN * 3])
def test_a_line_over_the_limit_is_refused_unread(read, monkeypatch, above):
    monkeypatch.setattr(files, "MAX_LINE", 1000)
    cut_short = gzip.compress((above + "x" * 10**6).encode())[:-20]
    with pytest.raises(InputError, match=f"line {above.count(chr(10)) + 1} is over the limit"):
        read(cut_short)


def test_codes_that_are_read_as_numbers_are_noted(read):
    [note] = read("a,b\n10,1\n010,2\n1e1,3\n").attrs["notes"]
    assert "'a' holds '010' in data row 2, read as a number" in note


def test_a_mark_for_a_gap_among_decimals(tmp_path):
    column = pa.array(["-999.9", "1.5"]).cast(pa.decimal128(4, 1))
    pq.write_table(pa.table({"x": column}), tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet", na_values=[-999.9])["x"].count() == 1


@pytest.mark.parametrize("first, mark", [("-,-,-", "-"), ("Alice,sick,sick", "sick"), ("k2", "-")])
def test_a_first_row_of_gaps_is_a_row(read, first, mark):
    table = read(f"n,a,b\n{first}\n" + "k,1,2\n" * 9, na_values=[mark])
    assert len(table) == 10 and table["a"].count() == 9


@pytest.mark.parametrize("header", ["400,410,420,kind", "0,1,2,3", "2019,2020,2021,name"])
def test_numbers_can_be_names(read, header):
    table = read(header + "\n" + "0.5,1e-05,0.25,7\n0.75,0.5,0.125,8\n" * 5)
    assert list(table) == header.split(",") and len(table) == 10


@pytest.mark.parametrize(
    "content, options, expected",
    [
        ("x\n1,5\n2,5\n", {"decimal": ","}, {"x": [1.5, 2.5]}),
        ("flow, l/s\n11,82\n2,5\n", {"decimal": ","}, {"flow, l/s": [11.82, 2.5]}),
        ("flow rate\n11,82\n2,5\n", {"decimal": ","}, {"flow rate": [11.82, 2.5]}),
        ("city\nNew York\nRome\n", {}, {"city": ["New York", "Rome"]}),
        ("Flow rate\n1\n2\n", {}, {"Flow rate": [1, 2]}),
        ("a,b\nx;y,1\nz;y,2\n", {}, {"a": ["x;y", "z;y"], "b": [1, 2]}),
        ("a, m;b\n1,5;2\n2,5;3\n", {"decimal": ","}, {"a, m": [1.5, 2.5], "b": [2, 3]}),
        (",a\n0,x\n1,y\n", {}, {"column 1": [0, 1], "a": ["x", "y"]}),
        ("a,b\nx,y\nz,w\n", {}, {"a": ["x", "z"], "b": ["y", "w"]}),
        ("a,n\nTotal,1\nx,2\nTotal,3\n", {}, {"a": ["Total", "x", "Total"], "n": [1, 2, 3]}),
        ("a,b\n1,2\n", {}, {"a": [1], "b": [2]}),
        ("a,n\nEU,1\nNA,2\nSA,3\n", {}, {"a": ["EU", "NA", "SA"], "n": [1, 2, 3]}),
        ("a,n\n1_1,1\n11,2\n2_1,3\n", {}, {"a": ["1_1", "11", "2_1"], "n": [1, 2, 3]}),
    ],
)
def test_small_tables(read, content, options, expected):
    assert read(content, **options).to_dict("list") == expected


FAULTS = {
    "'flow' holds '1,26' in data row 1.*groups of three": (
        CLEAN.replace("-2.75", '"1,26"', 1),
        {"thousands": ","},
    ),
    "'a' holds '1.5' in data row 1.*groups of three": ("a;b\n1.5;2\n", {"thousands": "."}),
    "'a' holds '0.125'": ("a;b\n0.125;2\n", {"thousands": ".", "decimal": ","}),
    "holds numbers, but also '1_0' in data row 1": (CLEAN.replace("-2.75", "1_0", 1), {}),
    "holds numbers, but also 'xxx+…' in data row 1": (CLEAN.replace("-2.75", "x" * 5**7, 1), {}),
    "line 1 looks like data.*`names`.*`header_line: 1`": (BODY, {}),
    "line 1 looks like data: '7.78', 'ERR'": (
        "7.78,ERR,13.07,ok\n" + "7.91,8.69,8.63,ok\n" * 9,
        {},
    ),
    "also 'x' in data row 3": ("a,b\n1,2\n,\n\n3,x\n" + "1,2\n" * 9, {}),
    "`header_line` counts from 1": (CLEAN, {"header_line": 10**20}),
    "also 'ERR' in data row 1": (HEADER + "ERR,,ERR\n" + BODY, {}),
    "line 62 is the header again, but": (CLEAN + "heat,valve,flow\n", {}),
    "Expected 3 fields in line 3, saw 2": ("a   b  c\n1   2  3\n4      6\n" + "10 20 30\n" * 9, {}),
    "a header, but no rows": (HEADER, {}),
    "not UTF-8.*`encoding`": (CLEAN.encode("utf-16-le"), {}),
    "no `encoding` 'utf-9'": (CLEAN, {"encoding": "utf-9"}),
    "No option 'seperator'. Valid choices: 'sep'": (CLEAN, {"seperator": ";"}),
    r"\(ARFF\) cannot be read": ("@relation x\n", {"name": "t.arff"}),
    "damaged": (b"PK\x03\x04 and no more", {"name": "t.xlsx"}),
    "damaged.*Parquet": (b"\xff" * 99, {"name": "t.parquet"}),
    "no workbook, and the text is not UTF-8": (b"\xff" * 99, {"name": "t.xlsx"}),
    r"\(HTML or XML\) cannot be read": (TABLE.to_html(), {"name": "t.xls"}),
    "Unpack it first": (gzip.compress(TABLE.to_parquet()), {"name": "t.parquet.gz"}),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_refusal_is_short_and_names_the_cause(read, message):
    content, options = FAULTS[message]
    with pytest.raises(InputError, match=message) as refusal:
        read(content, **options)
    assert len(str(refusal.value)) < 500


def test_too_many_cells_in_text(read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_CELLS", 179)
    with pytest.raises(InputError, match="limit of 179 cells: 3 columns allow 59 rows"):
        read(CLEAN)
    assert len(read(CLEAN, drop="heat")) == 60


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
def test_too_many_cells_are_refused_before_they_are_read(tmp_path):
    column = pa.nulls(130_000, pa.float64())  # 2 GB as a table
    pq.write_table(pa.table({f"c{i}": column for i in range(2000)}), tmp_path / "t.parquet")
    code = (
        "import resource, sys; from ocgp import read_table\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2); read_table(sys.argv[1])"
    )
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "t.parquet"], capture_output=True)
    assert b"limit of 250,000,000 cells" in done.stderr
