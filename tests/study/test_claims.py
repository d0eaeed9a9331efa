"""Each family of claims, on small tables with a known answer on both sides of its rule."""

import pandas as pd
import pytest

from ocgp.study.jobs.tables import published
from ocgp.study.judging import claims
from ocgp.study.judging.cases import Number, Statement, exceeds
from ocgp.study.judging.verdicts import BY_CHANCE, WEAK_RIVAL
from tests.conftest import ROOT, examples

PAPER = published(ROOT / "data/paper.csv")
YES, PARTLY, NO, UNTESTABLE = "replicated", "partly", "not replicated", "not testable"


def on_four_splits(rows):
    table = pd.DataFrame(rows)
    return pd.concat([table.assign(split=n) for n in range(4)], ignore_index=True)


def verdicts(found):
    return {claim.family: claim.row()["verdict"] for claim in found}


def table_claims(name, participants=0, best_votes=0, **best):
    """Claims on results that are the paper's own, but for the given shifts."""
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
    return list(claims.table_claims(name, points, runs, paper))


def from_tables(name, **shifts):
    return verdicts(table_claims(name, **shifts))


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


@pytest.mark.parametrize(
    ("paper", "verdict", "share", "percentile"),
    [(12, YES, 2 / 3, 1), (13, PARTLY, 1 / 3, 1), (6, NO, 0, 0), (10.1, YES, 1, 0.5)],
)
def test_a_numbers_tolerance_is_the_spread_between_test_sets(paper, verdict, share, percentile):
    ours = pd.Series([9, 10, 11])
    row = Number(family="n", text="", paper="", ours=ours, published=paper, step=0.5).row()
    assert (row["verdict"], row["share"], row["percentile"]) == (verdict, share, percentile)
    assert (row["deviation"], row["off"]) == (1, 10 - paper)


def test_a_statement_needs_three_quarters_of_the_test_sets():
    ours = pd.Series(range(4))
    rows = [
        Statement(family="s", text="", paper="", cases={"": exceeds(ours, 0 * ours + rival)}).row()
        for rival in (3, 2, 1, 0, -1)
    ]
    assert [row["verdict"] for row in rows] == [NO, NO, PARTLY, YES, YES]
    assert [row["share"] for row in rows] == [0, 0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize(
    ("shifts", "shuffled", "verdict", "caveat"),
    [
        ({}, {"gp": -0.2}, YES, ""),
        ({}, {"gp": -0.05}, PARTLY, BY_CHANCE),
        ({"nusvm": -0.2}, {"gp": -0.4}, PARTLY, WEAK_RIVAL),
        ({"nusvm": 0.05}, {"gp": -0.2}, YES, ""),  # A stronger rival is no excuse.
        ({"gp": -0.2}, {}, NO, ""),
    ],
)
def test_a_claim_that_shows_nothing_is_not_replicated(shifts, shuffled, verdict, caveat):
    real, null = (table_claims("heart", **own) for own in (shifts, shifts | shuffled))
    table = claims.judge(real, null)
    row = table.loc["gp_against_nusvm_heart"]
    assert (row["verdict"], row["caveat"]) == (verdict, caveat)
    assert table.loc[["table5_ocsvm_heart", "table4_participants_heart"], "null_share"].isna().all()
    assert set(table.query("group == 'zhu'")["verdict"]) == {UNTESTABLE}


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
def test_degenerate_runs(few, many, n_outliers, verdict):
    runs = on_four_splits({"dataset": "heart", "degenerate": k < many} for k in range(10))
    # Doing no better than rejecting every row is not what the paper calls degenerate.
    tried = on_four_splits(
        {"outliers": n_outliers, "degenerate": k < few, "no_better": True} for k in range(10)
    )
    assert claims.degenerate_runs(runs, tried).row()["verdict"] == verdict
    assert claims.degenerate_runs(runs, None).row()["verdict"] == UNTESTABLE


@pytest.mark.parametrize(
    ("participants", "verdict"),
    [((25, 22, 19), YES), ((10, 29, 19), PARTLY), ((40, 30, 20), NO), ((25,), UNTESTABLE)],
)
def test_participation_is_a_share_of_the_archives(participants, verdict):
    sets = zip(["breast", "heart", "liver"], [40, 30, 20], participants, strict=False)
    runs = on_four_splits({"dataset": d, "capacity": c, "participants": n} for d, c, n in sets)
    assert claims.participation(runs).row()["verdict"] == verdict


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
    assert claims.more_votes(points).row()["verdict"] == verdict


def test_only_livers_claims_carry_its_note():
    for name in PAPER.index:
        points = on_four_splits({"method": m, "dr": 1, "fpr": 0} for m in ("gp", "ocsvm", "nusvm"))
        notes = {bool(c.row()["note"]) for c in claims.figure_claims(name, points, PAPER.loc[name])}
        assert notes == {name == "liver"}


def test_the_manuals_example_of_a_claim():
    example, names = examples("docs/extending.md")[-1], {}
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
