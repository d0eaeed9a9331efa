"""The manual's examples run, and its links lead somewhere."""

import pytest

from tests.conftest import ROOT, examples
from tests.links import broken_links, headings_and_ids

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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert broken_links(page, headings_and_ids) == []
