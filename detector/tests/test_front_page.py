"""The detector's front page has an example that runs, and the published figures."""

import pandas as pd
import yaml

from tests.conftest import ROOT, examples

PAGE = "detector/README.md"


def test_the_example_prints_what_it_says(capsys):
    [example] = examples(PAGE)
    exec(example, {})
    assert example.endswith(f"# {capsys.readouterr().out}")


def test_the_figures_are_the_published_ones():
    sets = pd.read_csv(ROOT / "docs/adbench/tables/adbench.csv")
    auroc = sets.groupby("method")["auroc"].mean()
    names = yaml.safe_load((ROOT / "config/config.yaml").read_text())["wrong_cells"]["tables"]
    runs = pd.read_csv(ROOT / "detector/docs/wrong_cells/tables/runs.csv")
    mean = runs[runs["table"].isin(names)].groupby("method")[["auroc", "blame"]].mean()
    phrases = [
        f"[{sets['dataset'].nunique()} ADBench sets]",
        f"| {auroc['formula']:.3f} | nearest neighbours, {auroc['knn']:.3f} |",
        f"[{len(names)} real tables]",
        f"| {mean['auroc']['formula']:.3f} | boosted trees, {mean['auroc']['boosted']:.3f} |",
        f"right cell in {mean['blame']['formula']:.0%} of",
    ]
    page = " ".join((ROOT / PAGE).read_text("utf-8").split())
    assert [phrase for phrase in phrases if phrase not in page] == []
