"""Comparing tables with published ones. tests/workflow/ runs the target itself."""

import io

import pandas as pd
import pytest

from ocgp.study.jobs.tables import published_name
from verify import compare_page, conclude, verify

TABLE = "dataset,seed,auroc,seconds\nliver,0,0.5,1.2\nNA,1,,3.4\n"


def compared(folder, ours, name="closest/runs"):
    path = folder / ("readings/closest/tables/runs.csv" if "/" in name else f"tables/{name}.csv")
    path.parent.mkdir(parents=True)
    packed = ".gz" * (name == "program_axis")
    (copy := folder / f"published/{published_name(path)}.csv{packed}").parent.mkdir(parents=True)
    pd.read_csv(io.StringIO(TABLE), dtype=str, keep_default_na=False).to_csv(copy, index=False)
    path.write_text(ours)
    return verify([path], folder / "published")[name]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("1.2", "99", "equal"),
        ("0.5", "0.5000001", "within tolerance (1e-06 of a number, plus 1e-09)"),
        ("0.5", "0.50001", "different in 1 of 2 rows, by up to 1e-05\n  line 2, in auroc"),
        ("0.5", "", "different in 1 of 2 rows, by up to 0\n  line 2, in auroc"),
        ("NA,", ",", "different in 1 of 2 rows, by up to 0\n  line 3, in dataset"),
        ("NA,1,,3.4\n", "", "different in 1 of 2 rows, by up to 0\n  line 3"),
        ("3.4\n", "3.4\n,,,\n", "different in 1 of 3 rows, by up to 0\n  line 4"),
        ("auroc", "dr", "different\n  columns"),
    ],
)
@pytest.mark.parametrize("name", ["closest/runs", "program_axis"])
def test_a_table_is_equal_within_tolerance_or_different(tmp_path, name, old, new, verdict):
    found = compared(tmp_path, TABLE.replace(old, new), name)
    assert found.text.startswith(verdict) and found.agrees != verdict.startswith("different")


def test_both_versions_of_a_differing_row_are_shown(tmp_path):
    text = compared(tmp_path, TABLE.replace("0.5", "0.6")).text
    assert "this run:  liver,0,0.6\n    published: liver,0,0.5" in text


def test_a_table_on_one_side_only_or_an_empty_file_is_a_difference(tmp_path):
    for name in ("gone", "timings"):
        (tmp_path / f"{name}.csv").write_text(TABLE)
    (tmp_path / "empty.csv").touch()
    found = verify(["run/new.csv", "run/empty.csv"], tmp_path)
    assert {name: own.agrees for name, own in found.items()} == dict.fromkeys(
        ["empty", "gone", "new"], False
    )


PAGE = "The GP has 67%.\n![A plot](a.png)\n<!-- varies -->\n3 s\n<!-- /varies -->\n"


@pytest.mark.parametrize(
    ("machine", "auroc", "printed", "passes", "says"),
    [
        ("x86_64", "0.5", "67%", True, "VERIFIED: this run gives"),
        ("x86_64", "0.51", "67%", False, "figure stands, and other numbers moved by up to 0.01."),
        ("aarch64", "0.51", "67%", True, "figure stands, and other numbers moved by up to 0.01."),
        ("aarch64", "0.51", "68%", False, "this run:  The GP has 68%."),
    ],
)
def test_the_conclusion_says_what_stands(
    tmp_path, monkeypatch, machine, auroc, printed, passes, says
):
    monkeypatch.setattr("platform.machine", lambda: machine)
    table = compared(tmp_path, TABLE.replace("0.5", auroc))
    page = PAGE.replace("67%", printed).replace("3 s", "9 s").replace("a.png", "figures/a.png")
    text = conclude({"runs": table}, compare_page(page, PAGE), [])
    assert says in text and text.splitlines()[-1].startswith("VERIFIED") == passes
