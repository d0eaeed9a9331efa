"""The figures that several pages draw. Each takes a table, and has a panel for each data set."""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.style import BLUE, GREEN, GREY, PALE, RED, as_percent, log_x, look, panels
from helpers.words import count
from ocgp.study.names import METHODS, WEIGHTINGS

CONTROLS: dict[str, dict[str, Any]] = {
    "evolved": {"label": "GP", **look("gp")},
    "ocsvm": {"label": "One-class SVM", **look("ocsvm")},
    "ocsvm_grid": {"label": "One-class SVM, more settings", "linestyle": "--", **look("ocsvm")},
    "shuffled": {"label": "GP, shuffled labels", "linestyle": ":", "color": GREY, "marker": "^"},
}
# For lines that are no methods, in their order.
LINES = [
    {"color": BLUE, "marker": "o"},
    {"color": RED, "marker": "s"},
    {"color": GREEN, "marker": "^"},
]
OWN_BAND = -0.17  # its place on the axis of the central bands


def by_dataset(
    table: pd.DataFrame, height: float, **options: Any
) -> tuple[Figure, Iterator[tuple[Axes, pd.DataFrame]]]:
    """A figure, and each of its panels with that data set's rows."""
    figure, axes = panels(list(table["dataset"].unique()), height, **({"sharey": True} | options))
    return figure, ((ax, table[table["dataset"] == name]) for name, ax in axes.items())


def line_with_interval(ax: Axes, rows: pd.DataFrame, x: str, y: str, **style: Any) -> None:
    """The interval is in the columns `low` and `high`."""
    rows = rows.sort_values(x)
    sns.lineplot(rows, x=x, y=y, errorbar=None, legend=False, ax=ax, **style)
    ax.fill_between(rows[x], rows["low"], rows["high"], color=style["color"], alpha=0.14, lw=0)


def mark_chance(ax: Axes) -> None:
    ax.axhline(0.5, color="black", linestyle=":", linewidth=1, label="Guessing")


def mean_over_splits(curves: pd.DataFrame) -> pd.Series:
    """Splits differ in their number of looks, so their last points are averaged apart."""
    ends = curves[curves["all_looks"]]
    curve = curves[curves["looks"] < ends["looks"].min()].groupby("looks")["accuracy"].mean()
    curve.loc[round(ends["looks"].mean())] = ends["accuracy"].mean()
    return curve


def best_case_by_looks(controls: pd.DataFrame) -> Figure:
    """From controls.csv. A marker ends each line, at all the looks that the method has."""
    figure, parts = by_dataset(controls, 2.6)
    for ax, rows in parts:
        for control, style in CONTROLS.items():
            curve = mean_over_splits(rows[rows["control"] == control])
            sns.lineplot(curve, markevery=[-1], markersize=7, legend=False, ax=ax, **style)
        ax.set(xlabel="Looks at the test set", ylabel="Expected best accuracy")
        log_x(ax)
        as_percent(ax.yaxis)
    return figure


def pool_styles(sizes: pd.Series) -> dict[int, dict[str, Any]]:
    """For one run, for five and for all, as far as there are that many."""
    styles: dict[int, dict[str, Any]] = {}
    for size, line in [(1, LINES[0]), (5, LINES[2]), (sizes.max(), LINES[1])]:
        if size in sizes.to_numpy():
            styles[size] = line | {"label": "One run" if size == 1 else f"{size} runs, pooled"}
    return styles


def bands_and_pools(bands: pd.DataFrame, reading: str, evolved: bool = True) -> Figure:
    """From bands.csv: the AUROC by the band, with the programs' own band at the left."""
    shown = bands[(bands["reading"] == reading) & (bands["evolved"] == evolved)]
    shown = shown.assign(share=pd.to_numeric(shown["band"], errors="coerce"))
    styles = pool_styles(shown["runs"])
    figure, parts = by_dataset(shown, 3.0)
    for ax, rows in parts:
        for k, (size, style) in enumerate(styles.items()):
            pool = rows[rows["runs"] == size]
            line_with_interval(ax, pool.dropna(subset="share"), "share", "auroc", **style)
            own = pool[pool["band"] == "own"]
            x = OWN_BAND + 0.075 * (k - (len(styles) - 1) / 2)
            ax.vlines(x, own["low"], own["high"], color=style["color"], linewidth=1.4)
            ax.plot(x, own["auroc"], color=style["color"], marker=style["marker"], markersize=5.5)
        mark_chance(ax)
        band_axis(ax)
    return figure


def band_axis(ax: Axes) -> None:
    shares = [0.1, 0.5, 0.9]
    ax.axvline(0, color=PALE, linewidth=1)
    ax.set_xticks([OWN_BAND, *shares], ["Own\nband", *map("{:.0%}".format, shares)])
    ax.grid(False, axis="x")
    ax.set(xlim=(2 * OWN_BAND, 1.05), ylabel="AUROC")
    ax.set_xlabel("Targets in a central band", x=0.62, labelpad=-6)
    ax.locator_params(axis="y", nbins=7, steps=[1, 2, 10])


def kernel_widths(widths: pd.DataFrame) -> Figure:
    """From widths.csv."""
    looks = {"kernel_density": LINES[2], "ocsvm": look("ocsvm")}
    figure, parts = by_dataset(widths, 2.4)
    for ax, rows in parts:
        for method, style in looks.items():
            own = rows[rows["method"] == method]
            line_with_interval(ax, own, "width", "auroc", label=METHODS[method], **style)
        mark_chance(ax)
        ax.set(xlabel="Kernel's width, in deviations", ylabel="AUROC")
        log_x(ax)
        ax.set_xticks(rows["width"].unique())
    return figure


def pool_leads(summary: pd.DataFrame, methods: list[str]) -> Figure:
    """From adbench_summary.csv, with a panel for each group of sets."""
    leads = summary.query("method == 'pooled_gp' and against in @methods")
    titles = [count(row.n_sets, f"{row.sets} set") for row in leads.itertuples()]
    figure, parts = by_dataset(leads.assign(dataset=titles), 0.7 + 0.26 * len(methods), sharex=True)
    for ax, rows in parts:
        y = rows["against"].map(methods.index)
        draw_differences(ax, rows, y)
        ax.set_yticks(range(len(methods)), [METHODS[method] for method in methods])
        ax.set(xlabel="The pooled GP's lead in AUROC", ylim=(len(methods) - 0.5, -0.5))
    return figure


def draw_differences(ax: Axes, rows: pd.DataFrame, y: pd.Series) -> None:
    """Each `mean` with its interval. A tie is hollow."""
    fill = np.where(rows["outcome"] == "tie", "white", BLUE)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.hlines(y, rows["low"], rows["high"], color=BLUE)
    ax.scatter(rows["mean"], y, 30, fill, edgecolors=BLUE, zorder=3)


def undominated(points: pd.DataFrame) -> pd.DataFrame:
    ordered = points.sort_values(["fpr", "dr"], ascending=[True, False])
    return ordered[ordered["dr"] > ordered["dr"].cummax().shift(fill_value=-1)]


def roc_points(points: pd.DataFrame, paper: pd.DataFrame) -> Figure:
    """From operating_points.csv, with the points that the paper's text gives."""
    figure, parts = by_dataset(points, 2.7)
    for ax, rows in parts:
        ax.plot([0, 1], [0, 1], color="black", linestyle=":", linewidth=1, label="Guessing")
        for method in ("gp", "ocsvm", "nusvm"):
            own = rows[rows["method"] == method]
            if method == "gp":
                own = undominated(own)
            ax.scatter(own["fpr"], own["dr"], 20, label=METHODS[method], **look(method))
        published = paper.loc[rows["dataset"].iloc[0]].filter(like="_dr_at_fpr_").dropna()
        for quantity, dr in published.items():
            method, fpr = quantity.split("_dr_at_fpr_")
            hollow = {"facecolor": "none", "edgecolor": "black", "marker": look(method)["marker"]}
            ax.scatter(float(fpr), dr, 90, label=f"Paper: {METHODS[method]}", **hollow)
        ax.set(xlabel="False positive rate", ylabel="Detection rate")
        as_percent(ax.xaxis, ax.yaxis)
    return figure


def vote_sweeps(points: pd.DataFrame) -> Figure:
    """From all_points.csv: the median run, with the quartiles."""
    styles = {
        "dr": {"label": "Targets", "color": BLUE},
        "fpr": {"label": "Other class", "color": RED, "linestyle": "--"},
    }
    figure, parts = by_dataset(points[points["method"] == "gp"], 2.3)
    for ax, rows in parts:
        for rate, style in styles.items():
            # Past the end of its sweep, a run accepts no row.
            wide = rows.pivot(index="setting", columns=["split", "seed"], values=rate).fillna(0)
            curve = wide.quantile([0.25, 0.5, 0.75], axis=1).set_axis(["low", "median", "high"]).T
            line_with_interval(ax, curve.reset_index(), "setting", "median", **style)
        ax.set(xlabel="Votes required", ylabel="Share accepted")
        ax.locator_params(axis="x", integer=True)
        as_percent(ax.yaxis)
    return figure


def accepted_shares(rates: pd.DataFrame) -> Figure:
    """From a `dr` and an `fpr` for each `dataset` and `label`."""
    figure, parts = by_dataset(rates, 0.7 + 0.21 * rates["label"].nunique())
    for ax, rows in parts:
        y = np.arange(len(rows))
        ax.hlines(y, rows["fpr"], rows["dr"], color=PALE, linewidth=2.5)
        ax.plot(rows["dr"], y, "o", color=BLUE, markersize=8, label="Targets")
        ax.plot(rows["fpr"], y, "X", color=RED, markersize=7, mew=0, label="Other class")
        ax.set_yticks(y, [textwrap.shorten(label, 30, placeholder="…") for label in rows["label"]])
        ax.set(xlabel="Share accepted", xlim=(-0.05, 1.06), ylim=(len(rows) - 0.5, -0.5))
        ax.set_xticks([0, 0.5, 1])
        ax.title.set_fontsize("medium")
        as_percent(ax.xaxis)
    return figure


def learning_curves(curves: pd.DataFrame) -> Figure:
    """From a `mean` AUROC with its interval, for each `reading`, `dataset` and `blocks`."""
    styles = dict(zip(curves["reading"].unique(), LINES, strict=False))
    figure, parts = by_dataset(curves, 2.3, columns=4)
    for ax, rows in parts:
        for reading, own in rows.groupby("reading", sort=False):
            line_with_interval(ax, own, "blocks", "mean", label=f"GP, {reading}", **styles[reading])
        mark_chance(ax)
        ax.set(xlabel="Blocks", ylabel="AUROC")
        log_x(ax)
    return figure


def variant_changes(changes: pd.DataFrame) -> Figure:
    """From a `mean` change with its interval and `outcome`, for each `dataset` and `label`."""
    labels = list(changes["label"].unique())
    figure, parts = by_dataset(changes, 0.8 + 0.36 * len(labels), columns=4, sharex=True)
    for ax, rows in parts:
        draw_differences(ax, rows, rows["label"].map(labels.index))
        ax.set_yticks(range(len(labels)), [textwrap.fill(label, 24) for label in labels])
        ax.set(xlabel="Change in AUROC", ylim=(len(labels) - 0.5, -0.5))
        ax.locator_params(axis="x", nbins=4)
    return figure


def weightings_under_noise(noise: pd.DataFrame) -> Figure:
    """From noise.csv."""
    named = noise.assign(weighting=noise["weighting"].map(WEIGHTINGS))
    lines = {"hue": "weighting", "style": "weighting", "markers": True, "palette": "colorblind"}
    figure, parts = by_dataset(named, 2.1, sharey=False)
    for ax, rows in parts:
        sns.lineplot(rows, x="noise", y="auroc", errorbar=None, ax=ax, **lines)
        ax.set(xlabel="Noise in the training data", ylabel="Mean AUROC")
        as_percent(ax.xaxis)
    return figure
