"""The paper's experiment in one run: its size, and the paper's tables beside ours."""

import pandas as pd
from IPython.display import Markdown

from helpers import claims
from helpers.tables import Run
from helpers.words import count, interval, name, number, series, source, table, text
from ocgp.study.jobs.tables import published
from ocgp.study.names import LIVER_NOTE, METHODS

SIZES = {
    "features": "Features",
    "train_targets": "Training targets",
    "outliers": "Artificial outliers",
    "test_targets": "Test targets",
    "test_others": "Other test rows",
}
QUARTILES = ["q1", "median", "q3"]
ROTATION = 4  # splits, which hold out each quarter of the targets once


def paper_figures(run: Run) -> pd.DataFrame:
    return published(run.path("paper"))


def scope(run: Run, reading: str) -> Markdown:
    """What was run, in a paragraph."""
    config = run.config()
    datasets = list(run.read("splits")["dataset"])
    sentences = [
        f"These results are for {series(map(name, datasets))}, under the reading "
        f"*{text(reading)}*. In the paper's experiment, each data set has "
        f"{count(config['splits'], 'split')} into training and held-out rows. On a split the GP "
        f"makes {count(config['seeds'], 'run')} of {count(config['gp']['n_blocks'], 'block')}, "
        "or rounds of training."
    ]
    if "liver" in datasets:
        sentences.append(LIVER_NOTE.removeprefix("† "))
    return Markdown(" ".join(sentences))


def beside_the_paper(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Both have a row for each data set. The result has a column for each of ours."""
    both = pd.concat({"paper": theirs.loc[ours.index].T, "this run": ours.T}).swaplevel()
    return both.loc[list(ours.columns)].rename_axis([None, None])


def table_1(run: Run) -> Markdown:
    ours = run.read("splits").set_index("dataset")[list(SIZES)]
    theirs = paper_figures(run).loc[ours.index, list(SIZES)]
    cells = ours.map("{:,}".format) + theirs.map(" <small>[{:,.0f}]</small>".format)
    caption = "**The sizes of a split.** In square brackets is the paper's Table 1."
    return table(cells.rename(columns=SIZES).T, caption, run.link("splits", "paper"))


def with_quartiles(figures: pd.DataFrame) -> pd.Series:
    """From three columns, in the order of `QUARTILES`."""
    return figures.set_axis(["low", "mean", "high"], axis=1).apply(interval, axis=1, style=".1f")


def table_4(run: Run) -> Markdown:
    by_split = run.read("all_runs").groupby(["dataset", "split"])["participants"]
    participants = by_split.quantile([0.25, 0.5, 0.75]).unstack().groupby("dataset").mean()
    columns = ["table4_accuracy_q1", "table4_accuracy", "table4_accuracy_q3"]
    accuracy = run.read("test_sets").groupby("dataset", sort=False)[columns].mean()
    paper = paper_figures(run)
    ours = pd.DataFrame(index=accuracy.index)
    theirs = pd.DataFrame()
    for label, quantity, own, factor in [
        ("Participants", "participants", participants, 1),
        ("Accuracy, %", "accuracy", accuracy, 100),
    ]:
        ours[label] = with_quartiles(factor * own)
        theirs[label] = with_quartiles(factor * paper[[f"{quantity}_{q}" for q in QUARTILES]])
    caption = (
        "**The GP's median run, as in the paper's Table 4**, with the quartiles of the runs. Each "
        "run takes the number of votes that is best on the test set. Our accuracies are means over "
        "the test sets."
    )
    links = run.link("all_runs", "test_sets", "paper")
    return table(beside_the_paper(ours, theirs), caption, links)


def mean_and_middle(accuracies: pd.Series) -> str:
    low, high = accuracies.quantile([0.05, 0.95])
    return interval(100 * pd.Series({"mean": accuracies.mean(), "low": low, "high": high}), ".1f")


def table_5(run: Run) -> Markdown:
    test_sets = run.read("test_sets").groupby("dataset", sort=False)
    ours = pd.DataFrame()
    for method in ("gp", "ocsvm", "nusvm", "wocsvm"):
        ours[METHODS[method]] = test_sets[f"table5_{method}"].agg(mean_and_middle)
    sizes = run.read("splits").set_index("dataset")
    others = 100 * sizes["test_others"] / (sizes["test_others"] + sizes["test_targets"])
    ours["Rejecting every row"] = others.map("{:.1f}".format)
    ours["Accepting every row"] = (100 - others).map("{:.1f}".format)
    theirs = 100 * paper_figures(run).rename(columns={f"best_{m}": METHODS[m] for m in METHODS})
    caption = (
        "**Best-case accuracy, as in the paper's Table 5**, in percent: a method's best over all "
        "its runs and settings, **chosen with the test labels**. Ours is the mean over the test "
        "sets, with their middle 90%. The weighted SVM is a one-class SVM that gives less weight "
        "to rows at the edge of the targets, and is not in the paper."
    )
    cells = beside_the_paper(ours, theirs.map("{:.1f}".format))
    return table(cells, caption, run.link("test_sets", "paper"))


def first_programs(run: Run) -> Markdown:
    """For each data set, one program to read."""
    programs = run.read("program_axis").drop_duplicates("dataset")
    if programs.empty:
        return Markdown("No participant of the first run has a band of more than one value.")
    lines = [
        f"- On {name(p.dataset)} it votes for outputs from {number(p.low, '.4g')} to "
        f"{number(p.high, '.4g')}. In training, that is {p.dr:.0%} of the targets and {p.fpr:.0%} "
        f"of the artificial outliers. Its output is <code>{text(p.formula.strip())}</code>"
        for p in programs.itertuples()
    ]
    opening = "Here is the first run's best participant whose band is more than one value."
    return Markdown("\n\n".join([opening, "\n".join(lines), source(run.link("program_axis"))]))


def verdict_counts(run: Run) -> Markdown:
    sentences = [f"In this run, **{claims.tally(run.read('claims'))}** are replicated."]
    if run.config()["splits"] < ROTATION:
        sentences.append(
            "With under four splits the test sets differ too little, so a number may be judged too "
            "strictly."
        )
    return Markdown(" ".join(sentences))


def every_claim(run: Run) -> Markdown:
    found = claims.labelled(run.read("claims"))
    columns = {"This run": found["ours"], "Verdict": found.apply(claims.verdict, axis=1)}
    return claims.by_group(found, columns, run.link("claims"))


def version(run: Run) -> str:
    """Marked, since `verify` must not compare it."""
    made = f"It was made with version <code>{text(run.commit())}</code> of the project."
    return f"<!-- varies -->\n\n{made}\n\n<!-- /varies -->"
