"""What the pages say, on small made-up results. test_workflow.py renders them from a real run."""

import html
import json
import re

import pandas as pd
import pytest
import yaml
from helpers.page import Page
from helpers.results import Results
from helpers.study import Study

from helpers import claims, conclusions, multiverse, words
from ocgp.study.jobs.pages import publish, to_html
from ocgp.study.jobs.provenance import PACKAGE, imported_files
from ocgp.study.judging.verdicts import FAILED, PARTLY, REPLICATED
from tests.conftest import ROOT

FRAME = ROOT / "notebooks/templates/page.html.j2"
CLAIM = "table5_ocsvm_liver"


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(rows).to_csv(path, index=False)


def made_up(folder, verdicts=(FAILED, FAILED), **config):
    """One claim, with a verdict under each reading."""
    base = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    base["readings"]["closest"] = {"max_fpr": 0.01}
    (folder / "config.yaml").write_text(yaml.safe_dump(base | config))
    claim = {"id": CLAIM, "claim": "A claim", "family": "table5_ocsvm", "dataset": "liver"}
    claim |= {"group": "result", "kind": "number", "paper": "65.1%", "ours": ""}
    for place, verdict, value in zip(["", "readings/closest"], verdicts, [0.4, 0.5], strict=True):
        found = {"verdict": verdict, "value": value, "off": -4}
        write(folder / place / "tables/claims.csv", [claim | found])
        for name in ("all_runs", "all_points"):
            write(folder / place / f"tables/{name}.csv", [{"dataset": "liver"}])
    write(folder / "tables/fair.csv", [{"dataset": "liver", "method": "gp", "auroc": 0.5}])
    (folder / "tables/paper.csv").write_bytes((ROOT / "data/paper.csv").read_bytes())
    return Results(folder)


def made_up_multiverse(folder, share=0.3, level=0.5, best_share=0.8):
    for name in multiverse.TABLES:
        write(folder / f"{name}.csv", [{"replica": 0, "dataset": "liver", "max_fpr": 0.1}])
    row = {"id": CLAIM, "share": share, "share_low": 0, "share_high": 1, "low": 0.4, "high": 0.7}
    row |= {"deciding_choice": "max_fpr", "best_level": level, "best_share": best_share}
    row |= {"worst_level": 0.001, "worst_share": 0}
    write(folder / "robustness.csv", [row, row | {"id": "other", "best_level": "a word"}])
    write(folder / "conclusions.csv", [row | {"dataset": "all"}])
    return multiverse.Multiverse(folder)


@pytest.mark.parametrize(
    ("other", "found", "sentence"),
    [
        (FAILED, {}, "**Cause: the choice “The FPR filter”.** The claim holds in 80% of the"),
        (FAILED, {"level": 0.01}, "**No single choice"),  # `closest` takes it, and still fails.
        (PARTLY, {"level": 0.01}, "which <em>default</em> does not take"),
        (FAILED, {"best_share": 0.5}, "**No single choice"),
        (REPLICATED, {"best_share": 0.5}, "**Cause: the reading <em>default</em>, though no"),
        (FAILED, {"share": 0.02, "best_share": 0.08}, "know of:** the claim holds in only 2%"),
        (FAILED, None, "**No cause was found.** It was not tried"),
    ],
)
def test_a_failure_gets_a_cause_only_if_one_was_found(
    tmp_path, monkeypatch, other, found, sentence
):
    monkeypatch.setattr(multiverse, "PUBLISHED", tmp_path / "published")
    if found is not None:
        made_up_multiverse(tmp_path / "published", **found)
    study = Study(made_up(tmp_path, (FAILED, other)))
    page = Page(study.results, study=study, multiverse=study.multiverse)
    text = " ".join(page.fill("supplement/failures").split())
    assert sentence in text and "40.0% under <em>default</em> and 50.0% under <em>closest" in text


@pytest.mark.parametrize(("best_share", "decided"), [(0.25, {"max_fpr": [CLAIM]}), (0.24, {})])
def test_a_choice_decides_only_the_claims_that_it_sways(tmp_path, best_share, decided):
    found = made_up_multiverse(tmp_path, best_share=best_share)
    assert found.decisive([CLAIM, "unknown"]).to_dict() == decided


def test_a_local_multiverse_takes_the_place_of_the_published_one(tmp_path, monkeypatch):
    results, published = made_up(tmp_path), tmp_path / "published"
    monkeypatch.setattr(multiverse, "PUBLISHED", published)
    assert multiverse.find(results) is None
    (local := tmp_path / "multiverse").mkdir()
    made_up(local)
    for folder, share in [(published, 0.25), (tmp_path / "multiverse/tables", 0.75)]:
        made_up_multiverse(folder, share)
        found = multiverse.find(results)
        assert claims.arranged(results, found).loc[CLAIM, "share"] == share
        assert found.is_published == (folder == published)
    made_up(local, split_seed=1)
    assert multiverse.find(results).is_published
    made_up(local)
    (local / "commit.txt").write_text("an earlier commit")
    assert multiverse.find(results).is_published


@pytest.mark.parametrize(
    ("change", "same"),
    [
        ({}, True),
        ({"seeds": 49}, False),
        ({"gp": {"archive_size": 9}}, False),
        ({"gp": {"max_fpr": 1}}, True),
    ],
)
def test_a_departure_from_the_papers_settings_is_noticed(tmp_path, change, same):
    assert conclusions.has_papers_settings(made_up(tmp_path, **change)) == same


def test_a_page_reads_no_file_that_it_was_not_given(tmp_path):
    made_up(tmp_path)
    results = Results(tmp_path, inputs=["tables/paper.csv"])
    assert "claims" not in results and results.readings == ["default"]
    with pytest.raises(FileNotFoundError, match="not among this page's inputs"):
        results["claims"]


def test_a_mistake_in_a_template_names_its_line(tmp_path):
    with pytest.raises(ValueError, match=r"readings.md.j2, line 2: .*'study' is undefined"):
        Page(made_up(tmp_path)).fill("report/readings")


def test_tables_and_figures_are_lettered_apart_as_they_are_first_named(tmp_path):
    label = Page(made_up(tmp_path)).label
    named = [("Table", "x"), ("Figure", "y"), ("Table", "y"), ("Table", "x")]
    assert [label(*pair)[-1] for pair in named] == ["A", "A", "B", "A"]


def test_a_published_page_takes_its_own_pictures_and_links_to_its_neighbour(tmp_path):
    (tmp_path / "figures/report").mkdir(parents=True)
    for name in ("shown", "other"):
        (tmp_path / f"figures/report/{name}.png").write_bytes(b"")
    page, folder = tmp_path / "supplement.md", tmp_path / "docs/supplement"
    page.write_text("![a](figures/report/shown.png) [b](report.html#limits) [c](#here)")
    publish(page, folder)
    assert {path.name for path in folder.iterdir()} == {"README.md", "shown.png"}
    text = (folder / "README.md").read_text()
    assert text == "![a](shown.png) [b](../report/README.md#limits) [c](#here)"


def test_a_share_is_all_or_none_only_if_it_is():
    assert [words.share(x) for x in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]


@pytest.mark.parametrize(
    "name", ["<b>x</b>", "a|b", "*a* _b_ `c`", "![a](b)", "$x$ \\", "http://a.b", "&amp;", "a\n# b"]
)
def test_a_users_text_stays_text(name, tmp_path):
    page = to_html(f"# Title\n\n| Name |\n| --- |\n| {words.text(name)} |\n", FRAME, tmp_path)
    [cell] = re.findall("<td>(.*?)</td>", page, re.DOTALL)
    assert "<" not in cell and html.unescape(cell) == name


def test_the_modules_behind_a_notebook_are_found(tmp_path):
    cells = [
        {"cell_type": "markdown", "source": "import ocgp.outliers"},
        {"cell_type": "code", "source": ["%load_ext autoreload\n", "import ocgp.errors"]},
    ]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}))
    found = imported_files(tmp_path / "a.ipynb")
    assert str(PACKAGE / "errors.py") in found and str(PACKAGE / "outliers.py") not in found
