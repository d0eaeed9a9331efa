"""The README's figures, and the reading `closest`, are those of the published tables."""

import pandas as pd
import pytest
import yaml

from helpers.words import number
from multiverse.design import FITTED
from ocgp.study.replication.readings import DEFAULT
from tests.conftest import ROOT


def table(name, page="report"):
    return pd.read_csv(ROOT / f"docs/{page}/tables/{name}.csv")


def verdicts():
    headline = table("claims").query("group == 'headline'")
    counted = (headline["verdict"] == "replicated").sum()
    yield f"{counted} of its {len(headline)} headline claims"
    yield f"{len(table('replicas', 'multiverse')) // 3:,} further readings"


def honest_win():
    leads = table("leads").set_index(["reading", "dataset", "selection", "rival"])
    win = leads.loc["default", "heart", "honest", "ocsvm"]
    yield f"by {win['mean']:.0f} points of accuracy"
    yield f"{number(win['low'], '.0f')} to {win['high']:.0f}"


def remedies():
    bands = table("bands").query("evolved and reading == 'default'")
    auroc = bands.set_index(["dataset", "band", "runs"])["auroc"].map("{:.2f}".format)
    yield f"from {auroc['breast', 'own', 1]} to {auroc['breast', '0.9', 1]}"
    yield f"from {auroc['heart', 'own', 1]} to {auroc['heart', 'own', 50]}"


def breadth():
    summary = table("adbench_summary", "adbench").query("sets == 'confirmation' and against.isna()")
    auroc = summary.set_index("method")["mean"].map("{:.2f}".format)
    yield f"scores {auroc['pooled_gp']} on {summary['n_sets'].max()} data sets"
    yield f"the paper's method {auroc['gp']}"
    yield f"Isolation Forest {auroc['iforest']}"
    leads = table("adbench_summary", "adbench").set_index(["sets", "method", "against"])
    lead = leads.loc["confirmation", "pooled_gp", "gp"]
    yield f"{lead['mean']:.2f} (95% interval: {lead['low']:.2f} to {lead['high']:.2f})"


@pytest.mark.parametrize("figures", [verdicts, honest_win, remedies, breadth])
def test_the_readme_gives_the_published_figures(figures):
    readme = " ".join((ROOT / "README.md").read_text("utf-8").replace("**", "").split())
    assert [phrase for phrase in figures() if phrase not in readme] == []


def test_closest_has_the_fits_that_the_multiverse_finds_nearest():
    [chosen] = table("shortlist", "multiverse").query("chosen")[FITTED].to_dict("records")
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    assert chosen.items() <= (DEFAULT | config["readings"]["closest"]).items()
