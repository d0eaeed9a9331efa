"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

from ocgp.study.jobs.pages import anchor, execute
from tests.conftest import ROOT, examples

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("[cd]*/**/*.md")]


def test_the_api_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(examples("docs/api.md")), names)
    assert names["search"].best_score_ > 0.5


def test_the_tutorial_runs(tmp_path):
    notebook = execute(str(ROOT / "docs/tutorial.ipynb"), tmp_path)
    assert re.search(r"FormulaDetector: AUROC (0\.9|1\.0)", str(notebook.cells[3].outputs))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    for path, place in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if place:
            text = target.read_text("utf-8")
            headings = map(anchor, re.findall(r"^#+ (.+)", text, re.M))
            assert place in headings or f'id="{place}"' in text
