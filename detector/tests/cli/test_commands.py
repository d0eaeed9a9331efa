"""`ocgp fit`, `score`, `check` and `rules`, as an analyst uses them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from detector.tests.cli.conftest import european, readings
from detector.tests.conftest import small_detector
from ocgp import load
from tests.conftest import ROOT, python
from wrongcells.cli import findings, ranking
from wrongcells.cli.arguments import READING
from wrongcells.tables import files, options

OURS = ["row", "flagged", "p_value", "score", "column", "value", "expected", "reason"]


def test_tomorrows_file_needs_no_flags(ocgp, model, today):
    changed = today.iloc[:, ::-1].rename(columns=str.upper).assign(score="mine", file_score="too")
    european(changed, "today.csv")
    ocgp("score", model, "today.csv", "-o", "out.csv", "--all")
    out = pd.read_csv("out.csv", keep_default_na=False)
    assert list(out) == [*OURS, *changed.columns[:-2], "file_file_score", "file_score", "kind"]
    assert out.loc[0, ["row", "column", "WATTS"]].tolist() == [8, "watts", 500.5]
    assert out["score"].is_monotonic_increasing
    out = out.sort_values("row", ignore_index=True)
    assert out["SERIAL"].equals(today["serial"]) and out["REGION"].equals(today["region"])
    np.testing.assert_allclose(out["score"], load(model).flag(today)["score"])
    assert set(load(model).columns_) == {"volts", "amps", "watts", "region"}


def test_chunks_change_nothing(ocgp, model, today, monkeypatch):
    ocgp("score", model, "today.csv", "-o", "whole.csv", "--all")
    monkeypatch.setattr(files.Source.chunks, "__defaults__", (1,))
    monkeypatch.setattr(ranking, "RUN_BYTES", 1)
    ocgp("score", model, "today.csv", "-o", "chunks.csv", "--all")
    pd.testing.assert_frame_equal(pd.read_csv("whole.csv"), pd.read_csv("chunks.csv"))


def test_the_ranking_on_disk_equals_a_sort_in_memory(monkeypatch):
    monkeypatch.setattr(ranking, "RUN_BYTES", 5000)
    table = pa.table(
        {"score": np.random.default_rng(0).integers(0, 40, 9000) / 2, "row": range(9000)}
    )
    with ranking.Ranking() as rows:
        for start in range(0, 9000, 170):
            rows.add(table[start : start + 170])
        parts = list(rows)
    assert max(map(len, parts)) < 1000
    assert pa.concat_tables(parts).equals(table.sort_by(ranking.ORDER))


def test_a_word_among_numbers_flags_its_row(ocgp, model, today):
    today = today.astype({"amps": object})
    today.loc[20, "amps"] = "broken"
    today.to_csv("today.csv", index=False)
    for command in (["score", model, "--decimal", "."], ["check"]):
        ocgp(*command, "today.csv", "-o", "out.parquet")
        out = pd.read_parquet("out.parquet").set_index("row")
        assert out.loc[21, "reason"].startswith('amps is "broken", but should be a number')
        assert out.loc[21, "amps"] == "broken" and out.loc[8, "watts"] == 500.5
        assert out["flagged"].all() and set(out.index[:2]) == {8, 21}


def test_every_row_keeps_its_number(ocgp, model, today, monkeypatch):
    header, *lines = Path("today.csv").read_text().splitlines()
    lines[0], lines[2], lines[3] = ";;stuck;stuck;;", ";;;;;", "s1-3"
    lines[30:230] = [";;;;;"] * 200
    Path("today.csv").write_text("\n".join([header, *lines]))
    monkeypatch.setattr(files.Source.chunks, "__defaults__", (1,))
    ocgp("score", model, "today.csv", "-o", "out.csv", "--all")
    out = pd.read_csv("out.csv").set_index("row").sort_index()
    assert out.index.tolist() == [1, 2, *range(4, 31), *range(231, 251)]
    assert out.loc[[1, 4, 8], "flagged"].all() and out.loc[250, "serial"] == "s1-249"


def test_ids_are_left_out_and_codes_come_back_whole(ocgp):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "zip": rng.choice(["01234", "03456"], 60),
            "NO": rng.integers(0, 400, 60),
            "ts": 1.7e9 + np.sort(rng.random(60)) * 1e5,
            "dt": 20240101 + np.arange(60) // 10,
            "account": rng.integers(10**17, 10**18, 60).astype(str),
        }
    )
    header, *lines = table.to_csv(index=False, sep=";", decimal=",").splitlines()
    Path("t.csv").write_text("\n".join([header, ";parts;;;", ";;;;", *lines]))
    ocgp("fit", "t.csv", "-o", "m.json", "--decimal", ",", "--na-values", "-999,-88,8")
    assert list(load("m.json").columns_) == ["zip", "NO"]
    assert load("m.json").layout_["options"]["na_values"] == ["-999", "-88,8"]
    ocgp("score", "m.json", "t.csv", "-o", "out.parquet", "--all")
    out = pd.read_parquet("out.parquet").sort_values("row", ignore_index=True)
    assert out[["zip", "account"]].equals(table[["zip", "account"]])
    assert out["NO"].tolist() == table["NO"].tolist()


def test_parquet_with_a_view_of_text(ocgp, model, today):
    view = pa.array(["x"] * 250, pa.string_view())
    pq.write_table(pa.table(today).append_column("view", view), "today.parquet")
    ocgp("score", model, "today.parquet", "-o", "out.csv")
    assert set(pd.read_csv("out.csv")["view"]) == {"x"}


def test_check_prints_the_worst_rows_with_their_ids(ocgp, today):
    printed = ocgp("check", "today.csv", "--decimal", ",", "--fail-on-flag", status=1)
    assert printed.out.splitlines()[1].split()[:5] == ["8", "s1-7", "watts", "is", "500.50,"]
    assert "of 250 rows" in printed.out.splitlines()[-1]
    assert "'serial' is left out" in printed.err and "'day' is left out" in printed.err


def test_drift_is_named_and_a_new_threshold_ends_it(ocgp, model, today):
    assert "moved" not in ocgp("score", model, "today.csv").err
    for seed, name in [(2, "recent.csv"), (3, "today.csv")]:
        european(readings(400, seed).eval("volts = volts + 6\nwatts = volts * amps"), name)
    assert "'volts'" in ocgp("score", model, "today.csv").err.partition("moved")[2]
    ocgp("fit", "recent.csv", "--recalibrate", model, "-o", "new.json")
    assert "moved" not in ocgp("score", "new.json", "today.csv").err
    assert load("new.json").rules().equals(load(model).rules())


def test_another_rate(ocgp, model, today):
    ocgp("score", model, "today.csv", "-o", "out.csv", "--rate", "40%")
    out = pd.read_csv("out.csv")
    assert 60 < len(out) < 130 and out["p_value"].max() <= 0.4 and out["reason"].notna().all()


def test_a_file_with_nothing_to_flag(ocgp, model, today):
    european(today.loc[[load(model).flag(today)["score"].idxmax()]], "today.csv")
    for suffix in ("xlsx", "parquet", "html", "csv"):
        printed = ocgp("score", model, "today.csv", "-o", f"out.{suffix}", "--fail-on-flag")
        assert printed.out.startswith("Flagged 0 of 1 row")
    assert list(pd.read_csv("out.csv")) == [*OURS, *today, "kind"]


def test_rules(ocgp, model):
    ocgp("rules", model, "-o", "rules.xlsx")
    written = pd.read_excel("rules.xlsx", engine="calamine")
    assert written["rule"].tolist() == load(model).rules()["rule"].tolist()


def test_a_model_from_python_keeps_its_categories(ocgp, today):
    normal = readings(300, 0).iloc[:, 2:].replace({"SA": "?"})
    detector = small_detector().fit(normal)
    detector.save("model.json")
    normal.to_csv("today.csv", index=False)
    ocgp("score", "model.json", "today.csv", "-o", "out.csv", "--all")
    scores = pd.read_csv("out.csv").sort_values("row")["score"]
    np.testing.assert_allclose(scores, detector.score_samples(normal))


def test_a_model_of_format_1_scores_a_file(ocgp):
    old = ROOT / "detector/tests/format_1"
    ocgp("score", old / "detector.json", old / "scores.csv", "-o", "out.csv", "--all")
    assert "nan" not in ocgp("rules", old / "detector.json").out
    rows = pd.read_csv(old / "scores.csv")[["a", "b", "c"]]
    scores = pd.read_csv("out.csv").sort_values("row")["score"]
    np.testing.assert_allclose(scores, load(old / "detector.json").score_samples(rows))


@pytest.mark.parametrize(
    "command, message",
    [
        ("score MODEL short.csv -o out.csv", "needs the column 'amps'. The file has 'serial'"),
        ("score MODEL points.csv -o out.csv", "'volts' has numbers with a point.*--decimal"),
        ("score MODEL torn.csv -o out.csv", "Expected 6 fields in line 252"),
        ("score MODEL today.csv -o ./today.csv", "is an input"),
        ("score MODEL today.csv -o out.pdf", "must end in .csv"),
        ("score MODEL today.csv -o nowhere/out.csv", "nowhere/out.csv: No such file"),
        ("score MODEL today.csv -o out.xlsx --all", "a sheet holds 100 rows"),
        ("score MODEL absent.csv", "absent.csv: No such file"),
        ("score absent.json today.csv -o out.csv", "absent.json: No such file"),
        ("score MODEL today.csv --rate 1e-320", "under the limit of 1e-9"),
        ("score today.csv MODEL", "today.csv is truncated, or is not JSON"),
        ("rules MODEL --drop region -o r.yaml", "Give --drop to `ocgp fit`"),
        ("fit points.csv -o points.csv", "is an input"),
        ("fit tiny.csv -o new.json", "tiny.csv: "),
        ("fit points.csv -o out.csv", "out.csv is no model, and would be overwritten"),
        ("fit points.csv", "give -o MODEL"),
        ("check today.csv -o out.csv", 'with a comma.*--decimal ","'),
        ("check points.csv --drop volts,amp", "no column 'amp' for --drop"),
        ("check points.csv --rate 5", "write 0.05 or 5%"),
    ],
)
def test_bad_input_is_named_and_costs_no_file(ocgp, model, today, monkeypatch, command, message):
    monkeypatch.setattr(findings, "SHEET_ROWS", 100)
    european(today.drop(columns="amps"), "short.csv")
    today.to_csv("points.csv", index=False)
    today[:1].to_csv("tiny.csv", index=False)
    Path("torn.csv").write_text(Path("today.csv").read_text() + "1;2;3;4;5;6;7\n")
    Path("out.csv").write_text(",".join(OURS))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    printed = ocgp(*(model if word == "MODEL" else word for word in command.split()), status=2)
    assert pd.Series([printed.err]).str.contains(message).item() and not printed.out
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_every_option_of_the_reader_is_a_flag():
    assert set(READING) == set(options.NAMES)


def test_help_imports_nothing_slow():
    code = "import sys, atexit; from wrongcells.cli import main\n"
    code += "atexit.register(lambda: print('numpy' in sys.modules)); main(['check', '--help'])"
    printed = python(code)
    assert "examples:" in printed and printed.endswith("False\n")


def test_the_study_gives_snakemakes_exit_status(tmp_path):
    command = [Path(sys.executable).with_name("ocgp"), "study", "-n", "--config", "seeds=0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "Config, at seeds" in done.stderr
