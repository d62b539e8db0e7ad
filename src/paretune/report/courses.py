"""How measures change through a run, as medians over the problems."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker

from paretune.landscapes.study import Study
from paretune.report.page import Chart, dispensable
from paretune.report.style import GREY, Look, add_legend, looks, new_panels

_WIDE_RANGE = 100  # A positive measure that spans this factor gets a logarithmic axis.
_STYLES = {"true": {"linestyle": "-"}, "surrogate": {"linestyle": ":", "markerfacecolor": "white"}}


def surrogate_looks(study: Study) -> dict[str, Look]:
    """The same in every figure of a study."""
    names = looks([*study.performance["surrogate"], *study.checkpoints()])
    return {name: look._replace(linestyle="-") for name, look in names.items()}


def fit_axes(panel: Any, values: pd.Series) -> None:
    finite = values[np.isfinite(values)]
    if len(finite) and finite.min() > 0 and finite.max() > _WIDE_RANGE * finite.min():
        panel.set_yscale("log")
        panel.yaxis.set_major_locator(ticker.LogLocator(numticks=5))
    else:
        panel.yaxis.set_major_locator(ticker.MaxNLocator(4, steps=[1, 2, 5, 10]))
        panel.yaxis.set_major_formatter("{x:g}")
    panel.xaxis.set_major_locator(ticker.MaxNLocator(3, integer=True))
    panel.minorticks_off()


@dispensable
def courses_chart(study: Study, features: Sequence[str], columns: int) -> Chart:
    medians = (
        study.samples.groupby(["landscape", "surrogate", "evaluations"])[list(features)]
        .median()
        .reset_index()
    )
    static, temporal = (medians[(medians["landscape"] == "static") == wanted] for wanted in (True, False))
    courses = list(temporal.groupby(["landscape", "surrogate"]))
    series = surrogate_looks(study)
    figure, panels = new_panels(features, columns=columns, height=1.6)
    for panel, feature in zip(panels, features, strict=True):
        for (landscape, surrogate), course in courses:
            style = series[surrogate]._asdict() | _STYLES[landscape]
            panel.plot(
                course["evaluations"].to_numpy(),
                course[feature].to_numpy(),
                markersize=3.5,
                linewidth=1,
                **style,
            )
        for value in static[feature].dropna():
            panel.axhline(value, color=GREY, linestyle="--", linewidth=1)
        fit_axes(panel, medians[feature])
    figure.supxlabel("true evaluations", fontsize=9)
    add_legend(figure, series)
    caption = (
        "Features through the run, as medians over the problems. Solid lines show the true landscape, "
        "dotted lines the surrogate's, and a grey line the static sample."
    )
    return Chart("courses", caption, figure)
