"""The README's figures, and the reading `closest`, are those of the published tables."""

import pandas as pd
import pytest
import yaml

from helpers.words import each, series
from multiverse.design import FITTED
from ocgp.study.names import PAPER_SETS
from ocgp.study.replication.readings import DEFAULT
from tests.conftest import ROOT


def table(name, page="report"):
    return pd.read_csv(ROOT / f"docs/{page}/tables/{name}.csv")


def verdicts():
    headline = table("claims").query("group == 'headline'")
    counted, marked = (headline["verdict"] == "replicated").sum(), headline["caveat"].count()
    yield f"{counted + marked} of its {len(headline)} headline claims hold. But {marked} of those"
    yield f"we count {counted} as replicated"
    yield f"{len(table('replicas', 'multiverse')) // 3:,} further readings"


def looks():
    cases = table("best_cases").groupby("dataset").mean()
    gp = cases["gp_looks"].round(-2)
    yield f"The GP gets {gp.min():,.0f} to {gp.max():,.0f} looks"
    lead = 100 * (cases["gp_validated"] - cases["ocsvm_grid_validated"])
    yield f"wins on C-heart by {lead['heart']:.0f} points"


def aurocs():
    auroc = table("fair").pivot_table("auroc", "dataset", "method").loc[list(PAPER_SETS)]
    yield f"its AUROC is {each(auroc['gp'])}"
    yield f"from the mean gives {series(auroc['no_programs'].map('{:.2f}'.format))}"
    runs = table("variants").query("variant == 'default' and dataset == 'heart'")
    yield f"evolution adds {(runs['auroc'] - runs['auroc_unevolved']).mean():.2f}"


@pytest.mark.parametrize("figures", [verdicts, looks, aurocs])
def test_the_readme_gives_the_published_figures(figures):
    readme = " ".join((ROOT / "README.md").read_text("utf-8").replace("**", "").split())
    assert [phrase for phrase in figures() if phrase not in readme] == []


def test_closest_has_the_fits_that_the_multiverse_finds_nearest():
    [chosen] = table("shortlist", "multiverse").query("chosen")[FITTED].to_dict("records")
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    assert chosen.items() <= (DEFAULT | config["readings"]["closest"]).items()
