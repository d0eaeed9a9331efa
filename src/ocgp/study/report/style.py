"""One look for every figure, in Okabe and Ito's colours, which colour-blind readers tell apart."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from ocgp.study.names import title
from ocgp.study.report.results import Results

GREY, PALE = "#666666", "#b0b0b0"
# A marker goes with each colour, for print.
STYLES = {
    "gp": ("#0072B2", "o"),
    "ocsvm": ("#E69F00", "s"),
    "nusvm": ("#CC79A7", "^"),
    "wocsvm": ("#009E73", "D"),
    "iforest": ("#56B4E9", "v"),
    "knn": ("#000000", "P"),
    "lof": (GREY, "X"),
    "formula": ("#D55E00", "*"),
    "formula_small": ("#D55E00", "."),
}


def look(method: str) -> dict[str, Any]:
    return dict(zip(("color", "marker"), STYLES[method], strict=True))


def panels(
    names: Sequence[str], height: float = 3.2, columns: int = 3, **options: bool
) -> tuple[Figure, dict[str, Axes]]:
    """A titled panel for each data set."""
    columns = min(columns, len(names))
    rows = -(-len(names) // columns)
    figure = Figure(figsize=(min(10, 3 + 3.5 * columns), rows * height + 0.4), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **options).ravel()  # type: ignore[call-overload]
    for ax, name in zip(axes, names, strict=False):
        ax.set_title(title(name), fontweight="bold")
    for ax in axes[len(names) :]:
        ax.remove()
    return figure, dict(zip(names, axes, strict=False))


def shared_legend(figure: Figure, columns: int = 5) -> Figure:
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        if legend := ax.get_legend():
            legend.remove()
    columns = min(columns, int(figure.get_figwidth() / 2))
    figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=columns, frameon=False
    )
    return figure


def log_x(ax: Axes) -> None:
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())


def save_figures(results: Results, plots: Iterable[Callable[[Results], Figure]]) -> None:
    """Draw each plot, and save it under its function's name."""
    # Without parse_math, dollar signs in a user's column name stay text.
    rc = {"text.parse_math": False, "grid.color": "#e8e8e8", "axes.edgecolor": PALE}
    sns.set_theme(context="paper", style="whitegrid", font_scale=1.1, rc=rc)
    for plot in plots:
        path = results.folder / results.figure(plot.__name__)
        path.parent.mkdir(parents=True, exist_ok=True)
        plot(results).savefig(path, dpi=130)
