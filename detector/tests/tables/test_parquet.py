"""Parquet files and folders."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ocgp import read_table
from ocgp.errors import InputError
from wrongcells.tables import reader, source
from wrongcells.tables.files import open_table
from wrongcells.tables.options import Options

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TABLE = pd.DataFrame({"flow": [i / 4 for i in range(24)], "site": ["a b"] * 12 + ["c"] * 12})


def test_a_folder_is_read_in_the_order_of_its_parts(tmp_path):
    for i in range(12):
        part = TABLE[2 * i : 2 * i + 2]
        part.astype({"flow": "float32" if i else "float64"}).to_parquet(tmp_path / f"part.{i}.pq")
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / ".part.0.pq.crc").write_text("x")
    pd.testing.assert_frame_equal(read_table(tmp_path), TABLE)


def test_a_column_that_only_the_folders_names_hold(tmp_path):
    TABLE.to_parquet(tmp_path / "t.parquet", partition_cols=["site"])
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.parquet"), TABLE)
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.parquet", drop="flow"), TABLE[["site"]])


def test_a_column_that_a_part_lacks_has_gaps(tmp_path):
    TABLE[["flow"]].to_parquet(tmp_path / "1.parquet")
    TABLE.to_parquet(tmp_path / "2.parquet")
    assert read_table(tmp_path)["site"].isna().tolist() == [True] * 24 + [False] * 24


@pytest.mark.parametrize(
    "name, message", [("t.csv", "must hold Parquet"), ("_SUCCESS", "must"), ("_delta_log", "Delta")]
)
def test_other_folders_are_refused(tmp_path, name, message):
    TABLE.to_csv(tmp_path / name)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path)


def test_columns_of_every_other_type_are_weighed_and_read(tmp_path):
    columns = {
        "money": pa.array(["1.5"]).cast(pa.decimal128(4, 1)),
        "code": pa.array([7]).dictionary_encode(),
        "nothing": pa.nulls(1),
        "a.b": pa.array(["x"], pa.large_string()),
        "place": pa.array([{"town": "Ely", "zip": 1}]),
        "tags": pa.array([[("k", "v")]], pa.map_(pa.string(), pa.string())),
        "uuid": pa.array([b"0" * 16], pa.uuid()),
    }
    pq.write_table(pa.table(columns), tmp_path / "t.parquet")
    with open_table(tmp_path / "t.parquet", Options()) as table:
        found = pa.table(reader.read_cells(table, table.names))
    assert found.to_pylist() == pa.table(columns).to_pylist()


def test_names_that_repeat(tmp_path):
    pq.write_table(pa.table([[1.5], [2.5], [3.5]], names=list("xyx")), tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet", drop="x").to_dict("list") == {
        "y": [2.5],
        "x.1": [3.5],
    }


@pytest.fixture(params=["dictionary", "plain", "list"])
def heavy(request, tmp_path, monkeypatch):
    """A few kB on disk, and 2.4 MB of text in memory."""
    monkeypatch.setattr(reader, "MAX_BYTES", 10**6)
    cell = ["x" * 10**5] if request.param == "list" else "x" * 10**5
    TABLE.assign(log=[cell] * 24).to_parquet(
        tmp_path / "t.parquet", compression="zstd", use_dictionary=request.param != "plain"
    )
    return tmp_path / "t.parquet"


def test_too_much_text_is_refused_unread_and_can_be_dropped(heavy):
    with open_table(heavy, Options()) as table:
        table.batches = None
        with pytest.raises(InputError, match="limit of 0.001 GB.*`drop`.*'log'"):
            reader.read_cells(table, table.names)
    pd.testing.assert_frame_equal(read_table(heavy, drop="log"), TABLE)


def test_long_rows_come_in_smaller_chunks(heavy, monkeypatch):
    monkeypatch.setattr(source, "CHUNK_BYTES", 450_000)
    with open_table(heavy, Options()) as table:
        assert list(map(len, table.chunks(table.names))) == [4] * 6
