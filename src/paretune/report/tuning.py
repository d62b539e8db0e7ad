"""The report of `tune`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from paretune.report.contest import ContestTables, Settings, front_sections, tournament_sections
from paretune.report.dependence import Curve, dependence_chart
from paretune.report.page import Chart, Report, Section, dispensable
from paretune.report.style import (
    COLOURS,
    MOST_VECTOR_POINTS,
    SEQUENTIAL,
    add_colour_bar,
    add_legend,
    looks,
    new_figure,
    new_panels,
    shorten,
)

_PARAMETERS_DRAWN = 12
_NO_CURVES = (
    "A model of these runs explains too little to say how the win share depends on any one parameter."
)


@dataclass(frozen=True)
class SearchTables:
    history: pd.DataFrame
    leaders: pd.DataFrame
    importance: pd.DataFrame
    best: Mapping[str, Any]
    logarithmic: Sequence[str]
    curves: Sequence[Curve]


@dispensable
def _progress_chart(leaders: pd.DataFrame) -> Chart:
    figure, axes = new_figure(height=2.8)
    series = looks(f"repetition {number}" for number in leaders.repetition)
    for (_, own), look in zip(leaders.groupby("repetition"), series.values(), strict=True):
        every = max(1, len(own) // 10)
        axes.plot(
            own.runs_spent, own.panel_rating, drawstyle="steps-post", ms=4, markevery=every, **look._asdict()
        )
    axes.set(xlabel="runs spent by the repetition", ylabel="rating of its best")
    if 1 < len(series) <= 12:
        add_legend(figure, series)
    caption = (
        "Each repetition's best configuration, rated against the random ones that the search began with. "
        "The runs that chose it flatter it; the verdict above uses new ones."
    )
    return Chart("progress", caption, figure)


@dispensable
def _visits_chart(search: SearchTables) -> Chart:
    names = search.importance.parameter.head(_PARAMETERS_DRAWN).tolist()
    figure, panels = new_panels(names, height=2.2, sharey=True)
    history = search.history
    for panel, name in zip(panels, names, strict=True):
        column = history.get(f"parameter_{name}", history[name]).dropna().infer_objects()
        tried, best = history.loc[column.index], search.best.get(name)
        if column.dtype.kind in "iuf" or column.empty:
            places = column.to_numpy(float)
            panel.set_xscale("log" if name in search.logarithmic and len(places) else "linear")
        else:
            codes, levels = pd.factorize(column.astype(str), sort=True)
            places = codes + np.random.default_rng(0).uniform(-0.25, 0.25, len(codes))
            panel.set_xticks(
                range(len(levels)), map(shorten, levels), rotation=30 * (len("".join(levels)) > 20)
            )
            best = levels.get_loc(str(best)) if str(best) in levels else None  # The default may be untried.
        dots = panel.scatter(
            places,
            tried.panel_share,
            c=tried.runs_spent,
            cmap=SEQUENTIAL,
            s=7,
            linewidths=0,
            rasterized=len(history) * len(names) > MOST_VECTOR_POINTS,
            vmin=0,
            vmax=history.runs_spent.max(),
        )
        if best is not None:
            panel.axvline(best, color=COLOURS[1], linewidth=1)
    figure.supylabel("win share against the first ones", size=9)
    add_colour_bar(figure, dots, panels, "runs spent", aspect=30)
    return Chart(
        "visits", "Where the search looked. Each dot is a configuration, and the line is the winner.", figure
    )


@dispensable
def _importance_chart(importance: pd.DataFrame) -> Chart:
    shown = importance.head(2 * _PARAMETERS_DRAWN)
    figure, axes = new_figure(height=0.7 + 0.25 * len(shown))
    axes.barh(range(len(shown)), shown.importance.fillna(0), color=COLOURS[0])
    axes.set_yticks(range(len(shown)), map(shorten, shown.parameter))
    axes.set(xlabel="importance", xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5))
    caption = (
        "Which parameters matter: each one's part in how the win share varies over the space, "
        "by a model of the search's runs. The parts add up to what the model explains of scores that it has "
        "not seen. The rest is the luck of the runs, or effects that the search was too short to learn."
    )
    return Chart("importance", caption, figure)


def tune_report(
    finding: str,
    leaderboard: pd.DataFrame,
    pairs: pd.DataFrame,
    settings: Settings,
    tables: ContestTables,
    search: SearchTables,
) -> Report:
    charts = [_progress_chart(search.leaders), _visits_chart(search), _importance_chart(search.importance)]
    if search.curves:
        charts.append(dependence_chart(search.curves, settings["default"], settings["tuned"]))
    text = "" if search.curves or search.importance.importance.isna().all() else _NO_CURVES
    ratings = tournament_sections(leaderboard, pairs, settings, tables.wins)
    return Report("Tuning", finding, [*ratings, Section("The search", text, charts), *front_sections(tables)])
