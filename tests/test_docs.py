"""The manual's examples run, and its links lead somewhere."""

import re

import nbformat
import pytest

from ocgp.study.jobs.pages import anchor
from tests.conftest import ROOT, examples

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "docs/tutorial.ipynb"]
PAGES += [page for folder in ("config", "data", "docs") for page in (ROOT / folder).rglob("*.md")]


def test_the_readmes_example_runs():
    names = {}
    exec("\n".join(examples("README.md")), names)
    other_class = names["X"][names["y"] == 1]
    assert (names["pool"].predict(other_class) == -1).mean() > 0.9


def test_the_api_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(examples("docs/api.md")), names)
    assert names["search"].best_score_ > 0.5


def prose_of(page):
    if page.suffix == ".ipynb":
        cells = nbformat.read(page, as_version=4).cells
        return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, place in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if place:
            text = target.read_text("utf-8")
            headings = map(anchor, re.findall(r"^#+ (.+)", text, re.M))
            assert place in headings or f'id="{place}"' in text
