"""The published tables bear out the article, and under other results it asserts nothing."""

import html
import re
import shutil

import pandas as pd
import pytest
import yaml
from helpers.conclusions import CONDITIONS, conclude
from helpers.page import study_page
from helpers.results import Results
from helpers.study import Study

from tests.conftest import ROOT

SECTIONS = ["opening", "method", "replication", "looks", "fair", "readings", "limits"]
ASSERTIONS = ["does the winning", "largely replicate", "misleads", "GP loses on", "no better than"]
ASSERTIONS += ["accepts most", "Not one that we tried", "nearly every reading", "It can,"]


@pytest.fixture
def folder(tmp_path):
    """The published tables, laid out as a run leaves them."""
    shutil.copytree(ROOT / "docs/report/tables", tmp_path / "tables")
    shutil.copytree(tmp_path / "tables/closest", tmp_path / "readings/closest/tables")
    shutil.copytree(ROOT / "docs/multiverse/tables", tmp_path / "multiverse/tables")
    pd.read_csv(tmp_path / "tables/program_axis.csv.gz").to_csv(
        tmp_path / "tables/program_axis.csv"
    )
    for folder in (tmp_path, tmp_path / "multiverse"):
        shutil.copy(ROOT / "config/config.yaml", folder)
        (folder / "commit.txt").write_text("the same")
    return tmp_path


def article(folder):
    page = study_page(Study(Results(folder)))
    return " ".join(" ".join(page.fill(f"report/{name}") for name in SECTIONS).split())


def change(folder, table, rows, column, value):
    path = folder / f"{table}.csv"
    found = pd.read_csv(path)
    found.loc[found.eval(rows), column] = value
    found.to_csv(path, index=False)


def test_the_published_tables_contradict_no_conclusion(folder):
    assert [name for name, holds in conclude(Study(Results(folder))).items() if not holds] == []
    text = article(folder)
    assert [phrase for phrase in ASSERTIONS if phrase not in text] == []


def test_the_published_article_is_short():
    page = (ROOT / "docs/report/README.md").read_text("utf-8")
    assert "## Abstract" in page and "## References" in page
    assert len(html.unescape(page).split()) <= 3500  # The bars of its tables count too.
    assert 1 <= len(re.findall(r"^\| ---", page, re.MULTILINE)) <= 6


CONTRADICTIONS = {
    "comparisons_replicate": ("claims", "dataset == 'liver'", "verdict", "partly"),
    "numbers_replicate_less": ("claims", "group == 'result'", "verdict", "replicated"),
    "loses_equal_looks": ("all_points", "method == 'gp' and dataset == 'liver'", "accuracy", 0.9),
    "loses_however_picked": ("all_runs", "dataset == 'heart'", "accuracy_trained", 0.9),
    "liver_can_go_either_way": ("../multiverse/tables/conclusions", "share > 0", "share_low", 0.6),
    "accepts_most": ("fair", "dataset == 'heart'", "fpr", 0.4),
    "accepts_both_alike": ("fair", "method == 'gp_companion'", "fpr", 0.1),
    "liver_defeats_all": ("fair", "method == 'iforest'", "auroc", 0.7),
    "rejects_outliers": ("all_runs", "dataset == 'liver'", "artificial_fpr", 0.2),
    "weights_change_little": ("fair", "method == 'wocsvm'", "auroc", 0.9),
    "no_better_than_no_programs": ("fair", "method == 'no_programs'", "auroc", 0.5),
    "gap_is_on_breast": ("all_runs", "dataset == 'breast'", "flat_share", 0.1),
    "evolution_helps_unevenly": ("learning_splits", "blocks == blocks.max()", "auroc", 1),
    "learns_planted": ("learning", "blocks == blocks.max()", "auroc", 0.5),
    "no_small_change_mends": ("../multiverse/tables/mending", "method == 'graded'", "auroc", 0.99),
    "whatever_the_reading": ("../multiverse/tables/conclusions", "share > 0", "share", 0.8),
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_each_conclusion_can_be_contradicted(folder, condition):
    change(folder / "tables", *CONTRADICTIONS[condition.__name__])
    assert not condition(Study(Results(folder)))


def test_a_contradicted_conclusion_leaves_the_page_and_takes_the_abstract_along(folder):
    change(folder / "tables", *CONTRADICTIONS["loses_equal_looks"])
    text = article(folder)
    assert not any(phrase in text for phrase in ("## Abstract", "GP loses on", "misleads"))
    assert "accepts most" in text


@pytest.mark.parametrize(
    ("setting", "is_trial"), [({"split_seed": 1}, False), ({"seeds": 9}, True)]
)
def test_under_other_settings_the_page_only_describes(folder, setting, is_trial):
    config = folder / "config.yaml"
    config.write_text(yaml.safe_dump(yaml.safe_load(config.read_text()) | setting))
    text = article(folder)
    assert [phrase for phrase in ASSERTIONS if phrase in text] == []
    opening = text.partition("## Method")[0]
    accepted = pd.read_csv(folder / "tables/fair.csv").groupby(["method", "dataset"])["fpr"].mean()
    assert f"wrongly accepts is {accepted['gp', 'breast']:.0%} on Breast" in opening
    assert ("only a trial" in opening) == is_trial
