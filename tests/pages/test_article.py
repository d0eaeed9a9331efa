"""The article and its supplement, on the published tables."""

import html
import re

import nbformat
import pytest

from helpers import tables
from ocgp.study.jobs.pages import execute, to_markdown
from tests.conftest import ROOT
from verify import compare_page

NOTEBOOKS = ROOT / "notebooks"


@pytest.mark.parametrize("page", ["report", "supplement", "multiverse", "adbench"])
def test_without_a_run_a_notebook_makes_the_published_page_and_says_so(page, tmp_path):
    places = {"NOTEBOOKS": str(NOTEBOOKS), "RESULTS": "results", "PAGE": "report"}
    notebook = execute(NOTEBOOKS / f"{page}.ipynb", tmp_path, **places)
    lines = compare_page(
        to_markdown(notebook), (ROOT / f"docs/{page}/README.md").read_text("utf-8")
    )
    assert len(lines) > 50
    assert [line.text for line in lines if not line.agrees] == []
    assert "This notebook shows **the published tables**" in nbformat.writes(notebook)
    assert list(tmp_path.iterdir()) == []


def run_the_abstract():
    cells = nbformat.read(NOTEBOOKS / "report.ipynb", as_version=4).cells
    names = {"NOTEBOOKS": str(NOTEBOOKS), "RESULTS": "no run", "PAGE": "report"}
    for cell in cells:
        if cell.cell_type == "code" and "parameters" not in cell.metadata.get("tags", []):
            exec(cell.source, names)
        if "Can it be mended?" in cell.source:
            return


@pytest.mark.parametrize(
    ("table", "rows", "outcome", "sentence"),
    [
        ("leads", "selection == 'best_case' and dataset == 'liver'", "tie", "Both wins recur"),
        ("leads", "selection == 'honest' and dataset == 'liver'", "win", "One win is left"),
        ("band_changes", "against == 'own_band'", "tie", "Leniency lifts"),
        ("band_changes", "against == 'one_run'", "tie", "Too few programs"),
        ("adbench_summary", "against == 'iforest'", "loss", "ties with iforest"),
    ],
)
def test_other_results_stop_the_abstract(monkeypatch, table, rows, outcome, sentence):
    read = tables.read

    def altered(path):
        found = read(path)
        if path.stem == table:
            found.loc[found.eval(rows), "outcome"] = outcome
        return found

    monkeypatch.setattr(tables, "read", altered)
    with pytest.raises(AssertionError, match=sentence):
        run_the_abstract()


def test_the_published_article_is_short():
    page = (ROOT / "docs/report/README.md").read_text("utf-8")
    shown = html.unescape(re.sub(r"!\[.*?\]|<[^>]+>", "", page))
    words = [word for word in shown.split() if re.search(r"\w", word)]
    assert 1000 < len(words) <= 3000
    assert 1 <= len(re.findall(r"^\| ---", page, re.MULTILINE)) <= 5
    assert 1 <= page.count("![") <= 5


@pytest.mark.parametrize("page", ["report", "supplement"])
def test_each_table_and_figure_links_to_its_data(page):
    paragraphs = (ROOT / f"docs/{page}/README.md").read_text("utf-8").split("\n\n")
    after = [paragraphs[k + 1] for k, text in enumerate(paragraphs) if text.startswith(("![", "|"))]
    without = [text for text in after if ".csv" not in text]
    assert len(without) <= (page == "supplement")  # Its table of readings comes from the config.
    assert len(after) >= 9
