"""Each claim of the two papers, and the results that bear on it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from ocgp.study.judging.cases import (
    BOOKKEEPING,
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
    REPLICATED,
    UNTESTABLE,
    Finding,
    exact,
    frequent,
    most_favourable,
)
from ocgp.study.names import METHODS, PAPER_SETS, title
from ocgp.study.replication.nu import nu_max

SVMS = ["ocsvm", "nusvm"]
EASIEST_FIRST = ["breast", "heart", "liver"]  # as section 4.3 ranks them
# The paper's words, and what its first quartile on C-heart suggests that they may include.
DEGENERATE = {"degenerate": "no row accepted", "no_better": "no better than rejecting all"}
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
        found = exact(equal[equal.index.get_level_values("split") == 0])
        holds = equal.groupby("split").all()
        yield Settled(
            family=family, group=BOOKKEEPING, text=text, paper=figure, found=found, holds=holds
        )
    yield Settled(
        family="table4_time",
        group=BOOKKEEPING,
        text="Table 4: the run times",
        paper="under 5 minutes",
        found=Finding("other hardware and code", UNTESTABLE),
    )


def table_claims(
    name: str, points: pd.DataFrame, runs: pd.DataFrame, paper: pd.Series
) -> Iterator[Claim]:
    where, step = title(name), 1 / (paper["test_targets"] + paper["test_others"])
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
            ours={"": ours},
            published=theirs,
            step=step,
        )

    yield Number(
        family="table4_participants",
        dataset=name,
        text=f"Table 4: median participants on {where}",
        paper=f"{paper['participants_median']:g}",
        ours={"": medians["participants"]},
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
        wins = paper["best_gp"] > paper[f"best_{svm}"]
        rival = METHODS[svm][0].lower() + METHODS[svm][1:]
        yield Statement(
            family=f"gp_against_{svm}",
            dataset=name,
            group=HEADLINE if wins else RESULT,  # The loss stands in section 4.3 alone.
            text=f"The best GP {'beats' if wins else 'loses to'} the {rival} on {where}",
            paper=f"{paper['best_gp']:.1%} against {paper[f'best_{svm}']:.1%}",
            cases={"": exceeds(best["gp"], best[svm]) if wins else exceeds(best[svm], best["gp"])},
            margin_is="the GP's best accuracy minus the SVM's"
            if wins
            else "the SVM's best accuracy minus the GP's",
        )
    if name == "liver":
        yield Statement(
            family="median_gp",
            dataset=name,
            text=f"The median GP beats both SVMs on {where}",
            paper=f"{paper['accuracy_median']:.1%} against {paper['best_ocsvm']:.1%}",
            cases={"": exceeds(medians["accuracy_best"], best[SVMS].max(axis=1))},
            margin_is="the GP's median accuracy minus the better SVM's best",
        )


def figure_claims(name: str, points: pd.DataFrame, paper: pd.Series) -> Iterator[Claim]:
    where, statement = title(name), partial(Statement, dataset=name, paper="holds")
    for quantity, theirs in paper.filter(like="_dr_at_fpr_").dropna().items():
        method, _, fpr = quantity.partition("_dr_at_fpr_")
        yield Number(
            family=quantity,
            group=UNCOUNTED if float(fpr) else RESULT,  # That point is Table 5's best case.
            dataset=name,
            text=f"{METHODS[method]}: best DR at an FPR of {float(fpr):.0%} on {where}",
            paper=f"{theirs:.0%}",
            ours={"": dr_at(points, [method], float(fpr))},
            published=theirs,
            step=1 / paper["test_targets"],
        )
    gp, svms = dr_at(points, ["gp"], 0), dr_at(points, SVMS, 0)
    tied = paper.get("ocsvm_dr_at_fpr_0") == paper["gp_dr_at_fpr_0"]  # in the paper itself
    how_much = "as much as" if tied else "more than"
    yield statement(
        family="zero_fpr_lead",
        group=HEADLINE,
        text=f"At an FPR of 0, the GP detects {how_much} both SVMs on {where}",
        cases={"": cases((gp >= svms) & (gp > 0), gp - svms) if tied else exceeds(gp, svms)},
        margin_is="the GP's DR at an FPR of 0 minus the better SVM's",
    )
    if name == "liver":
        yield statement(
            family="zero_fpr_svms",
            text=f"Neither SVM detects anything at an FPR of 0 on {where}",
            cases={"": cases(svms == 0, 0 - svms)},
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
            margin_is="the share of those points that it dominates, minus 100%",
        )


def degenerate_runs(runs: pd.DataFrame, few: pd.DataFrame | None) -> Claim:
    """`few` has the runs with few outliers; without a column `split`, all are on the main one."""
    claim = partial(
        Settled,
        family="degenerate",
        dataset="heart",
        text="With 10,000 outliers, C-heart runs reject every row",
        paper="frequent",
    )
    if few is None:
        return claim(found=Finding("C-heart was not run", UNTESTABLE))
    few, n_outliers = few.assign(split=few.get("split", 0)), few["outliers"].iloc[0]
    with_few, with_many = (
        t.groupby("split")[[*DEGENERATE]].mean() for t in (few, runs[runs["dataset"] == "heart"])
    )
    with_many, findings, holds = with_many.loc[with_few.index], {}, []
    for column, meaning in DEGENERATE.items():
        found = with_few[column].combine(with_many[column], frequent)
        text = (
            f"{with_few[column][0]:.0%} of {(few['split'] == 0).sum()} runs with {n_outliers:,} "
            f"outliers, {with_many[column][0]:.0%} with ten times as many"
        )
        findings[meaning] = Finding(text, found[0] if n_outliers == FEW_OUTLIERS else UNTESTABLE)
        holds.append(found == REPLICATED)
    if n_outliers != FEW_OUTLIERS:
        return claim(found=most_favourable(findings))
    margin = (with_few - with_many).max(axis=1)
    return claim(found=most_favourable(findings), holds=holds[0] | holds[1], margin=margin)


def participation(runs: pd.DataFrame) -> Claim:
    used = runs["participants"] / runs["capacity"]
    share = used.groupby([runs["dataset"], runs["split"]]).median()
    ranked = [name for name in EASIEST_FIRST if name in share]
    pairs = [exceeds(share[hard], share[easy]) for easy, hard in combinations(ranked, 2)]
    return Statement(
        family="participation",
        text="More of the archive takes part on harder data",
        paper="44%, 70% and 100%",
        cases={"": pd.concat(pairs) if pairs else cases(pd.Series())},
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
        unit="runs",
    )


def zhu_claims(noise: pd.DataFrame) -> Iterator[Claim]:
    mean = noise.groupby(["dataset", "noise", "weighting"])["auroc"].mean().unstack()
    rivals = mean.drop(columns=["neighbors", "none"]).max(axis=1)
    for family, text, beaten in [
        ("zhu_beats_plain", "the plain one-class SVM", mean["none"]),
        ("zhu_beats_rivals", "the earlier weightings", rivals),
    ]:
        yield Statement(
            family=family,
            group=ZHU,
            text=f"Zhu: neighbour weights beat {text}",
            paper="holds",
            cases={"": exceeds(mean["neighbors"], beaten)},
            margin_is=f"the AUROC with neighbour weights minus that of {text}",
            unit="problems and noise levels",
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


def with_tolerances(claims: list[Claim], tolerances: pd.DataFrame) -> list[Claim]:
    known = tolerances.set_index("id")["deviation"]
    return [replace(c, tolerance=known.get(c.id)) if isinstance(c, Number) else c for c in claims]


def judge(
    paper: pd.DataFrame,
    counts: pd.DataFrame,
    points: pd.DataFrame,
    runs: pd.DataFrame,
    noise: pd.DataFrame,
    few: pd.DataFrame | None,
    tolerances: pd.DataFrame,
) -> pd.DataFrame:
    """A verdict for each claim."""
    claims = [*paper_claims(paper, counts, points, runs, few), *zhu_claims(noise)]
    return pd.DataFrame([claim.row() for claim in with_tolerances(claims, tolerances)])
