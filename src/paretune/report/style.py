"""One look for every figure, readable with any colour vision and in grey print."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, without the yellow that fades on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#8A8A8A"
SEQUENTIAL = "cividis"
DIVERGING = "RdBu"
WIDTH = 7.5  # inches
NARROW = 4.2  # for a figure whose text can be read on a phone
MOST_VECTOR_POINTS = 3000  # More are drawn as pixels, to keep the PDF small.

# The counts of colours, markers and lines share no factor, so 56 series differ in colour or marker.
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
_LINES = ("-", "--", ":")
_LONGEST_LABEL = 48
_AXES = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.labelsize": 9,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=COLOURS),
}


class Look(NamedTuple):
    """How one series is drawn. `axes.plot(x, y, **look._asdict())` applies it."""

    color: str
    marker: Any
    linestyle: Any


def looks(names: Iterable[str]) -> dict[str, Look]:
    """A look of its own for each distinct name, in order of appearance."""
    return {
        name: Look(COLOURS[at % len(COLOURS)], _MARKERS[at % len(_MARKERS)], _LINES[at % len(_LINES)])
        for at, name in enumerate(dict.fromkeys(names))
    }


def shorten(label: object, longest: int = _LONGEST_LABEL) -> str:
    """A label that leaves room for the plot. The middle goes, since names often differ only at the end."""
    text, half = str(label), longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def new_figure(
    rows: int = 1, columns: int = 1, *, width: float = WIDTH, height: float = 3.6, **subplots: Any
) -> tuple[Figure, Any]:
    """A figure, sized in inches, and its axes as `Figure.subplots(rows, columns, **subplots)` gives them."""
    figure = Figure(figsize=(width, height), layout="constrained")
    with mpl.rc_context(_AXES):  # type: ignore[arg-type]
        axes = figure.subplots(rows, columns, **subplots)
    for panel in figure.axes:
        panel.tick_params(which="both", labelsize=8)
    return figure, axes


def new_panels(
    titles: Iterable[str], *, columns: int = 3, height: float = 2.4, **subplots: Any
) -> tuple[Figure, list[Any]]:
    """A figure with one titled panel per title, in rows that are `height` inches high."""
    names = list(titles)
    columns = min(columns, len(names))
    rows = -(-len(names) // columns)
    figure, grid = new_figure(rows, columns, height=max(rows * height, 3.0), squeeze=False, **subplots)
    for spare in range(len(names), grid.size):
        grid.flat[spare].remove()
        grid.flat[spare - columns].tick_params(labelbottom=True)
    for panel, name in zip(grid.flat, names, strict=False):
        panel.set_title(shorten(name))
    return figure, list(grid.flat[: len(names)])


def add_legend(figure: Figure, series: Mapping[str, Look], *, lines: bool = True) -> None:
    """A legend above the axes, for which the figure grows. Names that start with `_` show too."""
    labels = [shorten(name) for name in series]
    handles = [
        Line2D([], [], color=look.color, marker=look.marker, linestyle=look.linestyle if lines else "")
        for look in series.values()
    ]
    widest_first = sorted((0.6 + 0.075 * len(label) for label in labels), reverse=True)  # inches
    columns = max(1, sum(total <= figure.get_figwidth() for total in accumulate(widest_first)))
    figure.set_figheight(figure.get_figheight() + 0.18 * -(-len(labels) // columns))
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, fontsize=8, frameon=False)


def add_colour_bar(figure: Figure, coloured: Any, axes: Any, label: str, **layout: Any) -> None:
    bar = figure.colorbar(coloured, ax=axes, **layout)
    bar.set_label(label, fontsize=8)
    bar.ax.tick_params(labelsize=8)
    if bar.solids:  # As pixels, it would make the PDF draw a whole page of them.
        bar.solids.set(rasterized=False, edgecolor="face")
