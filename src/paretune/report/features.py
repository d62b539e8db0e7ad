"""The report of `paretune features`."""

import moocore
import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.report.feature_meanings import FEATURE_MEANINGS
from paretune.report.latex import latex_table
from paretune.report.page import Chart, Report, Section, Table, dispensable
from paretune.report.style import COLOURS, GREY, MOST_VECTOR_POINTS, Look, add_legend, new_figure


@dispensable
def _sample_chart(values: Floats, objectives: list[str]) -> Chart:
    on_front = moocore.is_nondominated(values, keep_weakly=True)
    series = {"dominated": Look(GREY, ".", ""), "non-dominated": Look(COLOURS[0], "o", "")}
    figure, axes = new_figure(width=5.5, height=4)
    for look, points in zip(series.values(), (values[~on_front], values[on_front]), strict=True):
        axes.plot(*points.T, markersize=4, rasterized=len(points) > MOST_VECTOR_POINTS, **look._asdict())
    axes.set(xlabel=objectives[0], ylabel=objectives[1])
    add_legend(figure, series)
    return Chart("sample", "The sample's objectives, both minimised.", figure)


def features_report(features: dict[str, float], values: Floats, objectives: list[str]) -> Report:
    finding = (
        f"Of {len(values)} points, {round(features['nd_n'] * len(values))} are non-dominated and "
        f"{round(features['plo_n'] * len(values))} are Pareto local optima, which an adaptive walk reaches "
        f"in {features['length_aws']:.2f} moves on average."
    )
    undefined = [name for name, value in features.items() if np.isnan(value)]
    table = pd.DataFrame(features.items(), columns=["feature", "value"])
    explained, caption = table.assign(meaning=table["feature"].map(FEATURE_MEANINGS)), "Landscape features."
    sections = [
        Section("Sample", items=[_sample_chart(values, objectives)]),
        Section(
            "Features",
            f"Undefined for this sample: {', '.join(undefined)}." if undefined else "",
            [Table("features", caption, explained, latex=latex_table(table, caption))],
        ),
    ]
    return Report("Landscape features", finding, sections)
