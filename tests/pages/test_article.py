"""The article and its supplement, on the published tables."""

import gzip
import html
import json
import re
import shutil

import pandas as pd
import pytest

from ocgp.study.jobs.pages import execute, to_markdown
from tests.conftest import ROOT
from verify import compare_page

NOTEBOOKS = ROOT / "notebooks"


@pytest.fixture
def results(tmp_path):
    """The published tables, laid out as a run leaves them."""
    shutil.copytree(ROOT / "docs/report/tables", tmp_path / "tables")
    for packed in tmp_path.rglob("*.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    shutil.move(tmp_path / "tables/closest", tmp_path / "readings/closest/tables")
    shutil.copy(ROOT / "config/config.yaml", tmp_path)
    (tmp_path / "commit.txt").write_text("any")
    return tmp_path


@pytest.mark.parametrize("page", ["report", "supplement"])
def test_the_published_page_is_what_its_notebook_makes_of_the_published_tables(results, page):
    places = {"NOTEBOOKS": str(NOTEBOOKS), "RESULTS": ".", "PAGE": page}
    made = to_markdown(execute(NOTEBOOKS / f"{page}.ipynb", results, **places))
    lines = compare_page(made, (ROOT / f"docs/{page}/README.md").read_text("utf-8"))
    assert len(lines) > 100 and [line.text for line in lines if not line.agrees] == []


@pytest.mark.parametrize(
    ("table", "rows", "column", "value"),
    [
        ("best_cases", "dataset == 'heart'", "gp_validated", 0.5),
        ("best_cases", "dataset == 'liver'", "gp_validated", 0.9),
        ("fair_intervals", "against == 'no_programs'", "high", 0.1),
        ("intervals", "condition == 'breast: flat_rejected'", "low", -0.1),
        ("claims", "group == 'headline'", "caveat", None),
    ],
)
def test_other_results_stop_the_abstract(results, table, rows, column, value):
    cells = json.loads((NOTEBOOKS / "report.ipynb").read_bytes())["cells"]
    abstract = next(code for c in cells if "## Abstract" in (code := "".join(c["source"])))
    names = {"NOTEBOOKS": NOTEBOOKS, "RESULTS": results, "PAGE": "report"}
    exec(abstract, names)
    found = pd.read_csv(path := results / f"tables/{table}.csv")
    found.loc[found.eval(rows), column] = value
    found.to_csv(path, index=False)
    with pytest.raises(AssertionError):
        exec(abstract, names)


def test_the_published_article_is_short():
    page = (ROOT / "docs/report/README.md").read_text("utf-8")
    assert "## Abstract" in page and "## References" in page
    assert len(html.unescape(page).split()) <= 3500  # The bars of its tables count too.
    assert 1 <= len(re.findall(r"^\| ---", page, re.MULTILINE)) <= 6
