"""Users' tables, as they are really saved."""

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from fit_detector import fit_and_explain
from ocgp.errors import InputError
from ocgp.study.data.splits import make_split, split_rows
from ocgp.study.encoding import UNSEEN, Encoding
from wrongcells.tables import labelled as reader
from wrongcells.tables.labelled import count_targets, read_table

TABLE = pd.DataFrame(
    {
        "flow": np.arange(40) % 7 + 0.25,
        "valve": ["open", "shut", None, "open"] * 10,
        "heat": [1.5, None, 3, 4] * 10,
        "status": ["ok", "ok", "ok", "worn"] * 10,
    }
)
CLEAN = TABLE.to_csv(index=False)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        (tmp_path / "t.csv").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        spec = {"path": str(tmp_path / "t.csv"), "label": "status", "target": ["ok"], **options}
        n_targets, table = count_targets(spec), read_table(spec)
        assert n_targets == table.iloc[:, -1].sum()
        return table

    return read


def test_a_clean_file(read):
    table = read(CLEAN)
    pd.testing.assert_frame_equal(table, TABLE.assign(status=TABLE["status"] == "ok"))
    assert table.attrs["notes"] == []


SAME = {
    "semicolons": (CLEAN.replace(",", ";"), {}),
    "tabs": (CLEAN.replace(",", "\t"), {}),
    "quotes": (TABLE.to_csv(index=False, quoting=1), {}),
    "byte-order mark": ("\ufeff" + CLEAN, {}),
    "CRLF": (CLEAN.replace("\n", "\r\n"), {}),
    "empty rows": ("\n" + CLEAN.replace("worn\n", "worn\n\n,,,\n  \n"), {}),
    "title": ("Pump 7, March; status report\n\n" + CLEAN, {}),
    "title of two lines": ('"Pump 7\nMarch",,,\n' + CLEAN, {}),
    "title with the label's name": ("Pump 7, status, March\n" + CLEAN, {}),
    "no header, decimal comma": (
        TABLE.to_csv(index=False, header=False, sep=";", decimal=","),
        {"decimal": ",", "names": list(TABLE)},
    ),
    "padded title": ("Status,,,\n,,,\n" + CLEAN, {}),
    "spaces": (CLEAN.replace(",", " , "), {}),
    "letter case": (CLEAN.replace("ok", "OK", 5).replace("open", "Open ", 3), {"label": "STATUS"}),
    "trailing separator": (CLEAN.replace("\n", ",\n"), {}),
    "trailing separator in rows only": (CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1), {}),
    "wordy title": ("Report, status, week three, morning shift, site A\n" + CLEAN, {}),
    "inner spaces": (
        CLEAN.replace("ok", "all ok").replace("all ok", "all  ok", 5),
        {"target": ["all ok"]},
    ),
    "question marks": (TABLE.to_csv(index=False, na_rep="?"), {}),
    "own gap marks": (TABLE.to_csv(index=False, na_rep="-999"), {"na_values": [-999]}),
    "decimal comma": (TABLE.to_csv(index=False, sep=";", decimal=","), {"decimal": ","}),
    "UTF-16": (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    "no header": (CLEAN.partition("\n")[2], {"names": list(TABLE)}),
    "numeric label": (CLEAN.replace("ok", "0.0").replace("worn", "1.0"), {"target": 0}),
    "label None": (CLEAN.replace("ok", "None"), {"target": ["None"]}),
    "several targets": (CLEAN.replace("ok", "fine", 9), {"target": ["ok", "fine"]}),
    "dropped id": (TABLE.assign(serial=[f"s{i}" for i in range(40)]), {"drop": ["Serial"]}),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_table_in_another_form(read, form):
    content, options = SAME[form]
    pd.testing.assert_frame_equal(read(content, **options), read(CLEAN))


def test_parquet(read, tmp_path):
    TABLE.astype({"valve": "category"}).set_axis(range(40, 0, -1)).to_parquet(
        tmp_path / "t.parquet"
    )
    table = read_table({"path": str(tmp_path / "t.parquet"), "label": "status", "target": "ok"})
    pd.testing.assert_frame_equal(table, read(CLEAN))


FAULTS = {
    "'flow'.*comma.*decimal": (SAME["decimal comma"][0], {}),
    "not UTF-8.*encoding": (CLEAN.replace("shut", "fermé").encode("cp1252"), {}),
    "no header, give `names`": (SAME["no header"][0], {}),
    "'statsu'. Valid choices: 'flow', 'valve'": (CLEAN, {"label": "statsu"}),
    "'okay'. Valid choices: 'ok', 'worn'": (CLEAN, {"target": ["ok", "okay"]}),
    "'tim' for `drop`. Valid choices": (CLEAN, {"drop": ["tim"]}),
    "'serial' looks like an id": (SAME["dropped id"][0], {}),
    "'day' holds dates or times": (TABLE.assign(day=["2024-03-01", "2024-03-02"] * 20), {}),
    "'flow' holds numbers, but also 'broken' in data row 3": (
        CLEAN.replace("2.25", "broken", 1),
        {},
    ),
    "'flow' holds numbers, but also 'inf'": (CLEAN.replace("2.25", "inf", 1), {}),
    "1 rows have no 'status'": (CLEAN + "1,open,2,\n", {}),
    "1 rows have no": (CLEAN + "1,open,2,?\n", {}),
    "'flow' has numbers with a point": (CLEAN.replace(",", ";"), {"decimal": ","}),
    "header in line 1 has 3 cells, and the rows have 4": (CLEAN.replace("heat,", ""), {}),
    "Expected 4 fields": (CLEAN + "1,open,2,ok,5\n", {}),
    "needs 4 other rows": (CLEAN.replace("worn", "ok"), {}),
    "empty": ("\n", {}),
    "2,001 features are over the limit": (",".join(["status", *map(str, range(2001))]), {}),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(read, message):
    content, options = FAULTS[message]
    with pytest.raises(InputError, match=f"t.csv: .*{message}"):
        read(content, **options)


def test_a_gap_word_late_in_a_long_european_file_changes_no_number(read):
    text = "x;status\n" + "1.234,5;ok\n1.100,25;worn\n" * 200_000 + "Null;ok\n"
    assert set(read(text, decimal=",", thousands=".")["x"].dropna()) == {1234.5, 1100.25}


def test_a_mostly_blank_text_column_keeps_its_signal():
    rows = pd.DataFrame({"valve": [None, None, "leak"]})
    assert Encoding.learn(rows).apply(rows)["valve=leak"].tolist() == [0, 0, 1]


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_ROWS", 39)
    with pytest.raises(InputError, match="limit of 39 rows"):
        read(CLEAN)


def test_a_row_number_is_named_in_a_note(read):
    [note] = read(TABLE.assign(row=range(40))).attrs["notes"]
    assert "'row' looks like an id" in note


@pytest.mark.parametrize("cells", [["1 kg", "2 lb", "3 kg", "4 lb"], ["-", "-", "3", "4.5"]])
def test_numbers_read_as_categories_are_named_in_a_note(read, cells):
    [note] = read(TABLE.assign(load=cells * 10)).attrs["notes"]
    assert f"'load' looks like numbers, but is read as categories because of {cells[0]!r}" in note


def test_new_rows_are_encoded_like_the_table(read, tmp_path):
    text = TABLE.assign(code=["01", "02"] * 20).to_csv(index=False, na_rep="-999")
    table = read(text, na_values=[-999], categorical=["code"])
    table.to_parquet(tmp_path / "t.parquet")
    settings = {"split_seed": 0, "max_targets": None}
    _, encoding = make_split(pd.read_parquet(tmp_path / "t.parquet"), settings, 0)
    new = pd.read_csv(tmp_path / "t.csv", dtype=str).rename(columns=str.upper)
    pd.testing.assert_frame_equal(encoding.apply(new), encoding.apply(table))
    with pytest.raises(InputError, match="lack the columns 'heat'"):
        encoding.apply(new.drop(columns="HEAT"))
    with pytest.raises(InputError, match=r"'heat' must hold numbers.*warm"):
        encoding.apply(new.assign(HEAT="warm"))


def test_a_unit_reaches_the_encoding_and_the_model(read, tmp_path):
    written = pd.concat([TABLE] * 3).assign(load=[f"{i % 20}%" for i in range(120)])
    read(written.rename(columns={"flow": "=flow"})).to_parquet(tmp_path / "t.parquet")
    table, new = pd.read_parquet(tmp_path / "t.parquet"), pd.read_csv(tmp_path / "t.csv", dtype=str)
    make_split(table, {"split_seed": 0, "max_targets": None}, 0)[1].save(tmp_path / "e.json")
    assert Encoding.load(tmp_path / "e.json").apply(new)["load"].tolist() == [*range(20)] * 6

    table.loc[~table["status"], "=flow"] = 99.0
    assert set(fit_and_explain(table, 0, {})[1]["column"]) == {" =flow"}
    table.loc[~table["status"], ["=flow", "load"]] = 1.25, 999.0
    model, explained = fit_and_explain(table, 0, {})
    assert explained["reason"].str.startswith("load is 999%, but").all()
    assert model.score_samples(new[:3]).tolist() == model.score_samples(table[:3]).tolist()


def test_a_hundred_categories_a_constant_and_repeated_rows(read):
    table = read(pd.concat([TABLE] * 25).assign(site=[f"s{i // 10}" for i in range(1000)], one=1))
    split, _ = make_split(table, {"split_seed": 0, "max_targets": 50}, 0)
    assert split.targets.shape == (50, 106)


def test_encoding_learns_from_the_training_rows_only(read, tmp_path):
    table = read(CLEAN)
    _, _, test = split_rows(table["status"].to_numpy(), 0, 0)
    settings = {"split_seed": 0, "max_targets": None}
    _, before = make_split(table, settings, 0)
    table.loc[test, ["valve", "heat"]] = "stuck", 1e6
    split, after = make_split(table, settings, 0)
    assert before == after
    assert (split.named(split.test).filter(like="valve=") == UNSEEN).all(axis=None)

    train = pd.DataFrame({"n": [1.0, 2, 9], "c": ["b", "b", "a"]})
    Encoding.learn(train).save(tmp_path / "e.json")
    filled = Encoding.load(tmp_path / "e.json").apply(
        pd.DataFrame({"n ": ["?", "5"], "c": ["n/a", " A"]})
    )
    assert filled.to_dict("list") == {"n": [2, 5], "c=b": [1, 0], "c=a": [0, 1]}


def with_labels(*labels):
    """30 rows of the first label, 20 of the second and 10 of the third."""
    status = np.repeat(labels, [30, 20, 10])
    return pd.DataFrame({"flow": np.arange(60) % 7 + 0.5, "status": status})


@pytest.mark.parametrize(
    "labels, target, n_targets",
    [
        (["1_1", "11", "2_1"], "1_1", 30),
        (["1.1", "1.10", "1.2"], "1.10", 20),
        (["010", "10", "1e1"], "10", 20),
        (["010", "008", "011"], "010", 30),
        (["01.0", "01", "2"], "01", 20),
        (["01", "02", "03"], 1, 30),
        (["'-1'", "'1'", "'1'"], -1, 30),
        (["'-1'", "'1'", "'1'"], "'1'", 30),
        (["1.000000e+00", "+1", "0"], 1, 50),
        (["9007199254740993", "9007199254740992", "0"], 9007199254740993, 30),
        (["yes", "no", "no"], True, 30),
        (["EU", "NA", "SA"], "EU", 30),
        (["null", "attack", "probe"], "null", 30),
    ],
)
def test_a_label_is_the_text_that_was_written(read, labels, target, n_targets):
    assert read(with_labels(*labels), target=[target])["status"].sum() == n_targets


@pytest.mark.parametrize(
    "labels, target",
    [(["010", "008", "011"], 8), (["1_1", "11", "2"], 11), (["1.1", "1.10", "2"], 1.1)],
)
def test_a_target_that_yaml_may_have_changed_needs_quotes(read, labels, target):
    with pytest.raises(InputError, match="could be any of the labels.*quotes"):
        read(with_labels(*labels), target=[target])


def test_labels_follow_the_marks(read):
    assert (
        read(with_labels("1.000", "1", "2").assign(flow=1), target="1", thousands=".")[
            "status"
        ].sum()
        == 20
    )
    with pytest.raises(InputError, match="10 rows have no 'status'"):
        read(
            with_labels("0", "1", "-99,90").assign(flow=1),
            target=0,
            na_values=["-99,9"],
            decimal=",",
        )


def test_units_are_kept_for_the_model_and_labels_are_noted_as_written(read):
    text = with_labels("01.0", "01", "2").to_csv(index=False).replace("\n", "\nLitres,\n", 1)
    attrs = read(text, target="01").attrs
    assert "litres" in attrs["units"] and "'01.0' (30), '2' (10)" in attrs["notes"][-1]


def test_na_among_labels_is_a_gap_unless_the_column_is_categorical(read):
    with pytest.raises(InputError, match="10 rows have no 'status'.* row 51.*If 'NA' is a label"):
        read(with_labels("0", "1", "NA"), target=0)
    assert len(read(with_labels("0", "1", "NA"), target=0, categorical=["status"])) == 60


def test_a_label_in_the_rows_does_not_move_a_header_of_numbers(read):
    rows = "0.5,0.25,0.75,normal\n" * 70 + "0.5,1e-05,0.25,anomaly\n" * 130
    assert len(read("400,410,420,anomaly\n" + rows, label="anomaly", target="normal")) == 200


def test_na_is_unseen_in_a_categorical_column(read):
    table = read(TABLE.assign(valve="open"), categorical=["valve"])
    _, encoding = make_split(table, {"split_seed": 0, "max_targets": None}, 0)
    assert encoding.apply(table[:1].assign(valve="NA"))["valve=open"].item() == UNSEEN


def test_a_limit_on_categories_names_the_column(read):
    table = pd.concat([TABLE] * 25)
    with pytest.raises(InputError, match="'site' has more categories than the limit of 200.*drop"):
        read(table.assign(site=[f"s{i % 201}" for i in range(1000)]))
    wide = table.assign(**{f"c{j}": [f"s{i % 200}" for i in range(1000)] for j in range(21)})
    with pytest.raises(InputError, match=r"limit of 4,000. `drop`.*'c0' \(200\)"):
        read(wide)


def test_a_row_keeps_its_number_past_an_empty_one(tmp_path):
    TABLE.reindex([0, 1, -1, *range(2, 40)]).to_parquet(tmp_path / "t.parquet", index=False)
    table = read_table({"path": str(tmp_path / "t.parquet"), "label": "status", "target": "ok"})
    table.to_parquet(tmp_path / "table.parquet")
    assert reader.row_numbers(pd.read_parquet(tmp_path / "table.parquet"))[:3].tolist() == [1, 2, 4]
    assert pq.read_schema(tmp_path / "table.parquet").names[-1] == "status"
