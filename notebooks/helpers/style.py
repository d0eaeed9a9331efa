"""One look for every figure, in Okabe and Ito's colours, which colour-blind readers tell apart."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import PIL.Image
import seaborn as sns
from IPython.display import Image, Markdown, display
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, PercentFormatter, StrMethodFormatter

from helpers.words import source, title

BLUE = "#0072B2"
GREEN = "#009E73"
ORANGE = "#E69F00"
RED = "#D55E00"
GREY = "#666666"
PALE = "#b0b0b0"
# A marker goes with each colour, for print.
STYLES = {
    "gp": (BLUE, "o"),
    "pooled_gp": (RED, "H"),
    "ocsvm": (ORANGE, "s"),
    "nusvm": ("#CC79A7", "^"),
    "wocsvm": (GREEN, "D"),
    "iforest": ("#56B4E9", "v"),
    "knn": ("#000000", "P"),
    "lof": (GREY, "X"),
    "formula": (RED, "*"),
}
WIDE = 8.6  # a figure's width in inches, on a page
NARROW = 4.0  # and on a phone
DPI = 170

# Without parse_math, dollar signs in a user's column name stay text.
RC: dict[str, Any] = {"text.parse_math": False, "grid.color": "#e8e8e8", "axes.edgecolor": PALE}
RC["axes.titley"] = 1.0  # This spares a slow search for each title's place.
matplotlib.rcdefaults()  # A user's own matplotlibrc must change no page.
sns.set_theme(context="paper", style="whitegrid", font_scale=1.1, rc=RC)


def look(method: str) -> dict[str, Any]:
    return dict(zip(("color", "marker"), STYLES.get(method, (GREY, "h")), strict=True))


def panels(
    names: Sequence[str], height: float = 3.0, columns: int = 3, **options: Any
) -> tuple[Figure, dict[str, Axes]]:
    """A titled panel for each data set."""
    columns = min(columns, len(names))
    rows = -(-len(names) // columns)
    figure = Figure((min(WIDE, 3 + 3 * columns), rows * height + 0.4), layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False, gridspec_kw={"hspace": 0.07}, **options)
    axes = grid.ravel()
    for ax, name in zip(axes, names, strict=False):
        ax.set_title(title(name), fontweight="bold")
        ax.locator_params(nbins=5)
        ax.yaxis.label.set_visible(ax.get_subplotspec().is_first_col())
    for ax in axes[len(names) :]:
        ax.remove()
    return figure, dict(zip(names, axes, strict=False))


def as_percent(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


def log_x(ax: Axes) -> None:
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    ax.minorticks_off()
    low, high = ax.get_xlim()
    if high < 20 * low:  # The powers of ten would be one tick, or none.
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))


def stack(figure: Figure) -> None:
    """For a phone: the panels one above the other."""
    axes = figure.axes
    rows = axes[0].get_gridspec().nrows  # type: ignore[union-attr]
    grid = figure.add_gridspec(len(axes), 1, hspace=0.07)
    for ax, place in zip(axes, grid, strict=True):  # type: ignore[call-overload]
        ax.set_subplotspec(place)
        ax.tick_params(labelleft=True, labelbottom=True)
        ax.xaxis.label.set_visible(True)
        ax.yaxis.label.set_visible(True)
    figure.set_size_inches(NARROW, len(axes) * (figure.get_figheight() - 0.4) / rows + 0.7)


def save(figure: Figure, path: Path) -> None:
    """With one legend under all panels, and in few colours to keep the page small."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        if own := ax.get_legend():
            own.remove()
    figure.legends.clear()
    if entries:
        fit = max(1, int(figure.get_figwidth() / (0.55 + 0.068 * max(map(len, entries)))))
        figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=fit, frameon=False
        )
    figure.set_dpi(DPI)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # `savefig` would draw it twice.
    drawn = PIL.Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    path.parent.mkdir(parents=True, exist_ok=True)
    drawn.quantize(255, PIL.Image.Quantize.MAXCOVERAGE).save(path)


def shower(results: str | Path, page: str) -> Callable[..., None]:
    """A page's `show`, which saves a figure under the results and puts it on the page."""

    def show(
        figure: Figure,
        name: str,
        alt: str,
        narrow: Callable[[Figure], Figure | None] = stack,
        links: str = "",
    ) -> None:
        """`alt` is for a reader who cannot see it. `narrow` lays it out for a phone."""
        link = f"figures/{page}/{name}.png"
        path = Path(results, link)
        save(figure, path)
        display(Image(filename=path, retina=True, alt=alt), metadata={"page": f"![{alt}]({link})"})
        if links:
            display(Markdown(source(links)))
        save(narrow(figure) or figure, path.parent / "narrow" / path.name)

    return show
