"""Grids of coloured cells with a label for every row and column."""

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.figure import Figure

from paretune.report.style import WIDTH, add_colour_bar, new_figure, shorten

_CELL = 0.19  # inches
_LETTER = 0.062
_YES_NO = ListedColormap(["#E3E3E3", "#1A1A1A"])


def heat_map(
    cells: pd.DataFrame,
    colours: str | Colormap = _YES_NO,
    limits: tuple[float, float] = (0, 1),
    scale: str = "",
) -> Figure:
    """Missing cells are crossed. `scale` labels a colour bar; without it, there is none."""
    rows, columns = ([shorten(name) for name in names] for names in (cells.index, cells.columns))
    width = max(WIDTH, _CELL * len(columns) + _LETTER * max(map(len, rows)) + 1)
    height = max(_CELL * len(rows), 1.2 if scale else 0) + _LETTER * max(map(len, columns)) + 0.4
    figure, axes = new_figure(width=width, height=height)
    values = cells.to_numpy(float)
    mesh = axes.pcolormesh(
        values,
        cmap=mpl.colormaps.get_cmap(colours),
        vmin=limits[0],
        vmax=limits[1],
        edgecolors="white",
        linewidth=0.5,
    )
    down, across = np.nonzero(np.isnan(values))
    axes.plot(across + 0.5, down + 0.5, "x", color="#8A8A8A", markersize=4, markeredgewidth=0.7)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=90)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.set(xlim=(0, len(columns)), ylim=(len(rows), 0))
    axes.tick_params(length=0, left=False, bottom=False)
    axes.spines[:].set_visible(False)
    if scale:
        add_colour_bar(figure, mesh, axes, scale, pad=0.015, aspect=max(12, len(rows) * 1.4))
    return figure
