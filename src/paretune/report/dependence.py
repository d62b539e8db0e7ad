"""The figure of how a tuning's win share depends on each parameter that matters."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, PercentFormatter, StrMethodFormatter

from paretune.report.page import Chart, dispensable
from paretune.report.style import COLOURS, GREY, NARROW, Look, add_legend, new_panels, shorten

_LOOKS = {
    "model": Look(COLOURS[0], "", "-"),
    "tried": Look(GREY, ".", ""),
    "default": Look("black", "", ":"),
    "winner": Look(COLOURS[1], "", "--"),
}


class Curve(Protocol):
    """`rows` are its part of dependence.csv, and `tried` has each configuration's value and win share."""

    @property
    def name(self) -> str: ...
    @property
    def scale(self) -> str: ...
    @property
    def rows(self) -> pd.DataFrame: ...
    @property
    def tried(self) -> Sequence[tuple[Any, float]]: ...


def _levels(panel: Any, curve: Curve, marks: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Draw the model's values, and give the places of the dots and the marks."""
    rows, tried = curve.rows, [value for value, _ in curve.tried]
    levels = list(dict.fromkeys(map(str, [*rows.value, *tried, *marks.values()])))
    panel.vlines(range(len(rows)), rows.low, rows.high, color=COLOURS[0], linewidth=5, alpha=0.35)
    panel.plot(rows.win_share.to_numpy(), "_", color=COLOURS[0], ms=14, markeredgewidth=2)
    labels = [shorten(level, 14) for level in levels]
    is_crowded = len(labels) * max(map(len, labels)) > 22
    turned = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    panel.set_xticks(range(len(levels)), labels, **turned)
    panel.set_xlim(-0.5, len(levels) - 0.5)
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(tried))
    beside = {"default": -0.12, "winner": 0.12}  # They may share a level.
    places = {who: levels.index(str(value)) + beside[who] for who, value in marks.items()}
    return jitter + [levels.index(str(value)) for value in tried], places


def _range(panel: Any, curve: Curve, marks: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    rows, values = curve.rows, curve.rows.value.to_numpy(float)
    panel.fill_between(values, rows.low, rows.high, color=COLOURS[0], alpha=0.25, linewidth=0)
    panel.plot(values, rows.win_share, color=COLOURS[0])
    if curve.scale == "log":
        panel.set_xscale("log")
        is_wide = values.max() > 30 * values.min()
        panel.xaxis.set_major_locator(LogLocator(numticks=4) if is_wide else LogLocator(subs=(1, 2, 5)))
        panel.xaxis.set_major_formatter(StrMethodFormatter("{x:.4g}"))
        panel.xaxis.set_minor_locator(NullLocator())
    else:
        panel.xaxis.set_major_locator(MaxNLocator(4, integer=isinstance(rows.value.iloc[0], int)))
    least = 0 if curve.scale == "log" else -np.inf
    places = {who: value for who, value in marks.items() if isinstance(value, int | float) and value > least}
    return [value for value, _ in curve.tried], places


@dispensable
def dependence_chart(curves: Sequence[Curve], default: Mapping[str, Any], winner: Mapping[str, Any]) -> Chart:
    titles = [shorten(curve.name, 24) for curve in curves]
    figure, panels = new_panels(titles, columns=2, height=1.9, width=NARROW, sharey=True)
    for panel, curve in zip(panels, curves, strict=True):
        ends = {"default": default.get(curve.name), "winner": winner.get(curve.name)}
        marks = {who: value for who, value in ends.items() if value is not None}
        dots, places = (_levels if curve.scale == "levels" else _range)(panel, curve, marks)
        panel.scatter(dots, [share for _, share in curve.tried], s=5, color=GREY, linewidths=0, zorder=0.9)
        for who, place in places.items():
            panel.axvline(place, linewidth=1.2, **_LOOKS[who]._asdict())
        panel.set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.supylabel("win share against the search's runs", size=9)
    add_legend(figure, _LOOKS)
    caption = (
        "How the win share depends on each parameter that matters, by a model of the search's runs, with its "
        "95% band. The other parameters are as in the configurations that were tried, which are the dots. A "
        "conditional parameter is shown only where it is active. dependence.csv has the curves."
    )
    return Chart("dependence", caption, figure)
