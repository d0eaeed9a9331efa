"""Wrong cells on the command line: before the unusual rows, as a gate, and on the page."""

from pathlib import Path

import pandas as pd
import pytest

from detector.tests.cli.conftest import european, readings
from ocgp import load
from tests.conftest import ROOT
from wrongcells.tables import files

CELLS = ["row", "column", "value", "expected", "kind", "reason"]


@pytest.fixture
def spoilt(today):
    """Beside row 8, row 100 has a wrong product too, and row 31 has two wrong cells."""
    today.loc[99, "watts"] = round(today["watts"][99] * 10, 2)
    today.loc[30, ["serial", "region"]] = "s1-2", today["region"][30].lower()
    today.loc[240] = today.loc[1]
    european(today, "today.csv")
    return [[8, "watts"], [31, "serial"], [31, "region"], [100, "watts"], [241, "serial"]]


@pytest.mark.parametrize("command", ["check", "score"])
def test_the_gate(ocgp, model, spoilt, command):
    start = ["score", model] if command == "score" else ["check", "--decimal", ","]
    gate = [*start, "--wrong-only", "--fail-on-flag", "-o", "out.csv"]
    printed = ocgp(*gate, "today.csv", status=1)
    assert "5 wrong cells in 4 rows" in printed.out and "unusual" not in printed.out
    out = pd.read_csv("out.csv")
    assert list(out) == [*CELLS, *readings(1, 0)]
    assert out[["row", "column"]].values.tolist() == spoilt
    assert out["kind"].tolist() == ["identity", "unique", "spelling", "identity", "duplicate"]
    assert float(out["expected"][0]) == round(out["volts"][0] * out["amps"][0], 2)

    european(readings(250, 1), "clean.csv")
    assert "rules were checked, and none is broken" in ocgp(*gate, "clean.csv").out
    assert Path("out.csv").read_text().splitlines() == [",".join(out)]
    if command == "check":  # It has the same writers, and is slower.
        return
    for suffix in ("xlsx", "parquet", "html"):
        ocgp(*gate, "clean.csv", "-o", f"out.{suffix}")
    ocgp(*gate, "today.csv", "-o", "out.parquet", status=1)
    assert pd.read_parquet("out.parquet")[["row", "column"]].values.tolist() == spoilt


def test_a_repeat_is_found_in_a_later_chunk(ocgp, model, spoilt, monkeypatch):
    monkeypatch.setattr(files.Source.chunks, "__defaults__", (1,))
    assert "repeats row 2 " in ocgp("score", model, "today.csv", "--wrong-only").out


def test_wrong_cells_come_first_and_the_last_line_counts_both(ocgp, model, spoilt):
    wrong, unusual, last = ocgp("score", model, "today.csv").out.split("\n\n")
    rows = [[int(line.split()[0]) for line in part.splitlines()[1:]] for part in (wrong, unusual)]
    assert sorted(rows[0]) == [row for row, _ in spoilt] and not set(rows[0]) & set(rows[1])
    assert f"5 wrong cells in 4 rows, and {len(rows[1])} rows only unusual" in last

    ocgp("score", model, "today.csv", "-o", "out.csv")
    out = pd.read_csv("out.csv").set_index("row")
    assert out.index.is_unique and (out["kind"] == "unusual").tolist()[3:5] == [False, True]
    assert "serial is" in out["reason"][31] and "region is" in out["reason"][31]


def test_a_cell_that_a_strict_rule_confirms_is_blamed_only_for_its_size(ocgp, model, today):
    today.loc[50, ["volts", "amps", "watts"]] = 31.0, 2.0, 62.0
    european(today, "today.csv")
    ocgp("score", model, "today.csv", "-o", "out.csv", "--rate", "40%")
    out = pd.read_csv("out.csv").query("kind == 'unusual' and column in ['volts', 'amps', 'watts']")
    assert out["row"].tolist() == [51]


def test_rules_lists_the_strict_ones_first(ocgp, model):
    title, first, *rest = ocgp("rules", model).out.splitlines()
    assert "strict" in title and first.split(maxsplit=1) == ["100%", "watts = volts * amps"]
    assert not [line for line in rest if "watts" in line]


@pytest.mark.parametrize("folder", ["format_1", "format_2"])
def test_an_older_model_says_that_it_has_no_strict_rules(ocgp, folder):
    old = ROOT / "detector/tests" / folder
    rows = pd.read_csv(old / "scores.csv").astype(object)
    rows.loc[4, [*load(old / "detector.json").columns_]] = "broken"
    rows.to_csv("today.csv", index=False)
    printed = ocgp("score", old / "detector.json", "today.csv", "--wrong-only")
    assert "Fit it again" in printed.err and '"broken"' in printed.out
