"""Status 0 means that everything was checked, and no rule is broken; also with a rules file."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from detector.tests.cli.conftest import european, readings
from tests.conftest import ROOT, python
from wrongcells.strict import rulebook
from wrongcells.tables import files

GATE = ["--wrong-only", "--fail-on-flag"]


def test_what_could_not_be_checked_gives_status_2_with_the_cure(ocgp, model, monkeypatch):
    def cause(*command):
        Path("out.csv").unlink(missing_ok=True)
        printed = ocgp(*command, *GATE, "-o", "out.csv", status=2)
        assert "Not all could be checked" in printed.out and pd.read_csv("out.csv").empty
        return printed.err

    table = readings(40, 1)
    european(table.rename(columns={"serial": "number"}), "renamed.csv")
    assert "lacks 'serial'" in cause("score", model, "renamed.csv")
    table[:15].to_csv("tiny.csv", index=False)
    assert "there were only 15. Learn them" in cause("check", "tiny.csv")
    with pd.ExcelWriter("two.xlsx") as book:
        for name in ("May", "June"):
            table[["volts", "region"]].to_excel(book, sheet_name=name, index=False)
    assert "not 'June'" in cause("check", "two.xlsx")
    ocgp("check", "two.xlsx", "--sheet", "June", *GATE)
    old = ROOT / "detector/tests/format_2"
    assert "Fit it again" in cause("score", old / "detector.json", old / "scores.csv")

    Path("r.yaml").write_text("rules:\n- expression: amps > 0\n- not_null: volts")
    table.assign(amps=None).to_csv("t.csv", index=False)
    assert "Every cell of 'amps' is blank" in cause("check", "t.csv", "--rules", "r.yaml")
    assert "--drop names it" in cause("check", "tiny.csv", "--rules", "r.yaml", "--drop", "amps")
    monkeypatch.setattr(rulebook, "MAX_COLUMNS", 2)
    assert "leaves out 'volts'" in cause("check", "t.csv")


def test_a_rule_that_many_rows_break_is_one_finding(ocgp, model):
    table = readings(60, 1)
    european(table.assign(watts=(table.watts * 1.01).round(2)), "t.csv")
    finding, rows, *rest = ocgp("score", model, "t.csv", *GATE, status=1).out.splitlines()
    assert "broken 60 times; most rows break it, so the rule itself may have changed" in finding
    assert rows.split() == ["rows", "1-60"] and len(rest) == 5

    table = readings(200, 1)[["volts", "amps"]].eval("both = volts + amps")
    table.loc[::8, "both"] += 1 + table.index[::8] % 7
    table.round(2).to_csv("t.csv", index=False)
    printed = ocgp("check", "t.csv", *GATE, status=1)
    assert printed.out.count("too high in all 25 rows that break it, so a term may be missing") == 1


def test_an_owner_writes_the_rules_and_accepts_an_exception(ocgp, model, today, monkeypatch):
    marks = ["--decimal", ","]
    own = ocgp("score", model, "today.csv", *GATE, status=1).out
    for source in ([model], ["today.csv", *marks]):
        ocgp("rules", *source, "-o", "r.yaml")
        found = ocgp("check", "today.csv", *marks, "--rules", "r.yaml", *GATE, status=1)
        assert found.out.split("(")[0] == own.split("(")[0] and not found.err
    text = Path("r.yaml").read_text()
    assert "watts = volts * amps  # holds in 249 of 250 rows" in text and "s1-" not in text
    Path("r.yaml").write_text(text.replace("rows\n", 'rows\n    unless: serial = "s1-7"\n', 1))
    assert "none is broken" in ocgp("score", model, "today.csv", "--rules", "r.yaml", *GATE).out
    assert "would be overwritten" in ocgp("rules", model, "-o", "r.yaml", status=2).err

    # A column that the model never saw, with a repeat in another chunk.
    monkeypatch.setattr(files.Source.chunks, "__defaults__", (1,))
    european(today.assign(lot=today.index % 249), "today.csv")
    Path("r.yaml").write_text("rules:\n- unique: lot")
    printed = ocgp("score", model, "today.csv", "--rules", "r.yaml")
    assert "lot is 0, as in row 1," in printed.out and "1 rule was checked" in printed.out


def test_declared_rules_need_no_score_and_none_of_its_libraries(ocgp):
    Path("t.csv").write_text("a,b\n1,2\n3,2\n")
    Path("r.yaml").write_text("rules:\n- expression: a <= b")
    assert "should be at most b" in ocgp("check", "t.csv", "--rules", "r.yaml").out
    code = (
        f"import os, sys, atexit; from wrongcells.cli import main; os.chdir({str(Path.cwd())!r})\n"
    )
    code += "atexit.register(lambda: print({'numba', 'sklearn'} & set(sys.modules)))\n"
    code += "main('check t.csv --rules r.yaml --wrong-only'.split())"
    assert python(code).endswith("set()\n")


@pytest.mark.skipif(sys.platform == "win32", reason="It needs the C library of POSIX.")
@pytest.mark.parametrize(("end", "status"), [("ctypes.CDLL(None).exit(1)", 2), ("1", 1)])
def test_a_library_that_gives_up_is_not_mistaken_for_a_flag(end, status):
    code = f"import ctypes, wrongcells.cli as cli; cli.run = lambda _: {end}; cli.main()"
    assert subprocess.run([sys.executable, "-c", code, "check", "t.csv"]).returncode == status
