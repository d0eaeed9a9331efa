"""From a notebook to a page. test_workflow.py renders the pages from a real run."""

import html
import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers import words
from ocgp.study.jobs.pages import to_html, to_markdown
from tests.conftest import ROOT

FRAME = ROOT / "notebooks/templates/page.html.j2"


def test_a_share_is_all_or_none_only_if_it_is():
    assert [words.share(x) for x in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]


def test_a_zero_has_no_sign():
    assert [words.number(x, "+.0f") for x in (-0.4, 0.4, -0.6, 10)] == ["0", "0", "−1", "+10"]


@pytest.mark.parametrize(
    "name", ["<b>x</b>", "a|b", "*a* _b_ `c`", "![a](b)", "$x$ \\", "http://a.b", "&amp;", "a\n# b"]
)
def test_a_users_text_stays_text(name, tmp_path):
    page = to_html(f"# Title\n\n| Name |\n| --- |\n| {words.text(name)} |\n", FRAME, tmp_path)
    [cell] = re.findall("<td>(.*?)</td>", page, re.DOTALL)
    assert "<" not in cell and html.unescape(cell) == name


def test_code_is_folded_under_what_it_shows_and_asides_stay_in_the_notebook():
    shown = new_output("display_data", {"text/markdown": "It is 2."})
    cells = [
        new_markdown_cell("How to run this.", metadata={"tags": ["aside"]}),
        new_code_cell("x = 1 < 2"),
        new_code_cell("say(x)", outputs=[shown]),
    ]
    notebook = new_notebook(cells=cells)
    assert to_markdown(notebook) == "It is 2.\n"
    text, folded = to_markdown(notebook, with_code=True).split("<details>")
    assert text == "It is 2.\n\n" and "x = 1 &lt; 2&#10;&#10;say(x)" in folded
