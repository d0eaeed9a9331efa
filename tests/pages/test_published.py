"""The README's figures, and the reading `closest`, are those of the published tables."""

import pandas as pd
import pytest
import yaml

from ocgp.study.replication.readings import CHOICES, DEFAULT
from tests.conftest import ROOT


def table(name):
    return pd.read_csv(ROOT / f"docs/{name}.csv")


def verdicts():
    default, closest = (table(f"report/tables/{f}claims").set_index("id") for f in ("", "closest/"))
    claims = default.assign(closest=closest["verdict"]).query("group in ['headline', 'result']")
    for name, own in [("abstract and conclusion", "headline"), ("other results", "result")]:
        own = claims[claims["group"] == own]
        cells = [
            " / ".join(
                str((own[column] == v).sum()) for v in ("replicated", "partly", "not replicated")
            )
            for column in ("verdict", "closest")
        ]
        yield f"{name} | {len(own)} | {' | '.join(cells)} |"
    failed = (claims[["verdict", "closest"]] == "not replicated").all(axis=1)
    yield f"{failed.sum()} fail under both"


def multiverse():
    shares = table("multiverse/tables/robustness").query("family not in ['table1', 'table3']")
    yield f"under {len(table('multiverse/tables/replicas')) // 3} readings"
    undecided = shares["share"].between(0.1, 0.9, "neither")
    yield f"{undecided.sum()} of the {len(shares)} claims can go either way"
    ours = table("multiverse/tables/conclusions").query("dataset == 'all'").set_index("id")["share"]
    yield f"trails Isolation Forest in {ours['trails_iforest']:.0%} of the readings"
    yield f"does about as well in {ours['no_evolution']:.0%} of the readings"


def evidence():
    auroc = table("report/tables/fair").groupby("method")["auroc"].mean()
    yield f"mean AUROC is {auroc['gp']:.2f} under `default`"
    yield f"and {auroc['gp_companion']:.2f} under `closest`"
    yield f"Isolation Forest has {auroc['iforest']:.2f}"
    yield f"it has {auroc['formula']:.2f}"
    planted = table("report/tables/learning").query("dataset == 'planted'")
    curve = planted.groupby("blocks")["auroc"].mean()
    yield f"from {curve.iloc[0]:.2f} to {curve.iloc[-1]:.2f}"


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


@pytest.mark.parametrize("figures", [verdicts, multiverse, evidence, detector])
def test_the_readme_gives_the_published_figures(figures):
    readme = " ".join((ROOT / "README.md").read_text("utf-8").replace("**", "").split())
    assert [phrase for phrase in figures() if phrase not in readme] == []


def test_closest_is_the_reading_that_the_multiverse_chose():
    [chosen] = table("multiverse/tables/shortlist").query("chosen")[[*CHOICES]].to_dict("records")
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    assert DEFAULT | config["readings"]["closest"] == chosen
