"""Each claim of the two papers, and the results that bear on it.

In every table here, `split` numbers the test sets: with its fits, each is a split like the paper's.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from ocgp.study.judging.cases import (
    BOOKKEEPING,
    COLUMNS,
    HEADLINE,
    RESULT,
    UNCOUNTED,
    ZHU,
    Claim,
    Number,
    Settled,
    Statement,
    cases,
    exceeds,
)
from ocgp.study.judging.verdicts import (
    BY_CHANCE,
    MOST,
    NEAR,
    PARTLY,
    REPLICATED,
    UNTESTABLE,
    WEAK_RIVAL,
    exact,
    frequent,
)
from ocgp.study.names import METHODS, PAPER_SETS, title
from ocgp.study.replication.nu import nu_max

SVMS = ["ocsvm", "nusvm"]
EASIEST_FIRST = ["breast", "heart", "liver"]  # as section 4.3 ranks them
FEW_OUTLIERS = 10_000  # of section 4.1's first try on C-heart
# For each data set: its figure, and the one-class SVM's points that the GP is said to dominate.
FIGURES = {
    "breast": (5, " with an FPR above 0 and a DR up to 80%", "fpr > 0 and dr <= 0.8"),
    "liver": (6, "", "fpr >= 0"),
    "heart": (7, " with an FPR above 0", "fpr > 0"),
}


def dominated(ours: pd.DataFrame, theirs: pd.DataFrame) -> np.ndarray:
    """For each of their points, whether one of ours dominates it."""
    dr = ours["dr"].to_numpy()[:, None] - theirs["dr"].to_numpy()
    fpr = ours["fpr"].to_numpy()[:, None] - theirs["fpr"].to_numpy()
    return ((dr >= 0) & (fpr <= 0) & ((dr > 0) | (fpr < 0))).any(axis=0)


def dr_at(points: pd.DataFrame, methods: list[str], fpr: float) -> pd.Series:
    """For each split, the best DR within an FPR; 0 if no point lies there."""
    within = points["method"].isin(methods) & (points["fpr"] <= fpr)
    return points["dr"].where(within, 0).groupby(points["split"]).max()


def setup_claims(counts: pd.DataFrame, paper: pd.DataFrame) -> Iterator[Claim]:
    sizes = ["features", "train_targets", "test_targets", "test_others"]
    ours = counts.set_index(["split", "dataset"])
    theirs = paper.loc[counts["dataset"]].set_axis(ours.index)
    limits = [round(nu_max(*pair), 6) for pair in ours[["train_targets", "outliers"]].to_numpy()]
    same_nu = (theirs["nu_max"] == limits)[ours["outliers"] == theirs["outliers"]]
    for family, text, figure, equal in [
        (
            "table1",
            "Table 1: the sizes of the splits",
            "exact counts",
            (ours[sizes] == theirs[sizes]).stack(),
        ),
        ("table3", "Table 3: the largest ν of the binary SVM", "six decimals", same_nu),
    ]:
        main = equal[equal.index.get_level_values("split") == 0]
        yield Settled(
            family=family,
            group=BOOKKEEPING,
            text=text,
            paper=figure,
            ours=f"{main.sum()} of {len(main)} figures equal",
            verdict=exact(main.mean()),
            holds=equal.groupby("split").all(),
        )
    yield Settled(
        family="table4_time",
        group=BOOKKEEPING,
        text="Table 4: the run times",
        paper="under 5 minutes",
        ours="other hardware and code",
        verdict=UNTESTABLE,
    )


def table_claims(
    name: str, points: pd.DataFrame, runs: pd.DataFrame, paper: pd.Series
) -> Iterator[Claim]:
    where = title(name)
    step = 1 / (paper["test_targets"] + paper["test_others"])
    # No quartile in Table 4 is under rejecting every row, so each run had its best votes.
    medians = runs.groupby("split")[["participants", "accuracy_best"]].median()
    best = points.groupby(["split", "method"])["accuracy"].max().unstack()

    def accuracy(family: str, text: str, quantity: str, ours: pd.Series) -> Number:
        theirs = paper[quantity]
        return Number(
            family=family,
            dataset=name,
            text=text,
            paper=f"{theirs:.1%}",
            ours=ours,
            published=theirs,
            step=step,
            uses_labels="svm" not in family,
        )

    yield Number(
        family="table4_participants",
        dataset=name,
        text=f"Table 4: median participants on {where}",
        paper=f"{paper['participants_median']:g}",
        ours=medians["participants"],
        published=paper["participants_median"],
        step=1,
        style=".1f",
    )
    text = f"Table 4: median accuracy on {where}"
    yield accuracy("table4_accuracy", text, "accuracy_median", medians["accuracy_best"])
    for method in ["gp", *SVMS]:
        text = f"Table 5: {METHODS[method]}, best case on {where}"
        yield accuracy(f"table5_{method}", text, f"best_{method}", best[method])

    for svm in SVMS:
        rival = METHODS[svm][0].lower() + METHODS[svm][1:]
        against = partial(
            Statement,
            family=f"gp_against_{svm}",
            dataset=name,
            paper=f"{paper['best_gp']:.1%} against {paper[f'best_{svm}']:.1%}",
        )
        if paper["best_gp"] > paper[f"best_{svm}"]:
            yield against(
                group=HEADLINE,
                text=f"The best GP beats the {rival} on {where}",
                cases={"": exceeds(best["gp"], best[svm])},
                uses_labels=True,
                beaten=(svm,),
                margin_is="the GP's best accuracy minus the SVM's",
            )
        else:  # It stands in section 4.3 alone. That a shuffled GP loses too is nothing against it.
            yield against(
                group=RESULT,
                text=f"The best GP loses to the {rival} on {where}",
                cases={"": exceeds(best[svm], best["gp"])},
                margin_is="the SVM's best accuracy minus the GP's",
            )
    if name == "liver":
        yield Statement(
            family="median_gp",
            dataset=name,
            text=f"The median GP beats both SVMs on {where}",
            paper=f"{paper['accuracy_median']:.1%} against {paper['best_ocsvm']:.1%}",
            cases={"": exceeds(medians["accuracy_best"], best[SVMS].max(axis=1))},
            uses_labels=True,
            beaten=tuple(SVMS),
            margin_is="the GP's median accuracy minus the better SVM's best",
        )


def figure_claims(name: str, points: pd.DataFrame, paper: pd.Series) -> Iterator[Claim]:
    where = title(name)
    statement = partial(Statement, dataset=name, paper="holds", uses_labels=True)
    for quantity, theirs in paper.filter(like="_dr_at_fpr_").dropna().items():
        method, _, fpr = quantity.partition("_dr_at_fpr_")
        yield Number(
            family=quantity,
            group=UNCOUNTED if float(fpr) else RESULT,  # That point is Table 5's best case.
            dataset=name,
            text=f"{METHODS[method]}: best DR at an FPR of {float(fpr):.0%} on {where}",
            paper=f"{theirs:.0%}",
            ours=dr_at(points, [method], float(fpr)),
            uses_labels=method == "gp",
            published=theirs,
            step=1 / paper["test_targets"],
        )
    gp = dr_at(points, ["gp"], 0)
    svms = dr_at(points, SVMS, 0)
    tied = paper.get("ocsvm_dr_at_fpr_0") == paper["gp_dr_at_fpr_0"]  # in the paper itself
    if tied:
        how_much = "as much as"
        found = cases((gp >= svms) & (gp > 0), gp - svms)
    else:
        how_much = "more than"
        found = exceeds(gp, svms)
    yield statement(
        family="zero_fpr_lead",
        group=HEADLINE,
        text=f"At an FPR of 0, the GP detects {how_much} both SVMs on {where}",
        cases={"": found},
        beaten=tuple(SVMS),
        margin_is="the GP's DR at an FPR of 0 minus the better SVM's",
    )
    if name == "liver":
        yield statement(
            family="zero_fpr_svms",
            text=f"Neither SVM detects anything at an FPR of 0 on {where}",
            cases={"": cases(svms == 0, 0 - svms)},
            uses_labels=False,
            margin_is="0 minus the better SVM's DR at an FPR of 0",
        )

    figure, exception, kept = FIGURES[name]
    ours = dict(iter(points[points["method"] == "gp"].groupby("split")))
    for svm, text, condition in [
        ("ocsvm", f"one-class SVM point{exception}", kept),
        ("nusvm", "binary SVM point", "fpr >= 0"),
    ]:
        rivals = points[points["method"] == svm].query(condition).groupby("split")
        share = pd.Series({s: dominated(ours[s], own).mean() for s, own in rivals}, dtype=float)
        yield statement(
            family=f"dominates_{svm}",
            text=f"Figure {figure}: on {where} the GP dominates every {text}",
            cases={"": cases(share == 1, share - 1)},
            beaten=(svm,),
            margin_is="the share of those points that it dominates, minus 100%",
        )


def degenerate_runs(runs: pd.DataFrame, few: pd.DataFrame | None) -> Claim:
    """Section 4.1's degenerate run accepts no row. `few` has runs with a tenth of the outliers."""
    claim = partial(
        Settled,
        family="degenerate",
        dataset="heart",
        text="With 10,000 outliers, C-heart runs reject every row",
        paper="frequent",
    )
    if few is None:
        return claim(ours="C-heart was not run", verdict=UNTESTABLE)
    both = (few, runs[runs["dataset"] == "heart"])
    n_outliers = few["outliers"].iloc[0]
    with_few, with_many = (table["degenerate"].mean() for table in both)
    ours = (
        f"{with_few:.0%} of {len(few)} runs with {n_outliers:,} outliers, "
        f"{with_many:.0%} with ten times as many"
    )
    if n_outliers != FEW_OUTLIERS:
        return claim(ours=ours, verdict=UNTESTABLE)
    a, b = (table.groupby("split")["degenerate"].mean() for table in both)
    holds = a.combine(b[a.index], frequent) == REPLICATED
    margin = a - b[a.index]
    return claim(ours=ours, verdict=frequent(with_few, with_many), holds=holds, margin=margin)


def participation(runs: pd.DataFrame) -> Claim:
    used = runs["participants"] / runs["capacity"]
    share = used.groupby([runs["dataset"], runs["split"]]).median()
    ranked = [name for name in EASIEST_FIRST if name in share]
    pairs = [exceeds(share[hard], share[easy]) for easy, hard in combinations(ranked, 2)]
    return Statement(
        family="participation",
        text="More of the archive takes part on harder data",
        paper="44%, 70% and 100%",
        cases={"": pd.concat(pairs) if pairs else cases(pd.Series(dtype=float))},
        margin_is="the share in use on the harder data set minus that on the easier",
        unit="pairs of data sets",
    )


def more_votes(points: pd.DataFrame) -> Claim:
    """The paper says that the FPR falls with the votes, which it must. We ask if it outruns the DR.

    So one vote is compared with half the highest count, which is at least two.
    """
    sweeps = points[points["method"] == "gp"].set_index(["split", "dataset", "seed"])
    length = sweeps.groupby(sweeps.index.names)["setting"].transform("size")
    first = sweeps[(sweeps["setting"] == 1) & (length > 2) & (sweeps["fpr"] > 0)]
    half = sweeps[sweeps["setting"] == np.maximum(2, length // 2)].reindex(first.index)
    holds = half["fpr"] * first["dr"] < first["fpr"] * half["dr"]
    return Statement(
        family="more_votes",
        group=UNCOUNTED,
        text="More votes cut false positives, by more than they cut detections",
        paper="holds",
        cases={"": cases(holds.droplevel(["dataset", "seed"]))},
        uses_labels=True,
        unit="pairs of a run and a test set",
    )


def zhu_claims() -> Iterator[Claim]:
    for family, beaten in [
        ("zhu_beats_plain", "the plain one-class SVM"),
        ("zhu_beats_rivals", "the earlier weightings"),
    ]:
        yield Settled(
            family=family,
            group=ZHU,
            text=f"Zhu: neighbour weights beat {beaten}",
            paper="holds",
            ours="we have neither their formula nor their protocol",
            verdict=UNTESTABLE,
        )


def paper_claims(
    paper: pd.DataFrame,
    counts: pd.DataFrame,
    points: pd.DataFrame,
    runs: pd.DataFrame,
    few: pd.DataFrame | None,
) -> list[Claim]:
    """Curry and Heywood's claims about the data sets that were run."""
    counts, points, runs = (t[t["dataset"].isin(PAPER_SETS)] for t in (counts, points, runs))
    claims = list(setup_claims(counts, paper))
    for name in counts["dataset"].unique():
        own_points, own_runs = (t[t["dataset"] == name] for t in (points, runs))
        claims += table_claims(name, own_points, own_runs, paper.loc[name])
        claims += figure_claims(name, own_points, paper.loc[name])
    return [*claims, degenerate_runs(runs, few), participation(runs), more_votes(points)]


def with_tolerances(claims: list[Claim], deviations: pd.Series) -> list[Claim]:
    """Numbers go by the deviations that are given for their ids."""
    return [
        replace(claim, tolerance=deviations.get(claim.id)) if isinstance(claim, Number) else claim
        for claim in claims
    ]


def judge(claims: list[Claim], shuffled: list[Claim]) -> pd.DataFrame:
    """A verdict for each claim. `shuffled` has the same claims with the GP's test labels shuffled.

    One that would hold anyway, or holds only against SVMs weaker than the paper's, shows nothing.
    """
    rows = [claim.row() for claim in (*claims, *zhu_claims())]
    table = pd.DataFrame(rows, [row["id"] for row in rows], COLUMNS).assign(caveat="")
    for claim, null in zip(claims, with_tolerances(shuffled, table["deviation"]), strict=True):
        if claim.uses_labels:
            table.loc[claim.id, "null_share"] = null.outcome()[0].mean()
        weak = [table.loc[f"table5_{svm}_{claim.dataset}", "off"] < -NEAR for svm in claim.beaten]
        marks = {
            BY_CHANCE: table.loc[claim.id, "null_share"] >= MOST,
            WEAK_RIVAL: weak and all(weak),
        }
        if table.loc[claim.id, "verdict"] == REPLICATED and any(marks.values()):
            caveat = "; ".join(mark for mark, applies in marks.items() if applies)
            table.loc[claim.id, ["verdict", "caveat"]] = PARTLY, caveat
    return table
