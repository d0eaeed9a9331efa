"""Each family of claims, on small tables with a known answer on both sides of its rule."""

import pandas as pd
import pytest

from ocgp.study.jobs.tables import published
from ocgp.study.judging import claims
from ocgp.study.judging.cases import Number
from tests.conftest import ROOT, examples

PAPER = published(ROOT / "data/paper.csv")
YES, PARTLY, NO, UNTESTABLE = "replicated", "partly", "not replicated", "not testable"


def on_four_splits(rows):
    table = pd.DataFrame(rows)
    return pd.concat([table.assign(split=n) for n in range(4)], ignore_index=True)


def verdicts(found):
    return {claim.family: claim.finding().verdict for claim in found}


def from_tables(name, participants=0, best_votes=0, **best):
    """Verdicts on results that are the paper's own, but for the given shifts."""
    paper = PAPER.loc[name]
    points = on_four_splits(
        {"method": m, "accuracy": paper[f"best_{m}"] + best.get(m, 0) - worse}
        for m in ("gp", "ocsvm", "nusvm")
        for worse in (0, 0.3)
    )
    median = paper["accuracy_median"]
    runs = on_four_splits(
        {
            "participants": paper["participants_median"] + participants + 100 * outlying,
            "accuracy_one_vote": median,
            "accuracy_best": median + best_votes + outlying,
        }
        for outlying in (0, 0, 0.3)
    )
    return verdicts(claims.table_claims(name, points, runs, paper))


def from_points(name, **methods):
    """Verdicts on each method's (DR, FPR) points."""
    points = on_four_splits(
        {"method": method, "dr": dr, "fpr": fpr}
        for method, own in (
            {"gp": [(0, 0)], "ocsvm": [(1, 1)], "nusvm": [(1, 1)]} | methods
        ).items()
        for dr, fpr in own
    )
    return verdicts(claims.figure_claims(name, points, PAPER.loc[name]))


@pytest.mark.parametrize("name", PAPER.index)
def test_the_papers_own_tables_replicate(name):
    assert set(from_tables(name).values()) == {YES}


@pytest.mark.parametrize(
    ("name", "shifts", "family", "verdict"),
    [
        ("liver", {"participants": -2}, "table4_participants", YES),
        ("liver", {"participants": -3}, "table4_participants", PARTLY),
        ("liver", {"participants": 4}, "table4_participants", NO),
        ("heart", {"best_votes": 0.02}, "table4_accuracy", YES),
        ("heart", {"best_votes": 0.1}, "table4_accuracy", NO),  # though one vote would give it
        ("heart", {"gp": 0.02}, "table5_gp", YES),
        ("heart", {"gp": 0.1}, "table5_gp", NO),
        ("heart", {"ocsvm": -0.1}, "table5_ocsvm", NO),
        ("heart", {"ocsvm": -0.1}, "table5_nusvm", YES),
        ("heart", {"nusvm": -0.1}, "table5_nusvm", NO),
        ("heart", {"ocsvm": 0.1}, "gp_against_ocsvm", YES),
        ("heart", {"ocsvm": 0.11}, "gp_against_ocsvm", NO),
        ("breast", {"gp": 0.05}, "gp_against_ocsvm", YES),  # There the paper's GP loses.
        ("breast", {"gp": 0.06}, "gp_against_ocsvm", NO),
        ("breast", {"nusvm": 0.05}, "gp_against_nusvm", YES),
        ("breast", {"nusvm": 0.06}, "gp_against_nusvm", NO),
        ("liver", {"ocsvm": 0.01}, "median_gp", YES),
        ("liver", {"ocsvm": 0.02}, "median_gp", NO),
        ("liver", {"nusvm": 0.1}, "median_gp", NO),
        ("liver", {"nusvm": 0.1, "best_votes": 0.01}, "median_gp", YES),
    ],
)
def test_tables_4_and_5(name, shifts, family, verdict):
    assert from_tables(name, **shifts)[family] == verdict


def test_a_published_tolerance_replaces_the_readings_own_spread():
    ours = {"": pd.Series([0.5, 0.9])}
    claim = Number(family="n", text="", paper="", ours=ours, published=0.8, step=0.01)
    [judged] = claims.with_tolerances([claim], pd.DataFrame({"id": ["n"], "deviation": [0.025]}))
    assert (claim.row()["verdict"], judged.row()["verdict"]) == (YES, NO)
    assert judged.row()["off"] == pytest.approx(-4)


def test_a_tie_is_no_win():
    assert claims.exceeds(pd.Series([1, 2]), pd.Series([1, 1]))["holds"].tolist() == [False, True]


@pytest.mark.parametrize(
    ("name", "points", "family", "verdict"),
    [
        ("breast", {"gp": [(0.4, 0), (0.9, 0.01)]}, "gp_dr_at_fpr_0", YES),
        ("breast", {"gp": [(0.2, 0), (0.4, 0.01)]}, "gp_dr_at_fpr_0", NO),
        ("breast", {"gp": [(0.75, 0.009), (1, 0.02)]}, "gp_dr_at_fpr_0.01", YES),
        ("breast", {"gp": [(0.75, 0.02)]}, "gp_dr_at_fpr_0.01", NO),
        ("heart", {"ocsvm": [(0.24, 0)]}, "ocsvm_dr_at_fpr_0", YES),
        ("heart", {"gp": [(0.24, 0)]}, "ocsvm_dr_at_fpr_0", NO),
        ("liver", {"gp": [(0.3, 0)], "ocsvm": [(0.2, 0)]}, "zero_fpr_lead", YES),
        ("liver", {"gp": [(0.3, 0)], "nusvm": [(0.3, 0)]}, "zero_fpr_lead", NO),
        ("heart", {"gp": [(0.3, 0)], "ocsvm": [(0.3, 0)]}, "zero_fpr_lead", YES),  # a tie
        ("heart", {"gp": [(0.2, 0)], "ocsvm": [(0.3, 0)]}, "zero_fpr_lead", NO),
        ("heart", {}, "zero_fpr_lead", NO),  # a tie at nothing
        ("liver", {"ocsvm": [(0.3, 0.02)]}, "zero_fpr_svms", YES),
        ("liver", {"nusvm": [(0.1, 0)]}, "zero_fpr_svms", NO),
        ("liver", {"gp": [(0.5, 0.1)], "ocsvm": [(0.5, 0.2), (0.4, 0.1)]}, "dominates_ocsvm", YES),
        ("liver", {"gp": [(0.5, 0.1)], "ocsvm": [(0.5, 0.2), (0.4, 0)]}, "dominates_ocsvm", NO),
        ("liver", {"gp": [(0.5, 0.1)], "ocsvm": [(0.5, 0.1)]}, "dominates_ocsvm", NO),
        ("heart", {"gp": [(0.5, 0.1)], "ocsvm": [(0.5, 0.2), (0.4, 0)]}, "dominates_ocsvm", YES),
        ("heart", {"gp": [(0.5, 0.1)], "ocsvm": [(0.9, 0.2)]}, "dominates_ocsvm", NO),
        ("heart", {"ocsvm": [(0.4, 0)]}, "dominates_ocsvm", UNTESTABLE),
        (
            "breast",
            {"gp": [(0.5, 0.1)], "ocsvm": [(0.5, 0.2), (0.81, 0.2)]},
            "dominates_ocsvm",
            YES,
        ),
        ("breast", {"gp": [(0.5, 0.1)], "ocsvm": [(0.5, 0.2), (0.8, 0.2)]}, "dominates_ocsvm", NO),
        ("heart", {"gp": [(0.5, 0.1)], "nusvm": [(0.5, 0.2)]}, "dominates_nusvm", YES),
        ("heart", {"gp": [(0.5, 0.1)], "nusvm": [(0.5, 0.2), (0.4, 0)]}, "dominates_nusvm", NO),
    ],
)
def test_figures_5_to_7(name, points, family, verdict):
    assert from_points(name, **points)[family] == verdict


@pytest.mark.parametrize(
    ("changes", "table_1", "table_3"),
    [({}, YES, YES), ({"train_targets": 110}, PARTLY, NO), ({"outliers": 99}, YES, UNTESTABLE)],
)
def test_tables_1_and_3(changes, table_1, table_3):
    counts = on_four_splits([{"dataset": "liver", **PAPER.loc["liver"], **changes}])
    found = verdicts(claims.setup_claims(counts, PAPER))
    assert found == {"table1": table_1, "table3": table_3, "table4_time": UNTESTABLE}


@pytest.mark.parametrize(
    ("few", "many", "n_outliers", "verdict"),
    [
        (2, 1, 10_000, YES),
        (1, 0, 10_000, PARTLY),
        (5, 5, 10_000, NO),
        (0, 0, 10_000, NO),
        (9, 0, 200, UNTESTABLE),
    ],
)
@pytest.mark.parametrize("meaning", claims.DEGENERATE)
def test_degenerate_runs(few, many, n_outliers, verdict, meaning):
    neither = dict.fromkeys(claims.DEGENERATE, False)
    runs = on_four_splits({"dataset": "heart", **neither, meaning: k < many} for k in range(10))
    runs.loc[runs["split"] > 0, meaning] = True  # Only the main split counts.
    tried = pd.DataFrame({"outliers": n_outliers, **neither, meaning: [k < few for k in range(10)]})
    assert claims.degenerate_runs(runs, tried).finding().verdict == verdict
    assert claims.degenerate_runs(runs, None).finding().verdict == UNTESTABLE


@pytest.mark.parametrize(
    ("participants", "verdict"),
    [((25, 22, 19), YES), ((10, 29, 19), PARTLY), ((40, 30, 20), NO), ((25,), UNTESTABLE)],
)
def test_participation_is_a_share_of_the_archives(participants, verdict):
    sets = zip(["breast", "heart", "liver"], [40, 30, 20], participants, strict=False)
    runs = on_four_splits({"dataset": d, "capacity": c, "participants": n} for d, c, n in sets)
    assert claims.participation(runs).finding().verdict == verdict


@pytest.mark.parametrize(
    ("sweep", "verdict"),
    [
        ([(0.9, 0.5), (0.6, 0.1)], YES),
        ([(0.9, 0.5), (0.1, 0.4)], NO),
        ([(0.9, 0.5), (0.9, 0.5), (0.6, 0.1), (0.1, 0.1), (0.1, 0.1)], YES),
        ([(0.9, 0.5), (0.8, 0.1), (0.1, 0.1), (0.1, 0), (0.1, 0)], NO),
        ([(0.9, 0), (0.6, 0)], UNTESTABLE),
        ([(0.9, 0.5)], UNTESTABLE),
    ],
)
def test_more_votes_must_cut_false_positives_faster_than_detections(sweep, verdict):
    points = on_four_splits(
        {"method": "gp", "dataset": "liver", "seed": 0, "setting": votes, "dr": dr, "fpr": fpr}
        for votes, (dr, fpr) in enumerate([*sweep, (0, 0)], start=1)
    )
    assert claims.more_votes(points).finding().verdict == verdict


@pytest.mark.parametrize(
    ("auroc", "expected"), [(0.9, [YES, YES]), (0.75, [YES, NO]), (0.7, [NO, NO])]
)
def test_zhus_claims(auroc, expected):
    scores = {"neighbors": auroc, "none": 0.7, "density": 0.8, "fuzzy": 0.6}
    noise = on_four_splits(
        {"dataset": "ring", "noise": 0.1, "weighting": w, "auroc": a} for w, a in scores.items()
    )
    assert [*verdicts(claims.zhu_claims(noise)).values()] == expected


def test_only_livers_claims_carry_its_note():
    for name in PAPER.index:
        points = on_four_splits({"method": m, "dr": 1, "fpr": 0} for m in ("gp", "ocsvm", "nusvm"))
        notes = {bool(c.row()["note"]) for c in claims.figure_claims(name, points, PAPER.loc[name])}
        assert notes == {name == "liver"}


def test_the_manuals_example_of_a_claim():
    [example], names = examples("docs/extending.md"), {}
    exec(example, names)
    points = on_four_splits(
        [{"method": "wocsvm", "accuracy": 0.8}, {"method": "ocsvm", "accuracy": 0.7}]
    )
    row = names["weights_help"]("liver", points).row()
    assert (row["id"], row["verdict"], row["margin"]) == (
        "weights_help_liver",
        YES,
        pytest.approx(0.1),
    )
