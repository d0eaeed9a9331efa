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
    config = yaml.safe_load((ROOT / "detector/benchmarks/config.yaml").read_text())
    names = config["wrong_cells"]["tables"]
    runs = pd.read_csv(ROOT / "detector/docs/wrong_cells/tables/runs.csv")
    mean = runs[runs["table"].isin(names)].groupby("method")[["auroc", "blame"]].mean()
    phrases = [
        f"[{len(names)} real tables]",
        f"| {mean['auroc']['formula']:.3f} | boosted trees, {mean['auroc']['boosted']:.3f} |",
        f"right cell in {mean['blame']['formula']:.0%} of",
    ]
    page = " ".join((ROOT / PAGE).read_text("utf-8").split())
    assert [phrase for phrase in phrases if phrase not in page] == []
