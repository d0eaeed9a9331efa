"""The manual's examples run, its links lead somewhere, and its figure is the judged one."""

import re

import pandas as pd
import pytest
from scipy.stats import binomtest

from ocgp import check_rules
from tests.conftest import ROOT, examples
from tests.links import broken_links, headings

PAGES = [ROOT / "detector/README.md", *sorted(ROOT.glob("detector/docs/**/*.md"))]
RULES = (ROOT / "detector/docs/rules.md").read_text("utf-8")


def test_the_api_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples("detector/docs/api.md")), {})
    assert (tmp_path / "score.py").exists()


def test_the_readers_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pump.csv").write_text("serial;flow;head\np1;1,5;7\np2;2,5;8\n")
    names = {}
    exec("\n".join(examples("detector/docs/columns.md")), names)
    assert names["table"].to_dict("list") == {"flow": [1.5, 2.5], "head": [7, 8]}


def test_the_example_of_a_rules_file_is_one(tmp_path):
    (tmp_path / "r.yaml").write_text(re.search(r"```yaml\n(.*?)```", RULES, re.S)[1])
    row = {"net": 10, "tax": 2, "total": 12, "Grad. rate": 101, "price": 0, "status": "waived"}
    table = pd.DataFrame([row | {"shop": "A", "month": 1, "name": "pie", "size": "S"}])
    assert check_rules(table, tmp_path / "r.yaml")["column"].tolist() == ["Grad. rate"]


def test_the_share_of_tables_that_fail_falsely_is_the_judged_one():
    judged = pd.read_csv(ROOT / "detector/benchmarks/accusations.csv").query("set == 5")
    counts = judged["model_labelled_judgement"].fillna("passed").value_counts()
    low, high = binomtest(counts["none"], len(judged)).proportion_ci(method="wilson")
    text = " ".join(RULES.split())
    verdicts = "{passed} pass, {true error} fail with a true error, and {none} fails with none"
    assert verdicts.format(**counts) in text
    share = counts["none"] / len(judged)
    assert f"{share:.0%}, with a 95% interval of {low:.0%} to {high:.0%}" in text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert broken_links(page, headings) == []
