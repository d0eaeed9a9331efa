"""What the article concludes, each as a condition on the results.

A template asserts one only inside `{% if holds.NAME %}`. tests/pages/test_published.py fails if the
published tables contradict one.
"""

from pathlib import Path
from typing import Any

import yaml

from helpers.claims import tally
from helpers.results import Results
from helpers.study import LEVEL, Study
from ocgp.study.judging.verdicts import MOST
from ocgp.study.multiverse.robustness import ABOUT_AS_WELL, NEARLY_EVERY
from ocgp.study.names import PAPER_SETS

DEFAULTS = Path(__file__).parents[2] / "config/config.yaml"
# The paper's own settings. They stand here because a user may well edit that file.
SEEDS, NUS = 50, [step / 10 for step in range(1, 10)]
TABLE_2: dict[str, float] = {
    "population_size": 125,
    "max_pages": 32,
    "page_size": 8,
    "n_registers": 8,
}
TABLE_2 |= {"p_crossover": 0.9, "p_mutation": 0.5, "p_swap": 0.9, "archive_size": 10}
TABLE_2 |= {"outlier_partition_size": 500, "n_blocks": 2000, "max_subsets": 5}
TABLE_2 |= {"n_tournaments": 6, "subset_size": 100}


def has_papers_settings(results: Results) -> bool:
    config, paper = results.config, results.paper.rename(columns={"outliers": "n_outliers"})
    return (
        (config["seeds"], config["svm"]["nus"]) == (SEEDS, NUS)
        and all(
            TABLE_2.get(key) == value for key, value in config["gp"].items() if key != "max_fpr"
        )
        and all(
            config["paper"][name][key] == paper.loc[name, key]
            for key in ("n_outliers", "nu_step", "n_archives")
            for name in results.paper_sets
        )
    )


def is_default_study(results: Results) -> bool:
    def settings(config: dict[str, Any]) -> list[Any]:
        keys = ["readings", "split_seed", "splits", "gp", "svm", "controls", "multiverse"]
        fair = config["fair"]
        return [fair["splits"], fair["relabelled"], config["noise"], *(config[key] for key in keys)]

    return (
        (results.datasets, results.readings) == ([*PAPER_SETS], ["default", "closest"])
        and has_papers_settings(results)
        and settings(results.config) == settings(yaml.safe_load(DEFAULTS.read_bytes()))
    )


def comparisons_replicate(study: Study) -> bool:
    """Under each reading, three quarters of the headline claims replicate."""
    headline = study.claims.query("group == 'headline'")
    return all(tally(headline, r)["yes"] >= MOST * len(headline) for r in study.results.readings)


def numbers_replicate_less(study: Study) -> bool:
    """Under each reading, a smaller share of the other results does."""
    groups = [study.claims[study.claims["group"] == group] for group in ("headline", "result")]
    shares = ([tally(own, r)["yes"] / len(own) for own in groups] for r in study.results.readings)
    return all(other < headline for headline, other in shares)


def loses_equal_looks(study: Study) -> bool:
    """Everywhere the GP has far more looks than the one-class SVM, and with as few it loses."""
    has_more = study.looks["gp"] > 10 * study.looks["ocsvm"]
    return (has_more & (study.equal["gp"] < study.equal["ocsvm"])).all()


def loses_however_picked(study: Study) -> bool:
    """It also loses if the looks are those of one run, or runs at the votes chosen in training."""
    return (study.equal[["gp_one_run", "gp_trained"]].max(axis=1) < study.equal["ocsvm"]).all()


def liver_can_go_either_way(study: Study) -> bool:
    """With equal looks, clearly most readings lose on each data set but that one."""
    found, liver = study.multiverse, study.results.paper.loc["liver"]
    ours = study.quartiles["accuracy_best"].xs(("liver", 0.5), level=(1, 2)).max()
    if found is None or not max(ours, liver["best_ocsvm"]) < liver["accuracy_median"]:
        return False
    shares = found.conclusions.loc["loses_equal_looks"]
    doubtful = shares.query("share_low <= 0.5")
    return list(doubtful.index) == ["liver"] and doubtful["share_high"].item() >= 0.5


def accepts_most(study: Study) -> bool:
    """With no looks, the first reading accepts most of the other class on every data set."""
    return (study.accepted > 0.5).all()


def accepts_both_alike(study: Study) -> bool:
    """Under each reading, it accepts the targets by at most 25 points more."""
    gaps = study.means("dr") - study.means("fpr")
    return (gaps.loc[list(study.gps.values())] <= 0.25).all(axis=None)


def liver_defeats_all(study: Study) -> bool:
    """No method's AUROC there reaches 0.65."""
    return study.means("auroc")["liver"].max() < 0.65


def rejects_outliers(study: Study) -> bool:
    """It does reject nine in ten of the artificial outliers."""
    return (
        study.runs.groupby(["reading", "dataset"])["artificial_fpr"].mean()["default"] < 0.1
    ).all()


def weights_change_little(study: Study) -> bool:
    """On the paper's data, that is. On each 2-D shape with the most noise, they help."""
    auroc, noise = study.means("auroc"), study.results["noise"]
    shapes = noise.query("noise == noise.max() and dataset not in @PAPER_SETS")
    shapes = shapes.pivot_table("auroc", "weighting", "dataset")
    changes = (auroc.loc["wocsvm"] - auroc.loc["ocsvm"]).abs()
    return changes.max() < ABOUT_AS_WELL < (shapes.loc["neighbors"] - shapes.loc["none"]).min()


def no_better_than_no_programs(study: Study) -> bool:
    """Under each reading its mean AUROC is the lower, and on no data set is it clearly higher."""
    gps, auroc = list(study.gps.values()), study.means("auroc").mean(axis=1)
    leads = study.fairly("auroc", against="no_programs").loc[study.results.datasets, gps, :]
    is_ahead = (leads["mean"] > 0) & (leads["p"] < LEVEL)
    return auroc[gps].max() < auroc["no_programs"] and not is_ahead.any()


def gap_is_on_breast(study: Study) -> bool:
    """Most of the first reading's gap to no programs, and there most voters have no spread."""
    gaps = study.means("auroc").loc["no_programs"] - study.means("auroc").loc["gp"]
    flat = study.runs.query("reading == 'default' and dataset == 'breast'")["flat_share"]
    return gaps["breast"] > gaps.sum() / 2 and flat.mean() > 0.5


def evolution_helps_unevenly(study: Study) -> bool:
    """Under each reading, a longer run brings no clear gain on one of the paper's data sets."""
    is_clear = study.gains["low"].drop("planted", level="dataset") > 0
    return not is_clear.groupby("reading").all().any()


def learns_planted(study: Study) -> bool:
    return (study.gains["low"].xs("planted", level="dataset") > 0).all()


def no_small_change_mends(study: Study) -> bool:
    """With no kind of outliers do votes or graded scores clearly beat having no programs."""
    found = study.multiverse
    return found is not None and not (found.mended["low"][["votes", "graded"]] > 0).any()


def whatever_the_reading(study: Study) -> bool:
    """Nearly every reading loses with equal looks, and trails having no programs."""
    found, ours = study.multiverse, ["loses_equal_looks", "trails_no_programs"]
    return found is not None and all(
        found.conclusions["share"][name, "all"] >= NEARLY_EVERY for name in ours
    )


CONDITIONS = [
    comparisons_replicate,
    numbers_replicate_less,
    loses_equal_looks,
    loses_however_picked,
    liver_can_go_either_way,
    accepts_most,
    accepts_both_alike,
    liver_defeats_all,
    rejects_outliers,
    weights_change_little,
    no_better_than_no_programs,
    gap_is_on_breast,
    evolution_helps_unevenly,
    learns_planted,
    no_small_change_mends,
    whatever_the_reading,
]


def conclude(study: Study) -> dict[str, bool]:
    """Which conclusions a page may assert: none, unless it shows the default study."""
    is_default = is_default_study(study.results)
    return {holds.__name__: is_default and bool(holds(study)) for holds in CONDITIONS}
