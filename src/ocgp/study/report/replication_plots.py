"""The paper's figures, drawn from our results."""

import textwrap

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ocgp.study.names import METHODS
from ocgp.study.report.results import Results
from ocgp.study.report.style import GREY, STYLES, look, panels, shared_legend


def non_dominated(points: pd.DataFrame) -> pd.DataFrame:
    ordered = points.sort_values(["fpr", "dr"], ascending=[True, False])
    return ordered[ordered["dr"] > ordered["dr"].cummax().shift(fill_value=-1)]


def roc_points(results: Results) -> Figure:
    """Figures 5 to 7."""
    figure, axes = panels(results.datasets, height=3.4, sharey=True)
    for name, points in results["operating_points"].groupby("dataset"):
        ax = axes[name]
        ax.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
        for method, own in points.groupby("method", sort=False):
            if method == "gp":
                own = non_dominated(own)
                ax.step(own["fpr"], own["dr"], where="post", color=STYLES["gp"][0], linewidth=1)
            sns.scatterplot(
                own, x="fpr", y="dr", label=METHODS[method], ax=ax, s=32, **look(method)
            )
        if name in results.paper_sets:
            for quantity, dr in results.paper.loc[name].filter(like="_dr_at_").dropna().items():
                method, _, fpr = quantity.partition("_dr_at_fpr_")
                ax.scatter(
                    float(fpr),
                    dr,
                    s=170 if method == "gp" else 260,
                    marker="*" if method == "gp" else "s",
                    facecolor="none",
                    edgecolor="black",
                    zorder=5,
                    label=f"Paper's {METHODS[method]}",
                )
        ax.set(
            xlabel="False positive rate",
            ylabel="Detection rate",
            xlim=(-0.06, 1.03),
            ylim=(-0.03, 1.03),
        )
    return shared_legend(figure, columns=3)


def vote_sweeps(results: Results) -> Figure:
    figure, axes = panels(results.datasets, sharey=True)
    points, floor = results["operating_points"].query("method == 'gp'"), results.reject_all()
    for name, own in points.groupby("dataset"):
        ax = axes[name]
        for measure, label, colour, line in [
            ("dr", "Detection rate", STYLES["gp"][0], "-"),
            ("fpr", "False positive rate", STYLES["gp"][0], "--"),
            ("accuracy", "Accuracy", "black", "-"),
        ]:
            # Past the end of its sweep a run rejects every row, as at its last point.
            wide = own.pivot(index="setting", columns="seed", values=measure).ffill()
            long = wide.melt(ignore_index=False).reset_index()
            sns.lineplot(
                long,
                x="setting",
                y="value",
                estimator="median",
                errorbar=("pi", 50),
                color=colour,
                linestyle=line,
                label=label,
                ax=ax,
            )
        ax.axhline(floor[name], color=GREY, linestyle=":", label="Accuracy of rejecting all")
        ax.set(xlabel="Votes required", ylabel="Rate on the test set", ylim=(-0.03, 1.03))
        ax.locator_params(axis="x", integer=True)
    return shared_legend(figure)


def program_axis(results: Results) -> Figure:
    """Figure 4, for a real program."""
    figure, axes = panels(results.datasets)
    blue = STYLES["gp"][0]
    for name, rows in results["program_axis"].groupby("dataset"):
        ax, program = axes[name], rows.iloc[0]
        mean, deviation = program["mean"], program["deviation"]
        reach = max(min(program["high"] - mean, 36 * deviation), deviation)
        x = np.linspace(mean - 3 * reach, mean + 3 * reach, 1001)
        ax.plot(x, np.exp(-(((x - mean) / deviation) ** 2) / 2), color=blue, label="Gaussian")
        low, high = max(program["low"], x[0]), min(program["high"], x[-1])
        ax.axvspan(low, high, color=blue, alpha=0.12, linewidth=0, label="Above the cutoff")
        for kind, label, colour, height in [
            ("target", "Targets", "black", -0.1),
            ("outlier", "Artificial outliers", GREY, -0.26),
        ]:
            out = rows.loc[rows["kind"] == kind, "output"]
            y = height + np.random.default_rng(0).uniform(-0.05, 0.05, len(out))
            marker = "o" if kind == "target" else "x"
            ax.scatter(
                out, y, s=8, color=colour, marker=marker, alpha=0.6, linewidth=0.6, label=label
            )
        formula = textwrap.fill(program["formula"].strip(), 42, max_lines=3, placeholder=" …")
        ax.set(xlabel=formula, ylabel="Confidence", xlim=(x[0], x[-1]), yticks=[0, 0.5, 1])
        ax.locator_params(axis="x", nbins=5)
    return shared_legend(figure)
