"""The README's figures, and the reading `closest`, are those of the published tables."""

import pandas as pd
import pytest
import yaml

from ocgp.study.names import PAPER_SETS
from ocgp.study.replication.readings import CHOICES, DEFAULT
from tests.conftest import ROOT

KEY = ["dataset", "split"]


def table(name):
    return pd.read_csv(ROOT / f"docs/{name}.csv")


def verdicts():
    claims = table("report/tables/claims")
    for name, group in [("headline claims", "headline"), ("other results", "result")]:
        own = claims[claims["group"] == group]["verdict"]
        yield f"{(own == 'replicated').sum()} of its {len(own)} {name}"


def looks():
    most = table("report/tables/equal_looks").pivot_table("looks", KEY, "method", "max")
    gp = most["gp"].groupby("dataset").mean().round(-2)
    yield f"The GP gets {gp.min():,.0f} to {gp.max():,.0f} looks"
    yield f"the one-class SVM {most['ocsvm'].max():.0f}."


def multiverse():
    yield f"{len(table('multiverse/tables/replicas')) // 3:,} further readings"
    ours = table("multiverse/tables/conclusions").set_index(["id", "dataset"])["share"]
    yield f"the GP loses in {ours['loses_equal_looks', 'all']:.0%} of those"
    yield f"on Liver alone, in {ours['loses_equal_looks', 'liver']:.0%}"


def evidence():
    fair = table("report/tables/fair")
    papers = fair[fair["dataset"].isin(PAPER_SETS)]
    accepted = papers.query("method == 'gp'").groupby("dataset")["fpr"].mean()
    yield f"the GP accepts {accepted.min():.0%} to {accepted.max():.0%} of"
    auroc = papers.groupby("method")["auroc"].mean()
    yield f"paper's data it has {auroc['gp']:.2f}"
    yield f"from the mean has {auroc['no_programs']:.2f}"
    yield f"it has {auroc['formula']:.2f}, behind"
    planted = table("report/tables/learning").query("dataset == 'planted'")
    curve = planted.groupby("blocks")["auroc"].mean()
    yield f"of {curve.iloc[0]:.2f} to {curve.iloc[-1]:.2f}"


def detector():
    sets = table("adbench/tables/adbench")
    auroc = sets.groupby("method")["auroc"].mean()
    yield f"[{sets['dataset'].nunique()} ADBench sets]"
    yield f"| {auroc['formula']:.3f} | nearest neighbours, {auroc['knn']:.3f} |"
    names = yaml.safe_load((ROOT / "config/config.yaml").read_text())["wrong_cells"]["tables"]
    runs = table("wrong_cells/tables/runs")
    mean = runs[runs["table"].isin(names)].groupby("method")[["auroc", "blame"]].mean()
    yield f"[{len(names)} real tables]"
    yield f"| {mean['auroc']['formula']:.3f} | boosted trees, {mean['auroc']['boosted']:.3f} |"
    yield f"right cell in {mean['blame']['formula']:.0%} of"


@pytest.mark.parametrize("figures", [verdicts, looks, multiverse, evidence, detector])
def test_the_readme_gives_the_published_figures(figures):
    readme = " ".join((ROOT / "README.md").read_text("utf-8").replace("**", "").split())
    assert [phrase for phrase in figures() if phrase not in readme] == []


def test_closest_is_the_reading_that_the_multiverse_chose():
    [chosen] = table("multiverse/tables/shortlist").query("chosen")[[*CHOICES]].to_dict("records")
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    assert DEFAULT | config["readings"]["closest"] == chosen
