"""The two t-SNE maps of a study."""

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd

from paretune.report.page import Chart, dispensable
from paretune.report.style import COLOURS, SEQUENTIAL, Look, add_legend, looks, new_figure, new_panels


def _scatter(panel: Any, points: pd.DataFrame, look: Look, *, hollow: bool = False) -> None:
    face = "none" if hollow else look.color
    panel.plot(
        points["x"],
        points["y"],
        look.marker,
        color=look.color,
        markerfacecolor=face,
        markersize=3.5,
        markeredgewidth=0.6,
    )
    panel.set(xticks=[], yticks=[])
    panel.spines[:].set(visible=True, color="#CCCCCC")


@dispensable
def static_temporal_map(points: pd.DataFrame) -> Chart:
    groups = {
        f"after {evaluations} evaluations" if evaluations else "static": group
        for evaluations, group in points.groupby("evaluations")
    }
    temporal = [name for name in groups if name != "static"]
    shades = map(mpl.colors.to_hex, mpl.colormaps[SEQUENTIAL](np.linspace(0.88, 0.1, len(temporal))))
    colours = {"static": COLOURS[1]} | dict(zip(temporal, shades, strict=True))
    series = {name: look._replace(color=colours[name]) for name, look in looks(groups).items()}
    figure, panel = new_figure(height=5)
    for name, group in groups.items():
        _scatter(panel, group, series[name])
    add_legend(figure, series, lines=False)
    caption = (
        "t-SNE of the true features. A marker is one problem with one surrogate. Near markers are alike."
    )
    return Chart("map_static_temporal", caption, figure)


@dispensable
def true_surrogate_map(points: pd.DataFrame, series: dict[str, Look]) -> Chart:
    frames = {
        f"after {evaluations} evaluations": frame for evaluations, frame in points.groupby("evaluations")
    }
    figure, panels = new_panels(frames, columns=2, height=3.4, sharex=True, sharey=True)
    for panel, frame in zip(panels, frames.values(), strict=True):
        for (surrogate, landscape), group in frame.groupby(["surrogate", "landscape"]):
            _scatter(panel, group, series[surrogate], hollow=landscape == "surrogate")
    add_legend(figure, series, lines=False)
    caption = (
        "Dynamic t-SNE. Filled markers show a problem's true landscape, and hollow ones the surrogate's."
    )
    return Chart("map_true_surrogate", caption, figure)
